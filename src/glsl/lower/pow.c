/* Lowers pow to exp2 and log2, from which GLSL derives its bound and its domain. */
#include "glsl/lower.h"

static ir_value *lower_pow(ir_builder *b, ir_value *expr)
{
    return ir_op1(b, IR_exp2, ir_mul(b, expr->src[1], ir_op1(b, IR_log2, expr->src[0])));
}

const lower_pass gll_pass_pow = {
    .name = "pow",
    .summary = "pow",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_pow, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32}),
    .lower = lower_pow,
};

/* Proof.
 * (test (T pow T T) :for (float16_t float))
 */
