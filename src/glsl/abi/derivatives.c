/* Turns derivatives into differences between the lanes of a quad, which lie like this:
 *
 *     2 3        dFdxFine(v)      v[lane | 1] - v[lane & ~1]      each row has its own
 *     0 1        dFdxCoarse(v)    v[1] - v[0]                     one for the whole quad
 *
 * Plain dFdx is fine. An input at an offset is extrapolated along its fine derivatives.
 */
#include "glsl/abi/lanes.h"
#include "glsl/abi/passes.h"

/* The bits of a lane's number. */
enum { X = 1, Y = 2 };

typedef struct derivative {
    ir_op op;
    uint32_t along;
    uint32_t cleared; /* to find the lane that the difference starts at */
} derivative;

static const derivative DERIVATIVES[] = {
    {IR_dfdx_fine, X, X}, {IR_dfdy_fine, Y, Y},       {IR_dfdx, X, X},
    {IR_dfdy, Y, Y},      {IR_dfdx_coarse, X, X | Y}, {IR_dfdy_coarse, Y, X | Y},
};

static const derivative *find_row(const ir_value *value)
{
    if (!ir_needs_context(value))
        return NULL;
    for (size_t i = 0; i < UTIL_COUNT(DERIVATIVES); i++)
        if (DERIVATIVES[i].op == value->op)
            return &DERIVATIVES[i];
    return NULL;
}

bool gll_abi_takes_derivatives(const ir_value *value)
{
    return find_row(value) || ir_is_op(value, IR_interpolate_at_offset);
}

static ir_value *difference(ir_iter *it, ir_value *value, uint32_t along, uint32_t cleared)
{
    ir_value *start = abi_insert_swizzle(it, value, ~cleared, 0);
    return ir_sub(&it->builder, abi_insert_swizzle(it, value, ~cleared, along), start);
}

/* The part of an input that the neighbour along an axis means, whose indices may differ. */
static ir_value *as_neighbour_indexes(ir_iter *it, ir_value *part, uint32_t along)
{
    if (part->count == 0)
        return part;
    ir_value *copy = gll_ir_copy_node(&it->builder, part);
    copy->src[0] = as_neighbour_indexes(it, part->src[0], along);
    bool is_indexed = part->kind == IR_ARRAY_REF || ir_is_op(part, IR_vector_extract);
    if (is_indexed && !ir_is_constant(part->src[1]))
        copy->src[1] = abi_insert_swizzle(it, part->src[1], ~0u, along);
    ir_measure_height(copy);
    return copy;
}

/* How much an input changes over a distance along one axis. Each lane reads for its neighbour. */
static ir_value *change_over(ir_iter *it, ir_value *input, uint32_t along, ir_value *distance)
{
    ir_builder *b = &it->builder;
    ir_value *beside = abi_insert_swizzle(it, as_neighbour_indexes(it, input, along), ~0u, along);
    ir_value *is_second = abi_has_bits(b, ir_load(b, it->context), along);
    distance = ir_convert(b, distance, input->type->base);
    return ir_mul(b, ir_sub(b, beside, input),
                  ir_select(b, is_second, ir_neg(b, distance), distance));
}

static ir_value *extrapolate(ir_iter *it, ir_value *input, ir_value *offset)
{
    ir_builder *b = &it->builder;
    ir_value *x = change_over(it, input, X, ir_component(b, offset, 0));
    return ir_add(b, input, ir_add(b, x, change_over(it, input, Y, ir_component(b, offset, 1))));
}

static void lower_value(ir_iter *it, ir_value *value)
{
    if (ir_is_op(value, IR_interpolate_at_offset))
        gll_ir_replace(it, extrapolate(it, value->src[0], value->src[1]));
    const derivative *row = find_row(value);
    if (row)
        gll_ir_replace(it, difference(it, value->src[0], row->along, row->cleared));
}

bool gll_abi_lower_derivatives(ir_shader *shader)
{
    bool may_have_any = shader->operations[IR_interpolate_at_offset];
    ir_var *lane = may_have_any ? abi_declare_lane(&(ir_builder){.shader = shader}) : NULL;
    for (size_t i = 0; i < UTIL_COUNT(DERIVATIVES); i++)
        may_have_any |= shader->operations[DERIVATIVES[i].op] != 0;
    return may_have_any &&
           gll_ir_iterate(shader, &(ir_visitor){.value = lower_value, .context = lane});
}
