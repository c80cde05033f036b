/* Addition. It needs no normalised operands, and a subnormal sum is exact, so it has a shorter way
 * in and out than format.c's. */
#include "glsl/wide/fp64/fp64.h"

/* Significands are added with their leading bit at 61, and rounded with it at 62. */
enum { GUARD_BITS = 9, ROUNDED_BITS = GUARD_BITS + 1 };

/* A subnormal counts as having exponent 1 and no leading bit. */
static ir_value *exponent_of(ir_builder *b, wide_pair magnitude)
{
    return ir_max_imm(b, ir_shr_imm(b, magnitude.high, FP64_FRACTION_BITS), 1);
}

static wide_pair significand_of(ir_builder *b, wide_pair magnitude)
{
    ir_value *high = ir_min(b, magnitude.high, fp64_with_leading_bit(b, magnitude.high));
    return pair_shl_imm(b, pair_of(magnitude.low, high), GUARD_BITS);
}

/* Subtracts where the mask is all ones, since x - y = ~(~x + y). */
static wide_pair add_magnitudes(ir_builder *b, wide_pair larger, ir_value *exponent,
                                wide_pair smaller, ir_value *subtracts)
{
    ir_value *distance = ir_sub(b, exponent, exponent_of(b, smaller));
    wide_limbs aligned = gll_limbs_shr_sticky(b, limbs_of_pair(significand_of(b, smaller)),
                                              ir_named("distance", ir_min_imm(b, distance, 63)));
    wide_pair inverted = pair_invert_if(b, significand_of(b, larger), subtracts);
    return pair_invert_if(b, gll_pair_add(b, inverted, limbs_top(aligned)), subtracts);
}

/* The variables that the steps of an addition pass on. */
typedef struct sum {
    ir_value *sign;
    ir_value *exponent;
    ir_value *significand;
} sum;

/* Where the whole high word cancelled, moves the low one up. A zero is negative only if both
 * operands are. */
static void recover_from_cancellation(wide_emitter *e, sum s, ir_value *subtracts)
{
    ir_builder *b = e->b;
    wide_pair words = gll_pair_split(b, s.significand);
    wide_emitter rare = gll_wide_when(e, ir_equal_imm(b, words.high, 0));
    ir_value *is_zero = gll_wide_let(&rare, "is_zero", ir_equal_imm(b, words.low, 0));
    ir_value *shift = gll_wide_let(&rare, "shift", ir_min_imm(b, s.exponent, 31));

    wide_pair moved = gll_pair_shl_short(b, pair_from_word(b, words.low), shift);
    wide_set(&rare, s.significand, gll_pair_join(b, moved));
    wide_set(&rare, s.exponent, ir_select(b, is_zero, ir_uint(b, 0), ir_sub(b, s.exponent, shift)));
    wide_set(&rare, s.sign,
             ir_select(b, is_zero, ir_and(b, s.sign, ir_bit_not(b, subtracts)), s.sign));
}

/* Normalises as far as the exponent allows, and gives the nearest magnitude. */
static wide_pair round_sum(ir_builder *b, sum s)
{
    wide_pair words = gll_pair_split(b, s.significand);
    ir_value *room = ir_sub_imm(b, ir_op1(b, IR_clz, words.high), 1);
    ir_value *shift = ir_named("shift", ir_min(b, room, s.exponent));
    wide_pair normal = gll_pair_shl_short(b, words, shift);

    ir_value *is_odd = ir_and_imm(b, ir_shr_imm(b, normal.low, ROUNDED_BITS), 1);
    ir_value *nearly_half = ir_add_imm(b, is_odd, (1 << GUARD_BITS) - 1);
    wide_pair rounded =
        pair_shr_imm(b, gll_pair_add(b, normal, pair_from_word(b, nearly_half)), ROUNDED_BITS);
    ir_value *field = ir_shl_imm(b, ir_sub(b, s.exponent, shift), FP64_FRACTION_BITS);
    return pair_of(rounded.low, ir_add(b, rounded.high, field));
}

/* An operand that is infinite or NaN is the larger one. */
static void saturate(wide_emitter *e, ir_value *result, wide_pair larger, wide_pair smaller,
                     ir_value *subtracts)
{
    ir_builder *b = e->b;
    ir_value *top = ir_max(b, larger.high, ir_component(b, result, 1));
    wide_emitter rare = gll_wide_when(e, ir_gequal_imm(b, top, FP64_INFINITY));
    ir_value *infinities_cancel =
        ir_gequal_imm(b, ir_and(b, smaller.high, subtracts), FP64_INFINITY);
    ir_value *is_nan = ir_logic_or(b, fp64_is_nan(b, larger), infinities_cancel);
    wide_pair infinity = pair_constant(b, (uint64_t)FP64_INFINITY << 32);
    wide_set(&rare, result, gll_pair_join(b, fp64_nan_if(b, is_nan, infinity)));
}

static ir_value *build_add(wide_emitter *e, const wide_pair *parameters)
{
    ir_builder *b = e->b;
    wide_pair x = parameters[0], y = parameters[1];
    ir_value *x_high = fp64_magnitude(b, x), *y_high = fp64_magnitude(b, y);
    ir_value *x_borrowed = ir_sub(b, x_high, word_borrow(b, x.low, y.low));
    ir_value *swaps = ir_less(b, word_signed(b, x_borrowed), word_signed(b, y_high));
    wide_pair larger = wide_let_pair(
        e, "larger", pair_of(ir_select(b, swaps, y.low, x.low), ir_max(b, x_high, y_high)));
    wide_pair smaller = wide_let_pair(
        e, "smaller", pair_of(ir_select(b, swaps, x.low, y.low), ir_min(b, x_high, y_high)));
    ir_value *subtracts =
        gll_wide_let(e, "subtracts", word_sign_mask(b, ir_xor(b, x.high, y.high)));

    sum s;
    s.sign = gll_wide_let(e, "sign", ir_and_imm(b, ir_select(b, swaps, y.high, x.high), WORD_SIGN));
    s.exponent = gll_wide_let(e, "exponent", exponent_of(b, larger));
    wide_pair total = add_magnitudes(b, larger, s.exponent, smaller, subtracts);
    s.significand = gll_wide_let(e, "sum", gll_pair_join(b, total));
    recover_from_cancellation(e, s, subtracts);

    ir_value *result = gll_wide_let(e, "magnitude", gll_pair_join(b, round_sum(b, s)));
    saturate(e, result, larger, smaller, subtracts);
    wide_pair magnitude = gll_pair_split(b, result);
    return gll_pair_join(b, pair_of(magnitude.low, ir_or(b, magnitude.high, s.sign)));
}

const wide_routine gll_fp64_add = {
    "gll_fp64_add", WIDE_PAIR, {{"x", WIDE_PAIR}, {"y", WIDE_PAIR}}, build_add};
