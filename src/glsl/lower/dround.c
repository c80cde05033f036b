/* Lowers floor, ceil, trunc, round_even and fract on doubles. From 2^52 on every double is an
 * integer, so adding that much rounds a smaller one. */
#include "glsl/lower/common/doubles.h"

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

/* `integer`, or the one above if x exceeds it. From -1 that is -0, which -1 + 1 would not give. */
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

static ir_value *lower_rounding_portably(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    word_pair bits = gll_pair_from_number(b, x);
    if (expr->op != IR_fract)
        return gll_pair_to_number(b, gll_double_round(b, expr->op, bits), IR_DOUBLE);

    /* Only where the floor is +0 could a flush change the difference, which is then x. */
    word_pair floor = gll_double_round(b, IR_floor, bits);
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
 * (prove (T round_even T) :for double :by cvc5 :equals (fp.roundToIntegral RNE a))
 * (prove (T trunc T) :for double :by cvc5 :equals (fp.roundToIntegral RTZ a))
 * (prove (T floor T) :for double :by cvc5 :equals (fp.roundToIntegral RTN a))
 * (prove (T ceil T) :for double :by cvc5 :equals (fp.roundToIntegral RTP a))
 * (prove (T fract T) :for double :by cvc5 :tested-under (fp64)
 *        :step (fp.sub RNE a (fp.roundToIntegral RTN a)) :equals step)
 */
