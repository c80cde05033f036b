/* Rounding a float to a whole number: in float arithmetic, and on its bits for any driver. */
#include "glsl/lower/common/rounding.h"

static unsigned fraction_width(ir_base base)
{
    return (unsigned)lower_format_of(base).exponent_shift + (base == IR_DOUBLE ? 32 : 0);
}

/* ---- In floats. From 2^23 on every float is an integer, so adding that much rounds a smaller
 * one. For a half it is 2^10, and for a double 2^52. ---- */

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
    ir_value *threshold = ir_imm(b, x, (int64_t)1 << fraction_width(x->type->base));
    ir_value *magnitude = ir_named("magnitude", ir_abs(b, x));
    ir_value *rounded =
        ir_precise("rounded", ir_sub(b, ir_add(b, magnitude, threshold), threshold));
    if (truncates)
        rounded = at_most(b, rounded, magnitude);
    return ir_select(b, ir_less(b, magnitude, threshold), lower_copy_sign(b, rounded, x), x);
}

ir_value *gll_lower_rounding(ir_builder *b, ir_value *expr)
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

/* ---- On the bits, in one word or in two ---- */

/* As many words as `like` has. */
static word_pair constant_like(ir_builder *b, word_pair like, uint64_t bits)
{
    return like.high ? pair_constant(b, bits) : pair_narrow(ir_uint(b, (uint32_t)bits));
}

/* Whether floor or ceil moves this number away from zero. */
static ir_value *rounds_away(ir_builder *b, ir_op op, ir_base base, word_pair x)
{
    if (op == IR_trunc)
        return ir_bool(b, false);
    ir_value *top = base == IR_FLOAT16 ? ir_shl_imm(b, x.low, 16) : pair_top(x);
    return ir_op2(b, op == IR_floor ? IR_less : IR_gequal, ir_as_signed(b, top), ir_int(b, 0));
}

/* Just under a half, and one more if the unit's bit, which is the first above `mask`, is set. */
static word_pair half_to_even(ir_builder *b, word_pair x, word_pair mask)
{
    word_pair unit = gll_pair_add_by_compare(b, mask, constant_like(b, x, 1));
    ir_value *unit_bit = pair_any_bits(b, pair_bitwise(b, IR_bit_and, x, unit));
    word_pair odd = pair_from_word(b, word_sticky(b, unit_bit));
    word_pair half = gll_pair_add_by_compare(b, pair_shr_imm(b, mask, 1), odd);
    return pair_of(ir_and(b, half.low, mask.low), half.high);
}

/* For a magnitude of at least one: adds to the bits below the point, then clears them. A carry out
 * of the fraction raises the exponent, as it should. */
static word_pair round_large(ir_builder *b, ir_op op, ir_base base, word_pair x, ir_value *exponent)
{
    unsigned width = fraction_width(base);
    word_pair fraction = constant_like(b, x, util_low_mask(width));
    word_pair mask = gll_pair_shr(b, fraction, ir_min_imm(b, exponent, width), false);
    if (op == IR_round_even) {
        x = gll_pair_add_by_compare(b, x, half_to_even(b, x, mask));
    } else if (op != IR_trunc) {
        word_pair step = pair_select(b, rounds_away(b, op, base, x), mask, constant_like(b, x, 0));
        x = gll_pair_add_by_compare(b, x, step);
    }
    return pair_bitwise(b, IR_bit_and, x, pair_not(b, mask));
}

/* A magnitude below one becomes zero or one. */
static word_pair round_small(ir_builder *b, ir_op op, ir_base base, word_pair x,
                             ir_value *magnitude)
{
    lower_format format = lower_format_of(base);
    ir_value *sticky = pair_sticky_word(b, pair_with_top(x, magnitude));
    ir_value *is_one =
        op == IR_round_even
            ? ir_less(b, ir_uint(b, lower_power_word(format, -1)), sticky)
            : ir_logic_and(b, rounds_away(b, op, base, x), ir_nequal_imm(b, sticky, 0));
    ir_value *top = word_if(b, is_one, lower_power_word(format, 0));
    return lower_bits_from_top(b, base, ir_or(b, top, ir_and_imm(b, pair_top(x), format.sign_bit)));
}

word_pair gll_float_round_bits(ir_builder *b, ir_op op, ir_base base, word_pair x)
{
    lower_format format = lower_format_of(base);
    ir_value *magnitude = ir_named("magnitude", ir_and_imm(b, pair_top(x), format.sign_bit - 1));
    ir_value *field = ir_as_signed(b, ir_shr_imm(b, magnitude, format.exponent_shift));
    ir_value *exponent = ir_named("exponent", ir_sub_imm(b, field, format.bias));
    return pair_select(b, ir_less_imm(b, exponent, 0), round_small(b, op, base, x, magnitude),
                       round_large(b, op, base, x, exponent));
}

ir_value *gll_lower_rounding_portably(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    ir_base base = x->type->base;
    word_pair bits = gll_pair_from_number(b, x);
    if (expr->op != IR_fract)
        return gll_pair_to_number(b, gll_float_round_bits(b, expr->op, base, bits), base);

    /* Only where the floor is +0 could a flush change the difference, which is then x. */
    word_pair floor = gll_float_round_bits(b, IR_floor, base, bits);
    ir_value *difference = ir_precise("fraction", ir_sub(b, x, gll_pair_to_number(b, floor, base)));
    ir_value *is_own_fraction = ir_equal_imm(b, pair_top(floor), 0);
    word_pair fraction = pair_select(b, is_own_fraction, bits, gll_pair_from_number(b, difference));
    return gll_pair_to_number(b, fraction, base);
}
