/* Lowers min and max to a compare and a select. A NaN gives way to the other operand. */
#include "glsl/lower.h"

static ir_value *lower_extreme(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    ir_value *takes_second = expr->op == IR_min ? ir_less(b, y, x) : ir_less(b, x, y);
    if (ir_is_float(x->type->base))
        takes_second = ir_logic_or(b, takes_second, ir_nequal(b, x, x));
    return ir_select(b, takes_second, y, x);
}

const lower_pass gll_pass_minmax = {
    .name = "minmax",
    .summary = "min and max",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .needs_tree = true,
    .removes = LOWER_OPS({IR_min, IR_TYPES_NUMBER}, {IR_max, IR_TYPES_NUMBER}),
    .lower = lower_extreme,
};

/* Proof.
 * (prove (T min T T) :for integers :equals (ite (bvslt a b) a b))
 * (prove (T max T T) :for integers :equals (ite (bvslt a b) b a))
 * (prove (T min T T) :for floats
 *        :equals (flushed (ite (or (fp.lt (flushed b) (flushed a)) (fp.isNaN a)) b a)))
 * (prove (T max T T) :for floats
 *        :equals (flushed (ite (or (fp.lt (flushed a) (flushed b)) (fp.isNaN a)) b a)))
 */
