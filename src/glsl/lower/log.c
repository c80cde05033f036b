/* Lowers log to log2. */
#include "glsl/lower.h"

static ir_value *lower_log(ir_builder *b, ir_value *expr)
{
    ir_value *log_of_two = ir_real(b, expr->type->base, 0.6931471805599453);
    return ir_mul(b, ir_op1(b, IR_log2, expr->src[0]), log_of_two);
}

const lower_pass gll_pass_log = {
    .name = "log",
    .summary = "log",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_log, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32}),
    .lower = lower_log,
};

/* Proof.
 * (test (T log T) :for (float16_t float))
 */
