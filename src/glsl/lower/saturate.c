/* Lowers sat to min and max. */
#include "glsl/lower.h"

static ir_value *lower_sat(ir_builder *b, ir_value *expr)
{
    /* Of equal operands GLSL's max gives the first, so -0 becomes +0. */
    ir_value *x = expr->src[0];
    return ir_min_imm(b, ir_max(b, ir_imm(b, x, 0), x), 1);
}

const lower_pass gll_pass_saturate = {
    .name = "saturate",
    .summary = "sat",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_sat, IR_TYPES_FLOAT}),
    .lower = lower_sat,
};

/* Proof.
 * (prove (T sat T) :for floats
 *        :given (not (fp.isNaN a))
 *        :equals (ite (fp.leq a 0.0) 0.0 (ite (fp.geq a 1.0) 1.0 (flushed a))))
 */
