/* dot and lrp as a multiply and a chain of fma, for every float type. */
#ifndef GLL_GLSL_LOWER_COMMON_PRODUCTS_H
#define GLL_GLSL_LOWER_COMMON_PRODUCTS_H

#include "glsl/lower.h"

static inline ir_value *lower_dot(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    ir_value *sum = ir_mul(b, ir_component(b, x, 0), ir_component(b, y, 0));
    for (unsigned i = 1; i < UTIL_MAX(x->type->rows, y->type->rows); i++)
        sum = ir_op3(b, IR_fma, ir_component(b, x, i), ir_component(b, y, i), sum);
    return sum;
}

/* In the form that gives each end exactly. */
static inline ir_value *lower_lrp(ir_builder *b, ir_value *expr)
{
    ir_value *weight = expr->src[2];
    ir_value *from = ir_mul(b, expr->src[0], ir_sub(b, ir_imm(b, weight, 1), weight));
    return ir_op3(b, IR_fma, expr->src[1], weight, from);
}

#endif
