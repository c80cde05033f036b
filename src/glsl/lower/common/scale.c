/* The sequences for ldexp on every float type. They keep subnormals and round once. */
#include "glsl/lower/common/exponents.h"
#include "glsl/lower/common/floats.h"
#include "ir/simplify.h"

#include <math.h>

/* No finite float survives a scaling by more than this. */
static int exponent_limit(ir_base base)
{
    return base == IR_DOUBLE ? 2100 : base == IR_FLOAT ? 280 : 42;
}

static ir_value *clamp_exponent(ir_builder *b, ir_value *exponent, ir_base base)
{
    int limit = exponent_limit(base);
    return ir_named("exponent", lower_clamp(b, exponent, -limit, limit));
}

/* The top word of 2^exponent, where `bias` is the format's or a multiple. It wraps as unsigned. */
static ir_value *power_word(ir_builder *b, lower_format format, ir_value *exponent, int bias)
{
    return ir_shl_imm(b, ir_as_unsigned(b, ir_add_imm(b, exponent, bias)), format.exponent_shift);
}

/* For an exponent whose power of two is a normal number. */
static ir_value *scale_once(ir_builder *b, ir_value *x, ir_value *exponent)
{
    lower_format format = lower_format_of(x->type->base);
    ir_value *power = power_word(b, format, exponent, format.bias);
    return ir_precise("scaled", ir_mul(b, x, lower_float_from_top(b, x->type->base, power)));
}

/* x p p q, where p p q is 2^exponent. The logarithm of p grows with the exponent's square: slowly
 * enough that x p p is exact whenever the result is not zero, and fast enough that q is normal. */
static ir_value *scale_in_steps(ir_builder *b, ir_value *x, ir_value *exponent)
{
    ir_base base = x->type->base;
    lower_format format = lower_format_of(base);
    int32_t slope = base == IR_DOUBLE ? 132 : 8448;
    uint32_t one_and_three_quarters =
        lower_power_word(format, 0) + (3u << (format.exponent_shift - 2));

    ir_value *square = ir_mul_imm(b, ir_mul(b, exponent, ir_abs(b, exponent)), slope);
    ir_value *p_word = ir_add_imm(b, ir_as_unsigned(b, square), one_and_three_quarters);
    p_word = ir_named("p_word", ir_and_imm(b, p_word, format.exponent_mask));
    ir_value *q_word =
        ir_sub(b, power_word(b, format, exponent, 3 * format.bias), ir_add(b, p_word, p_word));
    ir_value *p = ir_named("p", lower_float_from_top(b, base, p_word));
    ir_value *q = ir_named("q", lower_float_from_top(b, base, q_word));
    return ir_precise("scaled", ir_mul(b, ir_mul(b, ir_mul(b, x, p), p), q));
}

static bool is_normal_constant(ir_builder *b, ir_value *exponent, lower_format format)
{
    return ir_is_constant(exponent) &&
           gll_ir_is_splat(ir_less_imm(b, exponent, 1 - format.bias), false) &&
           gll_ir_is_splat(ir_less_imm(b, exponent, 1 + format.bias), true);
}

ir_value *gll_lower_ldexp(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    ir_base base = x->type->base;
    ir_value *exponent = clamp_exponent(b, expr->src[1], base);

    /* A float holds any scaled half exactly, so only the way back rounds. */
    if (base == IR_FLOAT16)
        return ir_convert(b, scale_once(b, ir_convert(b, x, IR_FLOAT), exponent), base);
    if (is_normal_constant(b, exponent, lower_format_of(base)))
        return scale_once(b, x, exponent);
    return scale_in_steps(b, x, exponent);
}

/* Shifts right by at least one bit, and rounds to nearest even. */
static word_pair shift_and_round(ir_builder *b, word_pair x, ir_value *count)
{
    word_pair kept = gll_pair_shr(b, x, count, false);
    word_pair lost = gll_pair_shl(b, x, ir_sub(b, ir_int(b, x.high ? 64 : 32), count));

    /* An odd result tips a tie over the half. */
    ir_value *odd = ir_and_imm(b, kept.low, 1);
    ir_value *remainder = ir_or(b, pair_sticky_word(b, lost), odd);
    ir_value *step = lower_bool_to_integer(b, ir_gequal_imm(b, remainder, 0x80000001), IR_UINT);
    return gll_pair_add_by_compare(b, kept, pair_from_word(b, step));
}

ir_value *gll_lower_ldexp_portably(ir_builder *b, ir_value *expr)
{
    ir_base base = expr->type->base;
    lower_format format = lower_format_of(base);
    lower_normalized x = gll_float_normalize(b, expr->src[0]);
    ir_value *exponent =
        ir_named("biased", ir_add(b, x.exponent, clamp_exponent(b, expr->src[1], base)));

    int all_lost = format.exponent_shift + (x.fraction.high ? 32 : 0) + 2;
    ir_value *lost_bits = ir_min_imm(b, ir_sub(b, ir_int(b, 1), exponent), all_lost);
    ir_value *top = pair_top(x.fraction);
    word_pair significand = pair_with_top(x.fraction, ir_or_imm(b, top, format.fraction_mask + 1));
    word_pair subnormal = shift_and_round(b, significand, lost_bits);
    word_pair normal = pair_with_top(x.fraction, ir_or(b, top, power_word(b, format, exponent, 0)));
    word_pair infinite = gll_pair_from_number(b, ir_real(b, base, INFINITY));

    word_pair result = pair_select(b, ir_less_imm(b, exponent, 1), subnormal, normal);
    result = pair_select(b, ir_less_imm(b, exponent, 2 * format.bias + 1), result, infinite);
    result = pair_with_top(result, ir_or(b, pair_top(result), x.sign));
    return gll_pair_to_number(b, pair_select(b, x.is_regular, result, x.bits), base);
}
