/* Lowers fma to a multiply and an add. GLSL allows the second rounding. */
#include "glsl/lower.h"

static ir_value *lower_fma(ir_builder *b, ir_value *expr)
{
    return ir_add(b, ir_mul(b, expr->src[0], expr->src[1]), expr->src[2]);
}

const lower_pass gll_pass_fma = {
    .name = "fma",
    .summary = "fma on float, float16 and double",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_fma, IR_TYPES_FLOAT}),
    .lower = lower_fma,
};

/* Proof.
 * (test (T fma T T T) :for floats)
 */
