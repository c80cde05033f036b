/* Turns derivatives into differences between the lanes of a quad, which lie like this:
 *
 *     2 3        dFdxFine(v)      v[lane | 1] - v[lane & ~1]      each row has its own
 *     0 1        dFdxCoarse(v)    v[1] - v[0]                     one for the whole quad
 *
 * Plain dFdx is fine. An input at an offset is extrapolated along its fine derivatives.
 */
#include "glsl/abi/calls.h"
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

static ir_value *difference(ir_iter *it, ir_value *value, uint32_t along, uint32_t cleared)
{
    ir_value *start = abi_insert_swizzle(it, value, ~cleared, 0);
    return ir_sub(&it->builder, abi_insert_swizzle(it, value, ~cleared, along), start);
}

static ir_value *extrapolate(ir_iter *it, ir_value *input, ir_value *offset)
{
    ir_builder *b = &it->builder;
    offset = ir_convert(b, offset, input->type->base);
    ir_value *x = ir_mul(b, difference(it, input, X, X), ir_component(b, offset, 0));
    ir_value *y = ir_mul(b, difference(it, input, Y, Y), ir_component(b, offset, 1));
    return ir_add(b, input, ir_add(b, x, y));
}

static void lower_value(ir_iter *it, ir_value *value)
{
    if (ir_is_op(value, IR_interpolate_at_offset))
        gll_ir_replace(it, extrapolate(it, value->src[0], value->src[1]));
    for (const derivative *row = DERIVATIVES; row < DERIVATIVES + UTIL_COUNT(DERIVATIVES); row++)
        if (ir_is_op(value, row->op))
            gll_ir_replace(it, difference(it, value->src[0], row->along, row->cleared));
}

bool gll_abi_lower_derivatives(ir_shader *shader)
{
    bool may_have_any = shader->operations[IR_interpolate_at_offset];
    for (size_t i = 0; i < UTIL_COUNT(DERIVATIVES); i++)
        may_have_any |= shader->operations[DERIVATIVES[i].op] != 0;
    return may_have_any && gll_ir_iterate(shader, &(ir_visitor){.value = lower_value});
}
