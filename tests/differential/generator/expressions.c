/* Random expressions. The operations and their operand types come from ops.def. */
#include "generator.h"

/* Drawn half of the time, since folds and instruction patterns are mostly made of these. */
static const ir_op COMMON_OPS[] = {
    IR_add,  IR_add,    IR_sub,     IR_mul,    IR_neg,       IR_bit_and,  IR_bit_or,    IR_bit_xor,
    IR_shl,  IR_shr,    IR_bit_not, IR_min,    IR_max,       IR_csel,     IR_convert,   IR_less,
    IR_less, IR_gequal, IR_equal,   IR_nequal, IR_logic_and, IR_logic_or, IR_logic_not,
};

typedef struct signature {
    unsigned count; /* 0 if the operation cannot give the type */
    const ir_type *types[IR_MAX_OPERANDS];
} signature;

static signature alike(unsigned count, const ir_type *type, ir_base base)
{
    if (base == IR_VOID)
        return (signature){0};
    type = ir_with_base(type, base);
    return (signature){count, {type, type, type, type}};
}

/* One operand among several may be a scalar. */
static signature mix_in_scalar(generator *g, signature s)
{
    if (s.count > 1 && one_in(g, 4)) {
        unsigned index = pick(g, s.count);
        s.types[index] = ir_scalar_type(s.types[index]->base);
    }
    return s;
}

/* The signatures whose result has the operation's own scalar type. */
static signature closed_signature(generator *g, const ir_op_info *op, const ir_type *type)
{
    signature s = alike(op->operand_count, type, type->base);
    const ir_type *scalar = ir_scalar_type(type->base), *index = ir_scalar_type(IR_INT);
    const ir_type *ints = ir_with_base(type, IR_INT);
    switch (op->signature) {
    case IR_SIG_SAME:
    case IR_SIG_SATURATE: break;
    case IR_SIG_SELECT: s.types[0] = ir_with_base(type, IR_BOOL); break;
    case IR_SIG_SHIFT: s.types[1] = ir_with_base(type, random_base(g, IR_TYPES_INTEGER)); break;
    case IR_SIG_SCALE: s.types[1] = ints; break;
    case IR_SIG_FIELD: s.types[s.count - 2] = s.types[s.count - 1] = ints; break;
    case IR_SIG_VECTOR: return alike(type == scalar ? 0 : type->rows, scalar, type->base);
    case IR_SIG_INSERT: return (signature){type == scalar ? 0 : 3, {type, scalar, index}};
    case IR_SIG_DOT:
        return alike(type == scalar ? 2 : 0, ir_vector_type(type->base, 2 + pick(g, 3)),
                     type->base);
    case IR_SIG_EXTRACT:
        return (signature){type == scalar ? 2 : 0,
                           {ir_vector_type(type->base, 2 + pick(g, 3)), index}};
    default: return (signature){0};
    }
    return mix_in_scalar(g, s);
}

static signature product_signature(generator *g, const ir_type *type)
{
    if (!ir_is_float(type->base) || ir_is_scalar(type))
        return (signature){0};
    unsigned inner = 2 + pick(g, 3);
    const ir_type *vector = ir_vector_type(type->base, inner);
    if (one_in(g, 2))
        return (signature){2, {vector, ir_matrix_type(type->base, type->rows, inner)}};
    return (signature){2, {ir_matrix_type(type->base, inner, type->rows), vector}};
}

static ir_type_set same_width_in_other_class(ir_base base)
{
    ir_type_set types = 0;
    for (ir_base other = IR_INT8; other <= IR_DOUBLE && base != IR_BOOL; other++) {
        if (ir_bit_width(other) == ir_bit_width(base) && ir_is_float(other) != ir_is_float(base))
            types |= IR_TYPE_BIT(other);
    }
    return types;
}

static signature choose_signature(generator *g, ir_op op, const ir_type *type)
{
    const ir_op_info *info = &gll_ir_ops[op];
    ir_base to = type->base, from = random_base(g, info->types);
    const signature none = {0};
    if (info->flags & IR_OP_CONTEXT || from == IR_VOID)
        return none;
    switch (info->signature) {
    case IR_SIG_COMPARE: return to == IR_BOOL ? mix_in_scalar(g, alike(2, type, from)) : none;
    case IR_SIG_TO_INT: return to == IR_INT ? alike(1, type, from) : none;
    case IR_SIG_CONVERT: return from != to ? alike(1, type, from) : none;
    case IR_SIG_BITCAST: return alike(1, type, random_base(g, same_width_in_other_class(to)));
    case IR_SIG_PRODUCT: return product_signature(g, type);
    case IR_SIG_TO_UNSIGNED:
        return to == ir_integer_base(ir_bit_width(from), false) ? alike(2, type, from) : none;
    case IR_SIG_WIDEN:
        return to == ir_integer_base(64, ir_is_signed(from)) ? alike(2, type, from) : none;
    case IR_SIG_FIXED:
        return (signature){gll_ir_fixed_result_type(op) == type, {gll_ir_fixed_operand_type(op)}};
    case IR_SIG_REDUCE: {
        const ir_type *compared =
            g->plan->is_relaxed ? random_vector_type(g, IR_TYPES_ALL) : random_type(g);
        return (signature){type == ir_scalar_type(IR_BOOL) ? 2 : 0, {compared, compared}};
    }
    default: return ir_base_in(to, info->types) ? closed_signature(g, info, type) : none;
    }
}

/* The polynomials among the bounded operations are made exact by their guards. */
static bool is_comparable(const generator *g, ir_op op)
{
    return g->plan->same_functions || !(gll_ir_ops[op].flags & IR_OP_BOUNDED) || op == IR_lrp ||
           op == IR_dot || op == IR_mat_mul;
}

/* Gives the operands too, for a shrinker to put in the expression's place. */
static ir_value *random_operation(generator *g, const ir_type *type, unsigned depth,
                                  ir_value **operands)
{
    ir_op op;
    signature s = {0};
    bool is_common = one_in(g, 2);
    do {
        op = is_common ? COMMON_OPS[pick(g, UTIL_COUNT(COMMON_OPS))] : (ir_op)pick(g, IR_OP_COUNT);
        if (is_comparable(g, op))
            s = choose_signature(g, op, type);
    } while (s.count == 0);

    for (unsigned i = 0; i < s.count; i++) {
        bool repeats = i > 0 && s.types[i] == s.types[0] && one_in(g, 16);
        operands[i] = repeats ? operands[0] : random_value(g, s.types[i], pick(g, depth));
    }
    if (gll_ir_ops[op].signature == IR_SIG_SATURATE && one_in(g, 3))
        operands[s.count++] = ir_uint(g->b, 1 + pick(g, ir_bit_width(type->base)));
    return defined_operation(g, op, type, s.count, operands);
}

static ir_value *matrix_operation(generator *g, const ir_type *type, unsigned depth,
                                  ir_value **operands)
{
    static const ir_op OPS[] = {IR_add, IR_sub, IR_mul, IR_div, IR_neg, IR_convert, IR_mat_mul};
    /* No guard takes a matrix. */
    ir_op op =
        g->plan->is_relaxed ? IR_neg : OPS[pick(g, UTIL_COUNT(OPS) - !g->plan->same_functions)];
    signature s = alike(gll_ir_ops[op].operand_count, type, type->base);
    if (op == IR_mul)
        s.types[pick(g, 2)] = ir_scalar_type(type->base);
    if (op == IR_convert)
        s.types[0] = ir_with_base(type, type->base == IR_FLOAT ? IR_DOUBLE : IR_FLOAT);
    if (op == IR_mat_mul)
        s.types[1] = ir_matrix_type(type->base, type->columns, type->columns);
    for (unsigned i = 0; i < s.count; i++)
        operands[i] = random_value(g, s.types[i], depth - 1);
    return gll_ir_expression(g->b, op, type, s.count, operands);
}

static ir_value *unedited_value(generator *g, const ir_type *type, unsigned depth,
                                ir_value **operands)
{
    if (depth > 0 && ir_is_matrix(type) && one_in(g, 2))
        return matrix_operation(g, type, depth, operands);
    if (depth > 0 && ir_is_scalar_or_vector(type)) {
        bool wants_formula = g->plan->is_relaxed && ir_is_float(type->base) && one_in(g, 2);
        return wants_formula ? random_formula(g, type) : random_operation(g, type, depth, operands);
    }
    if (one_in(g, 4))
        return random_constant(g, type);
    return ir_is_scalar_or_vector(type) ? random_read(g, type, one_in(g, 4)) : variable_of(g, type);
}

enum { TO_CONSTANT = EDIT_REMOVES, TO_PLAIN_READ, TO_OPERAND };

ir_value *random_value(generator *g, const ir_type *type, unsigned depth)
{
    ir_value *operands[IR_MAX_OPERANDS] = {0}, *alike_operands[IR_MAX_OPERANDS];
    uint32_t number = open_choice(g);
    ir_value *value = unedited_value(g, type, depth, operands);
    unsigned count = 0;
    for (unsigned i = 0; i < IR_MAX_OPERANDS && operands[i]; i++) {
        if (operands[i]->type == type)
            alike_operands[count++] = operands[i];
    }

    unsigned edit = close_choice(g, number, ir_is_constant(value) ? 1 : TO_PLAIN_READ + count);
    if (edit >= TO_OPERAND && edit - TO_OPERAND < count)
        return alike_operands[edit - TO_OPERAND];
    if (edit == TO_PLAIN_READ && ir_is_scalar_or_vector(type)) {
        g->is_plain = true;
        value = random_read(g, type, 0);
        g->is_plain = false;
    }
    return edit == TO_CONSTANT ? gll_ir_constant(g->b, type, NULL) : value;
}

/* Some lie outside, where a read gives zero and a write is dropped. */
ir_value *random_index(generator *g, uint32_t length, unsigned depth)
{
    if (depth == 0 || one_in(g, 2))
        return ir_int(g->b, (int32_t)pick(g, length));
    ir_value *index = random_value(g, ir_scalar_type(random_base(g, IR_TYPES_INT32)), depth - 1);
    if (one_in(g, 8))
        return index;
    return ir_and_imm(g->b, index,
                      (int64_t)util_low_mask((unsigned)util_highest_bit(length - 1) + 1));
}

/* The same value on both sides, however they are relaxed. */
ir_value *random_in_range(generator *g, const ir_type *type, double lowest, double highest)
{
    ir_builder *b = g->b;
    ir_base base = type->base;
    ir_value *word = ir_mul_imm(b, random_value(g, ir_with_base(type, IR_UINT), 1), 0x9e3779b1);
    ir_value *scale = ir_real(b, base, (highest - lowest) * 0x1p-32);
    ir_value *x = ir_add(b, ir_mul(b, ir_convert(b, word, base), scale), ir_real(b, base, lowest));
    return g->plan->is_relaxed ? ir_precise("operand", x) : x;
}
