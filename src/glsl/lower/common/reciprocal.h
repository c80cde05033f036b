/* Division as a multiply by the reciprocal, for every float type. */
#ifndef GLL_GLSL_LOWER_COMMON_RECIPROCAL_H
#define GLL_GLSL_LOWER_COMMON_RECIPROCAL_H

#include "glsl/lower.h"
#include "ir/simplify.h"

static inline ir_value *lower_by_reciprocal(ir_builder *b, ir_value *expr)
{
    ir_value *dividend = expr->src[0];
    ir_value *reciprocal = ir_op1(b, IR_rcp, expr->src[1]);
    bool is_one = gll_ir_is_splat(dividend, ir_imm(b, dividend, 1)->bits[0]);
    return is_one && reciprocal->type == expr->type ? reciprocal : ir_mul(b, dividend, reciprocal);
}

#endif
