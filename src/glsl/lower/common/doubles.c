/* Rounding a double to a whole number, and its sign, in integer arithmetic. */
#include "glsl/lower/common/doubles.h"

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
    word_pair unit = gll_pair_add_by_compare(b, mask, pair_constant(b, 1));
    ir_value *unit_bit = pair_any_bits(b, pair_bitwise(b, IR_bit_and, x, unit));
    word_pair odd = pair_from_word(b, word_sticky(b, unit_bit));
    word_pair half = gll_pair_add_by_compare(b, pair_shr_imm(b, mask, 1), odd);
    return pair_of(ir_and(b, half.low, mask.low), half.high);
}

/* For a magnitude of at least one: adds to the bits below the point, then clears them. A carry out
 * of the fraction raises the exponent, as it should. */
static word_pair round_large(ir_builder *b, ir_op op, word_pair x, ir_value *exponent)
{
    word_pair fraction = pair_constant(b, util_low_mask(52));
    word_pair mask = gll_pair_shr(b, fraction, ir_min_imm(b, exponent, 52), false);
    word_pair nothing = pair_constant(b, 0);
    if (op == IR_round_even)
        x = gll_pair_add_by_compare(b, x, half_to_even(b, x, mask));
    else if (op != IR_trunc)
        x = gll_pair_add_by_compare(b, x, pair_select(b, rounds_away(b, op, x), mask, nothing));
    return pair_bitwise(b, IR_bit_and, x, pair_not(b, mask));
}

/* A magnitude below one becomes zero or one. */
static word_pair round_small(ir_builder *b, ir_op op, word_pair x, ir_value *magnitude)
{
    lower_format format = lower_format_of(IR_DOUBLE);
    ir_value *sticky = pair_sticky_word(b, pair_of(x.low, magnitude));
    ir_value *is_one = op == IR_round_even
                           ? ir_less(b, ir_uint(b, lower_power_word(format, -1)), sticky)
                           : ir_logic_and(b, rounds_away(b, op, x), ir_nequal_imm(b, sticky, 0));
    ir_value *high = word_if(b, is_one, lower_power_word(format, 0));
    return pair_of(ir_uint(b, 0), ir_or(b, high, ir_and_imm(b, x.high, format.sign_bit)));
}

word_pair gll_double_round(ir_builder *b, ir_op op, word_pair x)
{
    lower_format format = lower_format_of(IR_DOUBLE);
    ir_value *magnitude = ir_named("magnitude", ir_and_imm(b, x.high, format.sign_bit - 1));
    ir_value *field = ir_as_signed(b, ir_shr_imm(b, magnitude, format.exponent_shift));
    ir_value *exponent = ir_named("exponent", ir_sub_imm(b, field, format.bias));
    return pair_select(b, ir_less_imm(b, exponent, 0), round_small(b, op, x, magnitude),
                       round_large(b, op, x, exponent));
}

word_pair gll_double_sign(ir_builder *b, word_pair x)
{
    lower_format format = lower_format_of(IR_DOUBLE);
    word_pair magnitude = pair_of(x.low, ir_and_imm(b, x.high, format.sign_bit - 1));

    /* Zero wraps round to the top, so one compare excludes it and NaN. */
    ir_value *previous = ir_sub_imm(b, pair_sticky_word(b, magnitude), 1);
    ir_value *has_sign = ir_less_imm(b, previous, format.exponent_mask);
    ir_value *unit =
        ir_or_imm(b, ir_and_imm(b, x.high, format.sign_bit), lower_power_word(format, 0));
    return pair_of(ir_uint(b, 0), ir_select(b, has_sign, unit, ir_uint(b, 0)));
}
