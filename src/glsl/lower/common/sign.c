/* The sign of a float: by compares and selects, and on its bits for any driver. */
#include "glsl/lower/common/sign.h"

ir_value *gll_lower_sign(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    ir_value *zero = ir_imm(b, x, 0);
    ir_value *not_positive = ir_select(b, ir_less(b, x, zero), ir_imm(b, x, -1), zero);
    return ir_select(b, ir_less(b, zero, x), ir_imm(b, x, 1), not_positive);
}

word_pair gll_float_sign_bits(ir_builder *b, ir_base base, word_pair x)
{
    lower_format format = lower_format_of(base);
    word_pair magnitude = pair_with_top(x, ir_and_imm(b, pair_top(x), format.sign_bit - 1));

    /* Zero wraps round to the top, so one compare excludes it and NaN. */
    ir_value *previous = ir_sub_imm(b, pair_sticky_word(b, magnitude), 1);
    ir_value *has_sign = ir_less_imm(b, previous, format.exponent_mask);
    ir_value *unit =
        ir_or_imm(b, ir_and_imm(b, pair_top(x), format.sign_bit), lower_power_word(format, 0));
    return lower_bits_from_top(b, base, ir_select(b, has_sign, unit, ir_uint(b, 0)));
}

/* A driver that flushes would find a subnormal equal to zero. */
ir_value *gll_lower_sign_portably(ir_builder *b, ir_value *expr)
{
    ir_base base = expr->type->base;
    word_pair sign = gll_float_sign_bits(b, base, gll_pair_from_number(b, expr->src[0]));
    return gll_pair_to_number(b, sign, base);
}
