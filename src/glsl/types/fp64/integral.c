/* Rounding to whole numbers. From 1 up, that is adding an increment to the bits and clearing those
 * below the point, since a carry out of the fraction raises the exponent as it should. */
#include "glsl/types/fp64/fp64.h"

/* The bits below the point; none from 2^52 on, nor of an infinity or a NaN. */
static word_pair fraction_mask(ir_builder *b, word_pair x)
{
    ir_value *power = ir_min_imm(b, ir_sub_imm(b, fp64_exponent_field(b, x), FP64_BIAS), 52);
    return gll_pair_shr(b, pair_constant(b, util_low_mask(52)), ir_named("power", power), false);
}

/* A magnitude below 1 becomes 1 if `reaches_one`, and else 0. */
static ir_value *round_with(ir_builder *b, word_pair x, word_pair mask, word_pair increment,
                            ir_value *reaches_one)
{
    word_pair raised = gll_pair_add(b, x, pair_bitwise(b, IR_bit_and, increment, mask));
    word_pair large = pair_bitwise(b, IR_bit_and, raised, pair_not(b, mask));
    word_pair small =
        pair_of(ir_uint(b, 0), ir_or(b, fp64_sign(b, x), word_if(b, reaches_one, FP64_ONE)));
    ir_value *is_small = ir_less_imm(b, fp64_magnitude(b, x), FP64_ONE);
    return gll_pair_join(b, pair_select(b, is_small, small, large));
}

/* Rounds away from zero where the mask `away` is all ones, and else towards it. */
static ir_value *round_directed(ir_builder *b, word_pair x, ir_value *away)
{
    ir_value *any_bits = ir_or(b, x.low, fp64_magnitude(b, x));
    return round_with(b, x, fraction_mask(b, x), pair_of(away, away),
                      ir_nequal_imm(b, ir_and(b, any_bits, away), 0));
}

static ir_value *build_trunc(wide_emitter *e, const word_pair *x)
{
    return round_directed(e->b, *x, ir_uint(e->b, 0));
}

static ir_value *build_floor(wide_emitter *e, const word_pair *x)
{
    return round_directed(e->b, *x, word_sign_mask(e->b, x->high));
}

static ir_value *build_ceil(wide_emitter *e, const word_pair *x)
{
    return round_directed(e->b, *x, ir_bit_not(e->b, word_sign_mask(e->b, x->high)));
}

/* Adds just under a half, or a half if the units bit is set. Below 2 the lowest bit of the exponent
 * field stands in for that one, and is set. */
static ir_value *build_round_even(wide_emitter *e, const word_pair *x)
{
    ir_builder *b = e->b;
    word_pair mask = fraction_mask(b, *x);
    word_pair below_half = pair_shr_imm(b, mask, 1);
    word_pair half = pair_bitwise(b, IR_bit_xor, mask, below_half);
    ir_value *units = pair_any_bits(b, pair_bitwise(b, IR_bit_and, pair_shr_imm(b, *x, 1), half));
    word_pair increment = pair_select(b, ir_nequal_imm(b, units, 0), half, below_half);
    return round_with(b, *x, mask, increment,
                      fp64_exceeds(b, fp64_rank(b, *x), FP64_ONE - FP64_LEADING_BIT));
}

const wide_routine gll_fp64_trunc = {"gll_fp64_trunc", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_trunc};
const wide_routine gll_fp64_floor = {"gll_fp64_floor", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_floor};
const wide_routine gll_fp64_ceil = {"gll_fp64_ceil", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_ceil};
const wide_routine gll_fp64_round_even = {
    "gll_fp64_round_even", WIDE_PAIR, {{"x", WIDE_PAIR}}, build_round_even};
