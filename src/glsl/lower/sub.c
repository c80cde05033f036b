/* Lowers subtraction to add and negate. */
#include "glsl/lower.h"

static ir_value *lower_sub(ir_builder *b, ir_value *expr)
{
    return ir_add(b, expr->src[0], ir_neg(b, expr->src[1]));
}

const lower_pass gll_pass_sub = {
    .name = "sub",
    .summary = "-",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_sub, IR_TYPES_NUMBER}),
    .lower = lower_sub,
};

/* Proof.
 * (prove (T - T T) :for integers :equals (extend (bvsub a b) width))
 * (prove (T - T T) :for floats :by cvc5 :tested-under (fp64)
 *        :equals (flushed (fp.sub RNE (flushed a) (flushed b))))
 */
