/* Lowers sign on doubles to compares and selects. Zeros and NaN give +0. */
#include "glsl/lower/common/floats.h"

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
    lower_format format = lower_format_of(IR_DOUBLE);
    word_pair x = gll_pair_from_number(b, expr->src[0]);
    word_pair magnitude = pair_of(x.low, ir_and_imm(b, x.high, format.sign_bit - 1));
    ir_value *previous = ir_sub_imm(b, pair_sticky_word(b, magnitude), 1);
    ir_value *has_sign = ir_less_imm(b, previous, format.exponent_mask);
    ir_value *unit =
        ir_or_imm(b, ir_and_imm(b, x.high, format.sign_bit), lower_power_word(format, 0));
    return lower_float_from_top(b, IR_DOUBLE, ir_select(b, has_sign, unit, ir_uint(b, 0)));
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
