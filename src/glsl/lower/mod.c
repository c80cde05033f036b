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
 * (prove (T % T T) :for floats :by cvc5 :tested-under (fp64)
 *        :equals (let ((x (flushed a)) (y (flushed b)))
 *                  (let ((times (fp.roundToIntegral RTN (flushed (fp.div RNE x y)))))
 *                    (flushed (fp.sub RNE x (flushed (fp.mul RNE y times)))))))
 */
