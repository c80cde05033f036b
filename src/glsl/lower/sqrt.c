/* Lowers sqrt to the reciprocal of rsq. The product x * rsq(x) would be NaN for 0 and infinity. */
#include "glsl/lower.h"

static ir_value *lower_sqrt(ir_builder *b, ir_value *expr)
{
    return ir_op1(b, IR_rcp, ir_op1(b, IR_rsq, expr->src[0]));
}

const lower_pass gll_pass_sqrt = {
    .name = "sqrt",
    .summary = "sqrt on float, float16 and double",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_sqrt, IR_TYPES_FLOAT}),
    .lower = lower_sqrt,
};

/* Proof.
 * (test (T sqrt T) :for floats)
 */
