/* Lowers sign on integers to a clamp. */
#include "glsl/lower.h"

static ir_value *lower_sign(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    return ir_min_imm(b, ir_is_signed(x->type->base) ? ir_max_imm(b, x, -1) : x, 1);
}

const lower_pass gll_pass_isign = {
    .name = "isign",
    .summary = "sign on integers",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .needs_tree = true,
    .removes = LOWER_OPS({IR_sign, IR_TYPES_INTEGER}),
    .lower = lower_sign,
};

/* Proof.
 * (prove (T sign T) :for integers :equals (ite (bvslt a 0) -1 (ite (= a 0) 0 1)))
 */
