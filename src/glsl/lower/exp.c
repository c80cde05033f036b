/* Lowers exp to exp2. */
#include "glsl/lower.h"

static ir_value *lower_exp(ir_builder *b, ir_value *expr)
{
    ir_value *log2_of_e = ir_real(b, expr->type->base, 1.4426950408889634);
    return ir_op1(b, IR_exp2, ir_mul(b, expr->src[0], log2_of_e));
}

const lower_pass gll_pass_exp = {
    .name = "exp",
    .summary = "exp",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_exp, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32}),
    .lower = lower_exp,
};

/* Proof.
 * (test (T exp T) :for (float16_t float))
 */
