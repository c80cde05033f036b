/* Lowers % on floats to its definition, x - y * floor(x / y), with each step rounded. */
#include "glsl/lower.h"

static ir_value *lower_mod(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    ir_value *times = ir_op1(b, IR_floor, ir_div(b, x, y));
    return ir_precise("remainder", ir_sub(b, x, ir_mul(b, y, times)));
}

const lower_pass gll_pass_mod = {
    .name = "mod",
    .summary = "% on float, float16 and double",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_mod, IR_TYPES_FLOAT}),
    .lower = lower_mod,
};

/* Proof.
 * (prove (T % T T) :for floats :by cvc5
 *        :equals (fp.sub RNE a (fp.mul RNE b (fp.roundToIntegral RTN (fp.div RNE a b)))))
 */
