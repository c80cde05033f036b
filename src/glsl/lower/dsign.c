/* Lowers sign on doubles to compares and selects. Zeros and NaN give +0. */
#include "glsl/lower/common/doubles.h"

static ir_value *lower_sign(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    ir_value *zero = ir_imm(b, x, 0);
    ir_value *not_positive = ir_select(b, ir_less(b, x, zero), ir_imm(b, x, -1), zero);
    return ir_select(b, ir_less(b, zero, x), ir_imm(b, x, 1), not_positive);
}

/* A driver that flushes would find a subnormal equal to zero. */
static ir_value *lower_sign_portably(ir_builder *b, ir_value *expr)
{
    word_pair sign = gll_double_sign(b, gll_pair_from_number(b, expr->src[0]));
    return gll_pair_to_number(b, sign, IR_DOUBLE);
}

const lower_pass gll_pass_dsign = {
    .name = "dsign",
    .summary = "sign on double",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_sign, IR_TYPES_DOUBLE}),
    .lower = lower_sign,
    .portable = lower_sign_portably,
};

/* Proof.
 * (prove (T sign T) :for double
 *        :equals (ite (or (fp.isZero a) (fp.isNaN a)) 0.0 (ite (fp.isPositive a) 1.0 -1.0)))
 */
