/* Lowers floor, ceil, trunc, round_even and fract on doubles. From 2^52 on every double is an
 * integer, so adding that much rounds a smaller one. */
#include "glsl/lower/common/floats.h"

static ir_value *copy_sign(ir_builder *b, ir_value *magnitude, ir_value *x)
{
    word_pair words = gll_pair_from_number(b, magnitude);
    ir_value *sign =
        ir_and_imm(b, gll_pair_from_number(b, x).high, lower_format_of(IR_DOUBLE).sign_bit);
    return gll_pair_to_number(b, pair_of(words.low, ir_or(b, words.high, sign)), IR_DOUBLE);
}

/* `integer`, or the one below if it exceeds x. */
static ir_value *at_most(ir_builder *b, ir_value *integer, ir_value *x)
{
    ir_value *below = ir_sub_imm(b, integer, 1);
    return ir_precise("floor", ir_select(b, ir_less(b, x, integer), below, integer));
}

/* `integer`, or the one above if x exceeds it. The step from -1 must give -0, as -1 + 1 does not.
 */
static ir_value *at_least(ir_builder *b, ir_value *integer, ir_value *x)
{
    ir_value *above = ir_neg(b, ir_sub(b, ir_imm(b, x, -1), integer));
    return ir_precise("ceiling", ir_select(b, ir_less(b, integer, x), above, integer));
}

static ir_value *round_magnitude(ir_builder *b, ir_value *x, bool truncates)
{
    ir_value *threshold = ir_real(b, IR_DOUBLE, 0x1p52);
    ir_value *magnitude = ir_named("magnitude", ir_abs(b, x));
    ir_value *rounded =
        ir_precise("rounded", ir_sub(b, ir_add(b, magnitude, threshold), threshold));
    if (truncates)
        rounded = at_most(b, rounded, magnitude);
    return ir_select(b, ir_less(b, magnitude, threshold), copy_sign(b, rounded, x), x);
}

static ir_value *lower_rounding(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    ir_value *integer = round_magnitude(b, x, expr->op == IR_trunc);
    switch (expr->op) {
    case IR_floor: return at_most(b, integer, x);
    case IR_ceil: return at_least(b, integer, x);
    case IR_fract: return ir_precise("fraction", ir_sub(b, x, at_most(b, integer, x)));
    default: return integer;
    }
}

/* ---- In integers ---- */

/* Whether floor or ceil moves this number away from zero. */
static ir_value *rounds_away(ir_builder *b, ir_op op, word_pair x)
{
    if (op == IR_trunc)
        return ir_bool(b, false);
    return ir_op2(b, op == IR_floor ? IR_less : IR_gequal, ir_as_signed(b, x.high), ir_int(b, 0));
}

/* Just under a half, and one more if the unit's bit, which is the first above `mask`, is set. */
static word_pair half_to_even(ir_builder *b, word_pair x, word_pair mask)
{
    ir_value *zero = ir_uint(b, 0);
    word_pair unit = gll_pair_add_by_compare(b, mask, pair_of(ir_uint(b, 1), zero));
    ir_value *unit_bit = ir_or(b, ir_and(b, x.low, unit.low), ir_and(b, x.high, unit.high));
    word_pair odd = pair_of(ir_min_imm(b, unit_bit, 1), zero);
    word_pair half = gll_pair_add_by_compare(b, pair_shr_imm(b, mask, 1), odd);
    return pair_of(ir_and(b, half.low, mask.low), half.high);
}

/* For a magnitude of at least one: adds to the bits below the point, then clears them. A carry out
 * of the fraction raises the exponent, as it should. */
static word_pair round_large(ir_builder *b, ir_op op, word_pair x, ir_value *exponent)
{
    word_pair fraction =
        pair_of(ir_uint(b, UINT32_MAX), ir_uint(b, lower_format_of(IR_DOUBLE).fraction_mask));
    word_pair mask = gll_pair_shr(b, fraction, ir_min_imm(b, exponent, 52), false);
    word_pair nothing = pair_of(ir_uint(b, 0), ir_uint(b, 0));
    if (op == IR_round_even)
        x = gll_pair_add_by_compare(b, x, half_to_even(b, x, mask));
    else if (op != IR_trunc)
        x = gll_pair_add_by_compare(b, x, pair_select(b, rounds_away(b, op, x), mask, nothing));
    return pair_of(ir_and(b, x.low, ir_bit_not(b, mask.low)),
                   ir_and(b, x.high, ir_bit_not(b, mask.high)));
}

/* A magnitude below one becomes zero or one. */
static word_pair round_small(ir_builder *b, ir_op op, word_pair x, ir_value *magnitude)
{
    lower_format format = lower_format_of(IR_DOUBLE);
    ir_value *sticky = pair_sticky_word(b, pair_of(x.low, magnitude));
    ir_value *is_one = op == IR_round_even
                           ? ir_less(b, ir_uint(b, lower_power_word(format, -1)), sticky)
                           : ir_logic_and(b, rounds_away(b, op, x), ir_nequal_imm(b, sticky, 0));
    ir_value *high = ir_select(b, is_one, ir_uint(b, lower_power_word(format, 0)), ir_uint(b, 0));
    return pair_of(ir_uint(b, 0), ir_or(b, high, ir_and_imm(b, x.high, format.sign_bit)));
}

static word_pair round_words(ir_builder *b, ir_op op, word_pair x)
{
    lower_format format = lower_format_of(IR_DOUBLE);
    ir_value *magnitude = ir_named("magnitude", ir_and_imm(b, x.high, format.sign_bit - 1));
    ir_value *field = ir_as_signed(b, ir_shr_imm(b, magnitude, format.exponent_shift));
    ir_value *exponent = ir_named("exponent", ir_sub_imm(b, field, format.bias));
    return pair_select(b, ir_less_imm(b, exponent, 0), round_small(b, op, x, magnitude),
                       round_large(b, op, x, exponent));
}

static ir_value *lower_rounding_portably(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    word_pair bits = gll_pair_from_number(b, x);
    if (expr->op != IR_fract)
        return gll_pair_to_number(b, round_words(b, expr->op, bits), IR_DOUBLE);

    /* Only where the floor is +0 could a flush change the difference, which is then x. */
    word_pair floor = round_words(b, IR_floor, bits);
    ir_value *difference =
        ir_precise("fraction", ir_sub(b, x, gll_pair_to_number(b, floor, IR_DOUBLE)));
    word_pair fraction =
        pair_select(b, ir_equal_imm(b, floor.high, 0), bits, gll_pair_from_number(b, difference));
    return gll_pair_to_number(b, fraction, IR_DOUBLE);
}

const lower_pass gll_pass_dround = {
    .name = "dround",
    .summary = "floor, ceil, trunc, round_even and fract on double",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_floor, IR_TYPES_DOUBLE}, {IR_ceil, IR_TYPES_DOUBLE},
                         {IR_trunc, IR_TYPES_DOUBLE}, {IR_round_even, IR_TYPES_DOUBLE},
                         {IR_fract, IR_TYPES_DOUBLE}),
    .lower = lower_rounding,
    .portable = lower_rounding_portably,
};

/* Proof.
 * (prove (T round_even T) :for double :by cvc5 :slow double
 *        :equals (fp.roundToIntegral RNE a))
 * (prove (T trunc T) :for double :by cvc5 :slow double
 *        :equals (fp.roundToIntegral RTZ a))
 * (prove (T floor T) :for double :by cvc5 :slow double
 *        :equals (fp.roundToIntegral RTN a))
 * (prove (T ceil T) :for double :by cvc5 :slow double
 *        :equals (fp.roundToIntegral RTP a))
 * ; No solver finishes comparing two subtractions whose operands it must first find equal.
 * (prove (T fract T) :for double :by cvc5 :slow double :only plain :naming (floor)
 *        :satisfies (and (= floor (fp.roundToIntegral RTN a)) (= result (fp.sub RNE a floor))))
 * (check :test references :how "libm, for the portable fract")
 */
