/* Lowers lrp on doubles to fma, in the form that gives each end exactly. */
#include "glsl/lower.h"

static ir_value *lower_lrp(ir_builder *b, ir_value *expr)
{
    ir_value *weight = expr->src[2];
    ir_value *from = ir_mul(b, expr->src[0], ir_sub(b, ir_imm(b, weight, 1), weight));
    return ir_op3(b, IR_fma, expr->src[1], weight, from);
}

const lower_pass gll_pass_dlrp = {
    .name = "dlrp",
    .summary = "lrp on double",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_lrp, IR_TYPES_DOUBLE}),
    .lower = lower_lrp,
};

/* Proof.
 * (test (T lrp T T T) :for double)
 */
