/* Evaluates constant expressions with the interpreter's arithmetic, and removes needless moves of
 * components. Each rule gives a simpler value, or null.
 *
 *     vec3(a, b, c).zy.x * (1.0 + 2.0)    becomes    c * 3.0
 */
#include "glsl/opt/fold.h"

#include "glsl/lower.h"
#include "ir/iterate.h"
#include "ir/simplify.h"

enum { IDENTITY_SWIZZLE = 0 | 1 << 2 | 2 << 4 | 3 << 6 };

/* A constant's elements, columns or components, and its members, lie one after another. */
static ir_value *constant_part(ir_builder *b, const ir_value *whole, const ir_type *type,
                               uint64_t start)
{
    return gll_ir_constant(b, type, whole->bits + start);
}

static ir_value *fold_member(ir_builder *b, const ir_value *ref)
{
    const ir_value *record = ref->src[0];
    if (!ir_is_constant(record) || record->type->base != IR_STRUCT)
        return NULL;
    uint64_t start = 0;
    for (uint32_t i = 0; i < ref->member; i++)
        start += record->type->members[i].type->components;
    return constant_part(b, record, ref->type, start);
}

/* For array_ref and vector_extract. A constant index into a vector is a swizzle. */
static ir_value *fold_index(ir_builder *b, const ir_value *ref)
{
    ir_value *whole = ref->src[0];
    if (!ir_is_constant(ref->src[1]) || !whole->type->is_concrete)
        return NULL;
    uint64_t index = ref->src[1]->bits[0];
    if (index >= gll_ir_element_count(whole->type))
        return NULL;
    if (ir_is_constant(whole))
        return constant_part(b, whole, ref->type, index * ref->type->components);

    /* A swizzle of a vector in memory would read the other components too. */
    const ir_var *root = ir_root_var(whole);
    if (!ir_is_scalar_or_vector(whole->type) || (root && ir_is_memory(root)))
        return NULL;
    return gll_ir_swizzle(b, whole, (unsigned)index, 1);
}

static ir_value *swizzle_of_swizzle(ir_builder *b, const ir_value *outer, const ir_value *inner)
{
    unsigned merged = 0;
    for (unsigned i = 0; i < outer->type->rows; i++)
        merged |= ir_swizzle_component(inner, ir_swizzle_component(outer, i)) << (2 * i);
    return gll_ir_swizzle(b, inner->src[0], merged, outer->type->rows);
}

/* A bit for each component that a swizzle reads. */
static unsigned components_read(const ir_value *swizzle)
{
    unsigned read = 0;
    for (unsigned i = 0; i < swizzle->type->rows; i++)
        read |= 1u << ir_swizzle_component(swizzle, i);
    return read;
}

static ir_value *swizzle_of_vector(ir_builder *b, const ir_value *swizzle, const ir_value *vector)
{
    unsigned rows = swizzle->type->rows;
    unsigned distinct = util_count_ones(components_read(swizzle));
    ir_value *picked[4] = {0};
    for (unsigned i = 0; i < rows; i++)
        picked[i] = vector->src[ir_swizzle_component(swizzle, i)];
    if (distinct == 1)
        return ir_broadcast(b, picked[0], rows);
    return distinct == rows ? ir_vector(b, rows, picked) : NULL;
}

static ir_value *swizzle_of_insert(ir_builder *b, const ir_value *swizzle, const ir_value *insert)
{
    if (!ir_is_constant(insert->src[2]))
        return NULL;
    uint64_t index = insert->src[2]->bits[0];
    unsigned inserted = index < 4 ? 1u << index : 0;
    unsigned read = components_read(swizzle);
    if (read == inserted)
        return ir_broadcast(b, insert->src[1], swizzle->type->rows);
    if (read & inserted)
        return NULL;
    return gll_ir_swizzle(b, insert->src[0], swizzle->swizzle, swizzle->type->rows);
}

static bool has_numeric_operands(const ir_value *value)
{
    for (unsigned i = 0; i < value->count; i++)
        if (!ir_is_numeric(value->src[i]->type))
            return false;
    return true;
}

static ir_value *fold_swizzle(ir_builder *b, const ir_value *swizzle)
{
    ir_value *source = swizzle->src[0];
    unsigned rows = swizzle->type->rows;
    if (source->kind == IR_SWIZZLE)
        return swizzle_of_swizzle(b, swizzle, source);
    if (!ir_is_numeric(source->type))
        return NULL;
    if (rows == source->type->rows &&
        swizzle->swizzle == (IDENTITY_SWIZZLE & util_low_mask(2 * rows)))
        return source;
    if (ir_is_op(source, IR_vector) && has_numeric_operands(source))
        return swizzle_of_vector(b, swizzle, source);
    if (ir_is_op(source, IR_vector_insert) && has_numeric_operands(source))
        return swizzle_of_insert(b, swizzle, source);
    return NULL;
}

/* Lowerings that follow one another leave words packed and unpacked again. */
static ir_value *fold_unpack(const ir_value *unpack, ir_op pack)
{
    const ir_value *packed = unpack->src[0];
    return ir_is_op(packed, pack) && has_numeric_operands(packed) ? packed->src[0] : NULL;
}

static ir_value *fold_expression(ir_builder *b, const ir_value *expr)
{
    switch (expr->op) {
    case IR_vector_extract: return fold_index(b, expr);
    case IR_unpack_double_2x32: return fold_unpack(expr, IR_pack_double_2x32);
    case IR_unpack_int_2x32: return fold_unpack(expr, IR_pack_int_2x32);
    case IR_unpack_uint_2x32: return fold_unpack(expr, IR_pack_uint_2x32);
    default: return NULL;
    }
}

static ir_value *apply_rule(ir_builder *b, const ir_value *value)
{
    switch (value->kind) {
    case IR_RECORD_REF: return fold_member(b, value);
    case IR_ARRAY_REF: return fold_index(b, value);
    case IR_SWIZZLE: return fold_swizzle(b, value);
    case IR_EXPRESSION: return fold_expression(b, value);
    default: return NULL;
    }
}

/* The operands are folded already, but what a rule gives may fit another. */
ir_value *gll_opt_fold(ir_builder *b, ir_value *value)
{
    for (;;) {
        ir_value *simpler = gll_ir_simplify(b, value);
        if (simpler == value)
            simpler = apply_rule(b, value);
        if (!simpler)
            return value;
        value = simpler;
    }
}

static void visit(ir_iter *it, ir_value *value)
{
    if (it->in_place)
        return;
    ir_value *folded = gll_opt_fold(&it->builder, value);
    if (folded != value)
        gll_ir_replace(it, folded);
}

static bool run(ir_shader *shader)
{
    return gll_ir_iterate(shader, &(ir_visitor){.value = visit});
}

const lower_pass gll_pass_fold = {
    .name = "fold",
    .summary = "constant expressions and needless swizzles",
    .accuracy = GLL_TIDYING,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
