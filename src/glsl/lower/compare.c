/* Lowers != and >= to == and <. With a NaN, x >= y is not the opposite of x < y. */
#include "glsl/lower.h"

static ir_value *lower_compare(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    if (expr->op == IR_nequal)
        return ir_logic_not(b, ir_equal(b, x, y));
    if (ir_is_float(x->type->base))
        return ir_logic_or(b, ir_less(b, y, x), ir_equal(b, x, y));
    return ir_logic_not(b, ir_less(b, x, y));
}

const lower_pass gll_pass_compare = {
    .name = "compare",
    .summary = "!= and >=",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .needs_tree = true,
    .removes = LOWER_OPS({IR_nequal, IR_TYPES_ALL}, {IR_gequal, IR_TYPES_NUMBER}),
    .lower = lower_compare,
};

/* Proof.
 * (prove (bool != T T) :for (bool integers) :equals (distinct a b))
 * (prove (bool != T T) :for floats :equals (not (fp.eq (flushed a) (flushed b))))
 * (prove (bool >= T T) :for integers :equals (bvsge a b))
 * (prove (bool >= T T) :for floats :equals (fp.geq (flushed a) (flushed b)))
 */
