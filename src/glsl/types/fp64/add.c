/* Addition. It needs no normalised operands, and a subnormal sum is exact, so it has a shorter way
 * in and out than format.c's. */
#include "glsl/types/fp64/fp64.h"

/* Significands are added with their leading bit at 61, and rounded with it at 62. */
enum { GUARD_BITS = 9, ROUNDED_BITS = GUARD_BITS + 1 };

/* A subnormal counts as having exponent 1 and no leading bit. */
static ir_value *exponent_of(ir_builder *b, word_pair magnitude)
{
    return ir_max_imm(b, ir_shr_imm(b, magnitude.high, FP64_FRACTION_BITS), 1);
}

static word_pair significand_of(ir_builder *b, word_pair magnitude)
{
    ir_value *high = ir_min(b, magnitude.high, fp64_with_leading_bit(b, magnitude.high));
    return pair_shl_imm(b, pair_of(magnitude.low, high), GUARD_BITS);
}

/* A sum before rounding. Each member is a variable. */
typedef struct sum {
    word_pair larger, smaller; /* the operands' magnitudes */
    ir_value *subtracts;
    ir_value *sign;
    ir_value *exponent;
    word_pair significand;
} sum;

/* Subtracts where the mask is all ones, since x - y = ~(~x + y). */
static word_pair add_magnitudes(ir_builder *b, const sum *s)
{
    ir_value *distance = ir_sub(b, s->exponent, exponent_of(b, s->smaller));
    word_limbs aligned = gll_limbs_shr_sticky(b, limbs_of_pair(significand_of(b, s->smaller)),
                                              ir_named("distance", ir_min_imm(b, distance, 63)));
    word_pair inverted = pair_invert_if(b, significand_of(b, s->larger), s->subtracts);
    return pair_invert_if(b, gll_pair_add(b, inverted, limbs_top(aligned)), s->subtracts);
}

static sum add_exactly(wide_emitter *e, word_pair x, word_pair y)
{
    ir_builder *b = e->b;
    ir_value *x_high = fp64_magnitude(b, x), *y_high = fp64_magnitude(b, y);
    ir_value *x_borrowed = ir_sub(b, x_high, word_borrow(b, x.low, y.low));
    ir_value *swaps = ir_less(b, word_signed(b, x_borrowed), word_signed(b, y_high));
    word_pair larger = pair_of(ir_select(b, swaps, y.low, x.low), ir_max(b, x_high, y_high));
    word_pair smaller = pair_of(ir_select(b, swaps, x.low, y.low), ir_min(b, x_high, y_high));

    sum s;
    s.larger = wide_let_pair(e, "larger", larger);
    s.smaller = wide_let_pair(e, "smaller", smaller);
    s.subtracts = gll_wide_let(e, "subtracts", word_sign_mask(b, ir_xor(b, x.high, y.high)));
    s.sign = gll_wide_let(e, "sign", ir_and_imm(b, ir_select(b, swaps, y.high, x.high), WORD_SIGN));
    s.exponent = gll_wide_let(e, "exponent", exponent_of(b, s.larger));
    s.significand = wide_let_pair(e, "sum", add_magnitudes(b, &s));
    return s;
}

/* How far left the sum moves: until the word's leading bit is at `target`, or the exponent ends. */
static ir_value *normalizing_shift(ir_builder *b, const sum *s, ir_value *word, int32_t target)
{
    ir_value *room = ir_sub(b, ir_int(b, target), ir_op1(b, IR_find_msb, word));
    return ir_named("shift", ir_min(b, word_unsigned(b, room), s->exponent));
}

/* The leading bit adds one to the exponent field, and so does a carry out of the rounding. */
static word_pair pack_sum(ir_builder *b, const sum *s, word_pair normal, ir_value *shift)
{
    word_pair bits = pair_shr_imm(b, normal, ROUNDED_BITS);
    ir_value *field = ir_shl_imm(b, ir_sub(b, s->exponent, shift), FP64_FRACTION_BITS);
    return pair_of(bits.low, ir_add(b, bits.high, field));
}

/* The nearest magnitude, if the high word is not zero. */
static word_pair round_sum(ir_builder *b, const sum *s)
{
    ir_value *shift = normalizing_shift(b, s, word_signed(b, s->significand.high), 30);
    word_pair normal = gll_pair_shl_short(b, s->significand, shift);
    ir_value *is_odd = ir_and_imm(b, ir_shr_imm(b, normal.low, ROUNDED_BITS), 1);
    ir_value *nearly_half = ir_add_imm(b, is_odd, (1 << GUARD_BITS) - 1);
    return pack_sum(b, s, gll_pair_add(b, normal, pair_from_word(b, nearly_half)), shift);
}

/* With only a low word, the sum is exact. A zero is negative only if both operands are. */
static word_pair cancelled_sum(ir_builder *b, const sum *s)
{
    ir_value *word = s->significand.low;
    ir_value *shift = normalizing_shift(b, s, word, 62);
    word_pair exact = pack_sum(b, s, gll_pair_shl(b, pair_from_word(b, word), shift), shift);
    exact.high =
        ir_select(b, ir_equal_imm(b, word, 0), ir_and(b, s->sign, ir_bit_not(b, s->subtracts)),
                  ir_or(b, exact.high, s->sign));
    return exact;
}

/* An operand that is infinite or NaN is the larger one. */
static word_pair infinite_sum(ir_builder *b, const sum *s)
{
    ir_value *infinities_cancel =
        ir_gequal_imm(b, ir_and(b, s->smaller.high, s->subtracts), FP64_INFINITY);
    ir_value *is_nan = ir_logic_or(b, fp64_is_nan(b, s->larger), infinities_cancel);
    return fp64_nan_if(b, is_nan, pair_of(ir_uint(b, 0), ir_or_imm(b, s->sign, FP64_INFINITY)));
}

static ir_value *build_add(wide_emitter *e, const word_pair *parameters)
{
    ir_builder *b = e->b;
    sum s = add_exactly(e, parameters[0], parameters[1]);
    word_pair rounded = round_sum(b, &s);
    ir_value *result = gll_wide_let(
        e, "result", gll_pair_join(b, pair_of(rounded.low, ir_or(b, rounded.high, s.sign))));
    ir_value *is_infinite = gll_wide_let(
        e, "is_infinite", ir_gequal_imm(b, ir_max(b, s.larger.high, rounded.high), FP64_INFINITY));

    wide_emitter rare =
        gll_wide_when(e, ir_logic_or(b, is_infinite, ir_equal_imm(b, s.significand.high, 0)));
    word_pair rare_result = pair_select(b, is_infinite, infinite_sum(b, &s), cancelled_sum(b, &s));
    wide_set(&rare, result, gll_pair_join(b, rare_result));
    return result;
}

const wide_routine gll_fp64_add = {
    "gll_fp64_add", WIDE_PAIR, {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_add};
