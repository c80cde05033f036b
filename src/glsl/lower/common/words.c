/* Taking numbers apart into 32-bit words, and arithmetic on pairs of words. */
#include "glsl/lower/common/words.h"

lower_words gll_words_split(ir_builder *b, ir_value *number)
{
    if (ir_bit_width(number->type->base) < 64)
        return (lower_words){.high = ir_convert(b, ir_as_unsigned(b, number), IR_UINT)};

    bool is_double = number->type->base == IR_DOUBLE;
    ir_value *whole = is_double ? number : ir_as_unsigned(b, number);
    ir_op unpack = is_double ? IR_unpack_double_2x32 : IR_unpack_uint_2x32;
    unsigned rows = number->type->rows;
    ir_value *low[4], *high[4];
    for (unsigned i = 0; i < rows; i++) {
        ir_value *pair = ir_named("words", ir_op1(b, unpack, ir_component(b, whole, i)));
        low[i] = ir_component(b, pair, 0);
        high[i] = ir_component(b, pair, 1);
    }
    return (lower_words){ir_vector(b, rows, low), ir_vector(b, rows, high)};
}

ir_value *gll_words_join(ir_builder *b, ir_base base, lower_words words)
{
    unsigned width = ir_bit_width(base);
    if (width < 64)
        return ir_bitcast(b, ir_convert(b, words.high, ir_integer_base(width, false)), base);

    ir_value *low = words.low ? words.low : ir_uint(b, 0);
    ir_op pack = base == IR_DOUBLE ? IR_pack_double_2x32 : IR_pack_uint_2x32;
    unsigned rows = UTIL_MAX(low->type->rows, words.high->type->rows);
    ir_value *numbers[4];
    for (unsigned i = 0; i < rows; i++) {
        ir_value *pair[] = {ir_component(b, low, i), ir_component(b, words.high, i)};
        numbers[i] = ir_op1(b, pack, ir_vector(b, 2, pair));
    }
    return ir_convert(b, ir_vector(b, rows, numbers), base);
}

/* Shifts a pair in either direction: bits leave the word `from` and enter `to`, which is the high
 * word of the result. They cross in two steps, since a shift by 32 is undefined. */
static lower_words shift_pair(ir_builder *b, ir_op forwards, ir_value *from, ir_value *to,
                              ir_value *count)
{
    ir_op backwards = forwards == IR_shl ? IR_shr : IR_shl;
    ir_value *step = ir_and_imm(b, count, 31);
    ir_value *crossing =
        ir_op2(b, backwards, ir_op2(b, backwards, from, ir_int(b, 1)), ir_xor_imm(b, step, 31));
    ir_value *shifted_from = ir_op2(b, forwards, from, step);
    ir_value *shifted_to = ir_or(b, ir_op2(b, forwards, to, step), crossing);
    return gll_words_select(b, ir_less_imm(b, count, 32), (lower_words){shifted_from, shifted_to},
                            (lower_words){ir_uint(b, 0), shifted_from});
}

lower_words gll_words_shift_left(ir_builder *b, lower_words x, ir_value *count)
{
    if (!x.low)
        return (lower_words){.high = ir_shl(b, x.high, count)};
    return shift_pair(b, IR_shl, x.low, x.high, count);
}

lower_words gll_words_shift_right(ir_builder *b, lower_words x, ir_value *count)
{
    if (!x.low)
        return (lower_words){.high = ir_shr(b, x.high, count)};
    lower_words swapped = shift_pair(b, IR_shr, x.high, x.low, count);
    return (lower_words){swapped.high, swapped.low};
}

lower_words gll_words_add(ir_builder *b, lower_words x, lower_words y)
{
    ir_value *high = ir_add(b, x.high, y.high);
    if (!x.low)
        return (lower_words){.high = high};
    ir_value *low = ir_add(b, x.low, y.low);
    ir_value *carry = lower_bool_to_integer(b, ir_less(b, low, x.low), IR_UINT);
    return (lower_words){low, ir_add(b, high, carry)};
}

lower_words gll_words_select(ir_builder *b, ir_value *condition, lower_words x, lower_words y)
{
    ir_value *low = x.low ? ir_select(b, condition, x.low, y.low) : NULL;
    return (lower_words){low, ir_select(b, condition, x.high, y.high)};
}
