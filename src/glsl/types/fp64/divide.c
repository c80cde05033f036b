/* Division and square root. A 32-bit reciprocal gives the result in two long digits, never too high
 * and at most one too low, and the exact remainder settles that. Remainders are small, so they can
 * be computed modulo 2^64. */
#include "glsl/types/fp64/fp64.h"

/* The next `bits` bits of the quotient. The remainder stays below twice the divisor. */
static ir_value *next_digit(ir_builder *b, word_pair *remainder, word_pair divisor,
                            ir_value *reciprocal, unsigned bits)
{
    ir_value *scaled = word_mul_high(b, pair_shr_imm(b, *remainder, 22).low, reciprocal);
    ir_value *digit = ir_named("digit", ir_shr_imm(b, scaled, 30 - bits));
    *remainder = gll_pair_sub(b, pair_shl_imm(b, *remainder, bits),
                              gll_pair_mul(b, pair_from_word(b, digit), divisor));
    return digit;
}

static ir_value *build_div(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    fp64_parts x = gll_fp64_unpack(e, parameters[0]);
    fp64_parts y = gll_fp64_unpack(e, parameters[1]);
    word_pair divisor = y.significand;
    ir_value *reciprocal = gll_word_reciprocal(b, pair_shr_imm(b, divisor, 21).low);

    /* A smaller dividend is doubled, so that the quotient has 54 bits. */
    ir_value *is_smaller = ir_named("is_smaller", gll_pair_less(b, x.significand, divisor, true));
    word_pair remainder =
        pair_select(b, is_smaller, pair_shl_imm(b, x.significand, 1), x.significand);
    ir_value *first = next_digit(b, &remainder, divisor, reciprocal, 26);
    ir_value *second = next_digit(b, &remainder, divisor, reciprocal, 27);

    ir_value *is_done = ir_named("is_done", gll_pair_less(b, remainder, divisor, true));
    second = ir_add(b, second, word_unsigned(b, ir_logic_not(b, is_done)));
    word_pair quotient =
        gll_pair_add(b, pair_shl_imm(b, pair_from_word(b, first), 27), pair_from_word(b, second));
    ir_value *rest = ir_select(b, is_done, pair_any_bits(b, remainder),
                               pair_any_bits(b, pair_bitwise(b, IR_bit_xor, remainder, divisor)));

    ir_value *exponent = ir_add_imm(b, ir_sub(b, x.exponent, y.exponent), FP64_BIAS);
    fp64_parts exact = {pair_shr_imm(b, quotient, 1),
                        ir_sub(b, exponent, word_signed(b, is_smaller))};
    ir_value *fraction = ir_or(b, ir_shl_imm(b, quotient.low, 31), word_sticky(b, rest));
    ir_value *sign = ir_and_imm(b, ir_xor(b, parameters[0].high, parameters[1].high), WORD_SIGN);
    word_pair rounded = gll_fp64_round(e, sign, exact, fraction);
    return gll_pair_join(b, fp64_nan_if(b, gll_fp64_gives_nan(b, IR_div, x, y), rounded));
}

const wide_routine gll_fp64_div = {
    "gll_fp64_div", WIDE_PAIR, {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_div};

/* Newton's iteration r = r (3 - x r^2) / 2 on x in [1/4, 1), with r in units of 2^-31. It starts
 * from the best line for x's octave, whose error is 2.3%. Three units taken from the constant 3
 * outweigh the truncations, so the result is low, by less than 6 * 2^-31 of itself. */
static ir_value *reciprocal_root(ir_builder *b, ir_value *x, ir_value *in_upper_octave)
{
    ir_value *at_zero =
        ir_select(b, in_upper_octave, ir_uint(b, 0xe4d45000), ir_uint(b, 0x439d0000));
    ir_value *slope = ir_select(b, in_upper_octave, ir_uint(b, 0x33d6e000), ir_uint(b, 0x929fb000));
    ir_value *estimate = ir_sub(b, at_zero, ir_shl_imm(b, word_mul_high(b, x, slope), 1));
    for (unsigned step = 0; step < 3; step++) {
        ir_value *root = word_mul_high(b, x, ir_named("estimate", estimate));
        ir_value *factor = ir_sub(b, ir_uint(b, (3u << 30) - 3), word_mul_high(b, root, estimate));
        estimate = ir_shl_imm(b, word_mul_high(b, estimate, factor), 1);
    }
    return ir_named("reciprocal", estimate);
}

/* The square root of radicand * 2^54, rounded down; the radicand has 53 or 54 bits. */
static word_pair integer_root(ir_builder *b, word_pair radicand, ir_value *is_long)
{
    ir_value *top = ir_named("top", pair_shr_imm(b, radicand, 22).low);
    ir_value *reciprocal = reciprocal_root(b, top, is_long);
    ir_value *first = ir_named("digit", ir_shr_imm(b, word_mul_high(b, top, reciprocal), 2));
    ir_value *remainder = ir_sub(b, ir_shl_imm(b, radicand.low, 4), ir_mul(b, first, first));
    ir_value *second = ir_shr_imm(b, word_mul_high(b, remainder, reciprocal), 4);

    word_pair next = gll_pair_add(b, pair_shl_imm(b, pair_from_word(b, first), 25),
                                  pair_from_word(b, ir_add_imm(b, second, 1)));
    word_pair excess = gll_pair_sub(b, pair_shl_imm(b, radicand, 54), gll_pair_mul(b, next, next));
    return gll_pair_sub(b, next, pair_from_word(b, ir_shr_imm(b, excess.high, 31)));
}

/* A square root is never subnormal and never a tie, so rounding is adding a half. */
static ir_value *build_sqrt(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    fp64_parts x = gll_fp64_unpack(e, parameters[0]);
    ir_value *is_odd = ir_named("is_odd", ir_equal_imm(b, ir_and_imm(b, x.exponent, 1), 0));
    word_pair radicand = pair_select(b, is_odd, pair_shl_imm(b, x.significand, 1), x.significand);
    word_pair root =
        pair_shr_imm(b, gll_pair_add(b, integer_root(b, radicand, is_odd), pair_constant(b, 1)), 1);
    ir_value *field = ir_shr_imm(b, ir_add_imm(b, x.exponent, FP64_BIAS - 2), 1);
    root.high = ir_add(b, root.high, ir_shl_imm(b, word_unsigned(b, field), FP64_FRACTION_BITS));

    ir_value *is_own_root = fp64_is_special(b, x);
    ir_value *is_negative = ir_logic_and(b, ir_less_imm(b, word_signed(b, parameters[0].high), 0),
                                         ir_nequal_imm(b, x.exponent, FP64_ZERO_EXPONENT));
    root = pair_select(b, is_own_root, parameters[0], root);
    return gll_pair_join(b, fp64_nan_if(b, is_negative, root));
}

const wide_routine gll_fp64_sqrt = {"gll_fp64_sqrt", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_sqrt};
