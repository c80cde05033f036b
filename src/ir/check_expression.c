/* The type rules of expressions, by signature. */
#include "ir/typecheck.h"

typedef struct fixed_types {
    uint8_t from, from_rows, to, to_rows;
} fixed_types;

static const fixed_types FIXED_TYPES[IR_OP_COUNT] = {
    [IR_pack_half_2x16] = {IR_FLOAT, 2, IR_UINT, 1},
    [IR_pack_snorm_2x16] = {IR_FLOAT, 2, IR_UINT, 1},
    [IR_pack_unorm_2x16] = {IR_FLOAT, 2, IR_UINT, 1},
    [IR_pack_snorm_4x8] = {IR_FLOAT, 4, IR_UINT, 1},
    [IR_pack_unorm_4x8] = {IR_FLOAT, 4, IR_UINT, 1},
    [IR_unpack_half_2x16] = {IR_UINT, 1, IR_FLOAT, 2},
    [IR_unpack_snorm_2x16] = {IR_UINT, 1, IR_FLOAT, 2},
    [IR_unpack_unorm_2x16] = {IR_UINT, 1, IR_FLOAT, 2},
    [IR_unpack_snorm_4x8] = {IR_UINT, 1, IR_FLOAT, 4},
    [IR_unpack_unorm_4x8] = {IR_UINT, 1, IR_FLOAT, 4},
    [IR_pack_double_2x32] = {IR_UINT, 2, IR_DOUBLE, 1},
    [IR_pack_int_2x32] = {IR_INT, 2, IR_INT64, 1},
    [IR_pack_uint_2x32] = {IR_UINT, 2, IR_UINT64, 1},
    [IR_unpack_double_2x32] = {IR_DOUBLE, 1, IR_UINT, 2},
    [IR_unpack_int_2x32] = {IR_INT64, 1, IR_INT, 2},
    [IR_unpack_uint_2x32] = {IR_UINT64, 1, IR_UINT, 2},
};

const ir_type *gll_ir_fixed_operand_type(ir_op op)
{
    return ir_vector_type(FIXED_TYPES[op].from, FIXED_TYPES[op].from_rows);
}

const ir_type *gll_ir_fixed_result_type(ir_op op)
{
    return ir_vector_type(FIXED_TYPES[op].to, FIXED_TYPES[op].to_rows);
}

typedef struct checker {
    gll_job *job;
    const ir_value *expr;
    const ir_op_info *op;
} checker;

static const ir_type *operand(const checker *c, unsigned index)
{
    return c->expr->src[index]->type;
}

static _Noreturn void fail_operand(const checker *c, unsigned index, const char *wanted)
{
    const char *role =
        gll_arena_format(c->job->scratch, "operand %u of '%s'", index + 1, c->op->spelling);
    gll_ir_fail_type(c->job, c->expr->at, role, wanted, operand(c, index));
}

static _Noreturn void fail_result(const checker *c, const char *wanted)
{
    const char *role = gll_arena_format(c->job->scratch, "the result of '%s'", c->op->spelling);
    gll_ir_fail_type(c->job, c->expr->at, role, wanted, c->expr->type);
}

static const char *describe_types(ir_type_set types)
{
    switch (types) {
    case IR_TYPES_BOOL: return "bools";
    case IR_TYPES_INT32: return "32-bit integers";
    case IR_TYPES_UNSIGNED: return "unsigned integers";
    case IR_TYPES_INTEGER: return "integers";
    case IR_TYPES_FLOAT: return "floats or doubles";
    case IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32: return "floats";
    case IR_TYPES_NUMBER: return "numbers";
    case IR_TYPES_ALL: return "numbers or bools";
    default: return ir_scalar_type(util_lowest_bit(types))->name;
    }
}

static void require_types(const checker *c, unsigned index, ir_type_set types)
{
    if (!ir_base_in(operand(c, index)->base, types))
        fail_operand(c, index, describe_types(types));
}

static void require_type(const checker *c, unsigned index, const ir_type *type)
{
    if (operand(c, index) != type)
        fail_operand(c, index, type->name);
}

static void require_vector(const checker *c, unsigned index)
{
    require_types(c, index, c->op->types);
    if (ir_is_matrix(operand(c, index)))
        fail_operand(c, index, "a scalar or a vector");
}

static void require_index(const checker *c, unsigned index)
{
    if (!ir_is_scalar(operand(c, index)) || !ir_base_in(operand(c, index)->base, IR_TYPES_INT32))
        fail_operand(c, index, "an int or a uint");
}

/* Checks that operands `first` to `last` have one of the operation's scalar types, and the rest
 * one of `others`. Returns that scalar type in the shape that all operands but scalars share. */
static const ir_type *componentwise(const checker *c, unsigned first, unsigned last,
                                    ir_type_set others)
{
    require_types(c, first, c->op->types);
    ir_base base = operand(c, first)->base;
    const ir_type *shape = ir_scalar_type(base);
    for (unsigned i = 0; i < c->expr->count; i++) {
        const ir_type *type = operand(c, i);
        require_types(c, i, i >= first && i <= last ? IR_TYPE_BIT(base) : others);
        if (ir_is_scalar(type))
            continue;
        if (ir_is_matrix(type) && !(c->op->flags & IR_OP_MATRIX))
            fail_operand(c, i, "a scalar or a vector");
        if (ir_is_scalar(shape))
            shape = ir_with_base(type, base);
        else if (type->rows != shape->rows || type->columns != shape->columns)
            fail_operand(
                c, i,
                gll_arena_format(c->job->scratch, "a scalar or the shape of %s", shape->name));
    }
    return shape;
}

static const ir_type *all_alike(const checker *c)
{
    /* `*` of two matrices would read back as their product. */
    if (c->expr->op == IR_mul && ir_is_matrix(operand(c, 0)) && ir_is_matrix(operand(c, 1)))
        fail_operand(c, 1, "a scalar");
    return componentwise(c, 0, IR_MAX_OPERANDS, 0);
}

static const ir_type *saturating(const checker *c)
{
    const ir_type *type = componentwise(c, 0, 1, IR_TYPES_INT32);
    unsigned width = ir_bit_width(type->base);
    const ir_value *narrow = c->expr->count == 3 ? c->expr->src[2] : NULL;
    if (narrow && !(ir_is_constant(narrow) && ir_is_scalar(narrow->type) && narrow->bits[0] >= 1 &&
                    narrow->bits[0] <= width))
        gll_fail(c->job, GLL_ERROR_INVALID, c->expr->at,
                 "operand 3 of '%s': expected a constant width from 1 to %u", c->op->spelling,
                 width);
    return type;
}

static const ir_type *product(const checker *c)
{
    const ir_type *left = operand(c, 0), *right = operand(c, 1);
    require_types(c, 0, c->op->types);
    require_types(c, 1, IR_TYPE_BIT(left->base));
    unsigned inner = ir_is_matrix(left) ? left->columns : left->rows;
    if (!ir_is_matrix(left) && !ir_is_matrix(right))
        fail_operand(c, 1, "a matrix");
    if (inner != right->rows)
        fail_operand(c, 1, gll_arena_format(c->job->scratch, "%u rows", inner));
    return ir_is_matrix(left) ? ir_matrix_type(left->base, right->columns, left->rows)
                              : ir_vector_type(left->base, right->columns);
}

static const ir_type *declared(const checker *c)
{
    if (!c->expr->type)
        gll_fail(c->job, GLL_ERROR_INVALID, c->expr->at, "the result of '%s' needs a type",
                 c->op->spelling);
    return c->expr->type;
}

static const ir_type *conversion(const checker *c)
{
    const ir_type *from = all_alike(c), *to = declared(c);
    if (!ir_is_numeric(to) || to->rows != from->rows || to->columns != from->columns || to == from)
        fail_result(
            c, gll_arena_format(c->job->scratch, "another type in the shape of %s", from->name));
    bool changes_class = ir_is_float(from->base) != ir_is_float(to->base);
    if (c->expr->op == IR_bitcast && !(to->size == from->size && changes_class && to->base))
        fail_result(c, "a float for an integer of the same width, or the reverse");
    if (c->expr->op == IR_to_mediump &&
        (changes_class || ir_is_signed(from->base) != ir_is_signed(to->base) ||
         ir_bit_width(from->base) != 32 || ir_bit_width(to->base) != 16))
        fail_result(c, "the 16-bit form of a 32-bit operand");
    return to;
}

static const ir_type *reduction(const checker *c)
{
    if (operand(c, 0)->base == IR_OPAQUE || !gll_ir_same_type(operand(c, 0), operand(c, 1)))
        fail_operand(c, 1, gll_ir_type_name(c->job->scratch, operand(c, 0)));
    return ir_scalar_type(IR_BOOL);
}

static const ir_type *vector(const checker *c)
{
    require_types(c, 0, c->op->types);
    for (unsigned i = 0; i < c->expr->count; i++)
        require_type(c, i, ir_scalar_type(operand(c, 0)->base));
    return ir_vector_type(operand(c, 0)->base, c->expr->count);
}

static const ir_type *interpolation(const checker *c)
{
    require_vector(c, 0);
    if (c->expr->op == IR_interpolate_at_sample)
        require_index(c, 1);
    if (c->expr->op == IR_interpolate_at_offset)
        require_vector(c, 1);
    return operand(c, 0);
}

static const ir_type *resized_integer(const ir_type *type, unsigned times, bool is_signed)
{
    return ir_with_base(type, ir_integer_base(times * ir_bit_width(type->base), is_signed));
}

static const ir_type *result_type(const checker *c)
{
    const ir_type *first = operand(c, 0);
    switch ((ir_signature)c->op->signature) {
    case IR_SIG_SAME: return all_alike(c);
    case IR_SIG_COMPARE: return ir_with_base(all_alike(c), IR_BOOL);
    case IR_SIG_REDUCE: return reduction(c);
    case IR_SIG_SELECT: return componentwise(c, 1, 2, IR_TYPES_BOOL);
    case IR_SIG_SHIFT: return componentwise(c, 0, 0, IR_TYPES_INTEGER);
    case IR_SIG_TO_INT: return ir_with_base(all_alike(c), IR_INT);
    case IR_SIG_TO_UNSIGNED: return resized_integer(all_alike(c), 1, false);
    case IR_SIG_FIELD: return componentwise(c, 0, c->expr->count - 3u, IR_TYPES_INT32);
    case IR_SIG_WIDEN: return resized_integer(all_alike(c), 2, ir_is_signed(first->base));
    case IR_SIG_SATURATE: return saturating(c);
    case IR_SIG_SCALE: return componentwise(c, 0, 0, IR_TYPE_BIT(IR_INT));
    case IR_SIG_PRODUCT: return product(c);
    case IR_SIG_CONVERT:
    case IR_SIG_BITCAST:
    case IR_SIG_MEDIUMP: return conversion(c);
    case IR_SIG_VECTOR: return vector(c);
    case IR_SIG_INTERPOLATE: return interpolation(c);
    case IR_SIG_DOT:
        require_vector(c, 0);
        require_type(c, 1, first);
        return ir_scalar_type(first->base);
    case IR_SIG_FIXED:
        require_type(c, 0, gll_ir_fixed_operand_type(c->expr->op));
        return gll_ir_fixed_result_type(c->expr->op);
    case IR_SIG_EXTRACT:
        require_vector(c, 0);
        require_index(c, 1);
        return ir_scalar_type(first->base);
    case IR_SIG_INSERT:
        require_vector(c, 0);
        require_type(c, 1, ir_scalar_type(first->base));
        require_index(c, 2);
        return first;
    case IR_SIG_LENGTH:
        if (first->base != IR_ARRAY)
            fail_operand(c, 0, "an array");
        return ir_scalar_type(IR_INT);
    case IR_SIG_DECLARED: break;
    }
    return declared(c);
}

static void check_operand_count(const checker *c)
{
    unsigned fewest = c->op->signature == IR_SIG_VECTOR ? 2 : c->op->operand_count;
    unsigned most = c->op->operand_count + (c->op->signature == IR_SIG_SATURATE);
    unsigned found = c->expr->count;
    if (found < fewest || found > most)
        gll_fail(c->job, GLL_ERROR_INVALID, c->expr->at, "operands of '%s': expected %u, found %u",
                 c->op->spelling, found < fewest ? fewest : most, found);
}

/* With an operand of unknown type, the stated result is taken on trust. */
static const ir_type *trusted_result(const checker *c)
{
    bool takes_any = c->op->signature == IR_SIG_REDUCE || c->op->flags & IR_OP_CONTEXT;
    for (unsigned i = 0; i < c->expr->count && !takes_any; i++) {
        if (!ir_is_unknown(c->expr->src[i]))
            require_types(c, i, IR_TYPES_ALL);
    }
    if (c->op->signature == IR_SIG_REDUCE)
        return ir_scalar_type(IR_BOOL);
    if (!ir_is_numeric(declared(c)) && c->op->signature != IR_SIG_DECLARED)
        fail_result(c, "numbers or bools");
    return c->expr->type;
}

/* The commonest case: operands and result all have one scalar or vector type. */
static bool is_homogeneous(const ir_value *expr)
{
    const ir_op_info *op = &gll_ir_ops[expr->op];
    if (expr->count != op->operand_count ||
        (op->signature != IR_SIG_SAME && op->signature != IR_SIG_SHIFT))
        return false;
    const ir_type *type = expr->src[0]->type;
    for (unsigned i = 1; i < expr->count; i++) {
        if (expr->src[i]->type != type)
            return false;
    }
    return ir_base_in(type->base, op->types) && !ir_is_matrix(type) &&
           (!expr->type || expr->type == type);
}

const ir_type *gll_ir_check_expression(gll_job *job, const ir_value *expression)
{
    if (is_homogeneous(expression))
        return expression->src[0]->type;
    const checker c = {job, expression, &gll_ir_ops[expression->op]};
    check_operand_count(&c);
    bool has_unknown = false;
    for (unsigned i = 0; i < expression->count; i++)
        has_unknown |= ir_is_unknown(expression->src[i]);

    const ir_type *type = has_unknown ? trusted_result(&c) : result_type(&c);
    if (expression->type && expression->type != type)
        fail_result(&c, type->name);
    return type;
}
