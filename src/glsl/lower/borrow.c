/* Lowers borrow to a compare. */
#include "glsl/lower.h"

static ir_value *lower_borrow(ir_builder *b, ir_value *expr)
{
    return lower_bool_to_integer(b, ir_less(b, expr->src[0], expr->src[1]), expr->type->base);
}

const lower_pass gll_pass_borrow = {
    .name = "borrow",
    .summary = "borrow",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_borrow, IR_TYPES_UNSIGNED}),
    .lower = lower_borrow,
};

/* Proof.
 * (prove (T borrow T T) :for unsigned
 *        :equals (ite (bvslt (bvsub a b) 0) 1 0))
 */
