/* Taking numbers apart into words, and arithmetic on pairs of those. */
#include "glsl/lower/words/pair.h"

word_pair gll_pair_split(ir_builder *b, ir_value *words)
{
    if (ir_is_op(words, IR_vector))
        return pair_of(words->src[0], words->src[1]);
    return pair_of(ir_component(b, words, 0), ir_component(b, words, 1));
}

static bool is_component(const ir_value *word, unsigned index)
{
    return word->kind == IR_SWIZZLE && ir_swizzle_component(word, 0) == index;
}

ir_value *gll_pair_join(ir_builder *b, word_pair x)
{
    const ir_type *uvec2 = ir_vector_type(IR_UINT, 2);
    if (pair_is_constant(x))
        return gll_ir_constant(b, uvec2, (uint64_t[]){x.low->bits[0], x.high->bits[0]});
    if (is_component(x.low, 0) && is_component(x.high, 1) && x.low->src[0] == x.high->src[0] &&
        x.low->src[0]->type == uvec2)
        return x.low->src[0];
    return ir_vector(b, 2, (ir_value *[]){x.low, x.high});
}

word_pair gll_pair_from_number(ir_builder *b, ir_value *number)
{
    if (ir_bit_width(number->type->base) < 64)
        return pair_narrow(ir_convert(b, ir_as_unsigned(b, number), IR_UINT));

    bool is_double = number->type->base == IR_DOUBLE;
    ir_value *whole = is_double ? number : ir_as_unsigned(b, number);
    ir_op unpack = is_double ? IR_unpack_double_2x32 : IR_unpack_uint_2x32;
    unsigned rows = number->type->rows;
    ir_value *low[4], *high[4];
    for (unsigned i = 0; i < rows; i++) {
        ir_value *words = ir_named("words", ir_op1(b, unpack, ir_component(b, whole, i)));
        low[i] = ir_component(b, words, 0);
        high[i] = ir_component(b, words, 1);
    }
    return pair_of(ir_vector(b, rows, low), ir_vector(b, rows, high));
}

ir_value *gll_pair_to_number(ir_builder *b, word_pair x, ir_base base)
{
    unsigned width = ir_bit_width(base);
    if (width < 64)
        return ir_bitcast(b, ir_convert(b, x.low, ir_integer_base(width, false)), base);

    ir_op pack = base == IR_DOUBLE ? IR_pack_double_2x32 : IR_pack_uint_2x32;
    unsigned rows = UTIL_MAX(x.low->type->rows, x.high->type->rows);
    ir_value *numbers[4];
    for (unsigned i = 0; i < rows; i++) {
        word_pair component = pair_of(ir_component(b, x.low, i), ir_component(b, x.high, i));
        numbers[i] = ir_op1(b, pack, gll_pair_join(b, component));
    }
    return ir_convert(b, ir_vector(b, rows, numbers), base);
}

word_pair gll_pair_add(ir_builder *b, word_pair x, word_pair y)
{
    return pair_of(ir_add(b, x.low, y.low),
                   ir_add(b, ir_add(b, x.high, y.high), word_carry(b, x.low, y.low)));
}

word_pair gll_pair_add_by_compare(ir_builder *b, word_pair x, word_pair y)
{
    ir_value *low = ir_add(b, x.low, y.low);
    if (!x.high)
        return pair_narrow(low);
    ir_value *carry = lower_bool_to_integer(b, ir_less(b, low, x.low), IR_UINT);
    return pair_of(low, ir_add(b, ir_add(b, x.high, y.high), carry));
}

word_pair gll_pair_sub(ir_builder *b, word_pair x, word_pair y)
{
    return pair_of(ir_sub(b, x.low, y.low),
                   ir_sub(b, ir_sub(b, x.high, y.high), word_borrow(b, x.low, y.low)));
}

word_pair gll_pair_negate_if(ir_builder *b, word_pair x, ir_value *mask)
{
    return gll_pair_sub(b, pair_invert_if(b, x, mask), pair_of(mask, mask));
}

word_pair gll_pair_product(ir_builder *b, ir_value *x, ir_value *y)
{
    return pair_of(word_unsigned(b, ir_mul(b, x, y)), word_unsigned(b, word_mul_high(b, x, y)));
}

static bool fits_int(word_pair x)
{
    if (!pair_is_constant(x))
        return x.sign_extended;
    return (int64_t)pair_constant_bits(x) == util_sign_extend(x.low->bits[0], 32);
}

word_pair gll_pair_mul(ir_builder *b, word_pair x, word_pair y)
{
    if (pair_is_constant(y) && util_is_power_of_two(pair_constant_bits(y)))
        return pair_shl_imm(b, x, (unsigned)util_lowest_bit(pair_constant_bits(y)));
    if (pair_is_constant(x) && !pair_is_constant(y))
        return gll_pair_mul(b, y, x);
    if (fits_int(x) && fits_int(y))
        return gll_pair_product(b, word_signed(b, x.low), word_signed(b, y.low));

    word_pair product = gll_pair_product(b, x.low, y.low);
    ir_value *crossed = ir_add(b, ir_mul(b, x.low, y.high), ir_mul(b, x.high, y.low));
    return pair_of(product.low, ir_add(b, product.high, crossed));
}

ir_value *gll_pair_less(ir_builder *b, word_pair x, word_pair y, bool is_signed)
{
    ir_base base = is_signed ? IR_INT : IR_UINT;
    ir_value *by_high = ir_less(b, word_convert(b, x.high, base), word_convert(b, y.high, base));
    if (word_is_zero(y.low))
        return by_high;
    return ir_select(b, ir_equal(b, x.high, y.high), ir_less(b, x.low, y.low), by_high);
}

ir_value *gll_pair_equal(ir_builder *b, word_pair x, word_pair y)
{
    if (word_is_zero(y.low) && word_is_zero(y.high))
        return ir_equal_imm(b, pair_any_bits(b, x), 0);
    return ir_logic_and(b, ir_equal(b, x.low, y.low), ir_equal(b, x.high, y.high));
}

static ir_value *is_short_count(ir_builder *b, ir_value *count)
{
    return ir_less_imm(b, word_signed(b, count), 32);
}

word_pair gll_pair_shl_short(ir_builder *b, word_pair x, ir_value *count)
{
    ir_value *carried = gll_word_shifted_out(b, IR_shl, x.low, count);
    return pair_of(word_shift(b, IR_shl, x.low, count),
                   ir_or(b, word_shift(b, IR_shl, x.high, count), carried));
}

word_pair gll_pair_shl(ir_builder *b, word_pair x, ir_value *count)
{
    if (!x.high)
        return pair_narrow(ir_shl(b, x.low, count));
    word_pair near = gll_pair_shl_short(b, x, ir_and_imm(b, count, 31));
    return pair_select(b, is_short_count(b, count), near, pair_of(ir_uint(b, 0), near.low));
}

static ir_value *shift_top_right(ir_builder *b, ir_value *top, ir_value *count, bool is_signed)
{
    return is_signed ? word_shr_signed(b, top, count) : word_shift(b, IR_shr, top, count);
}

word_pair gll_pair_shr(ir_builder *b, word_pair x, ir_value *count, bool is_signed)
{
    if (!x.high)
        return pair_narrow(shift_top_right(b, x.low, count, is_signed));
    ir_value *bits = ir_and_imm(b, count, 31);
    ir_value *carried = gll_word_shifted_out(b, IR_shr, x.high, bits);
    ir_value *low = ir_or(b, word_shift(b, IR_shr, x.low, bits), carried);
    ir_value *high = shift_top_right(b, x.high, bits, is_signed);
    ir_value *fill = is_signed ? word_sign_mask(b, x.high) : ir_uint(b, 0);
    return pair_select(b, is_short_count(b, count), pair_of(low, high), pair_of(high, fill));
}

/* The lowest bit of x lifts an exact half above half only if x is odd. */
word_pair gll_pair_round(ir_builder *b, word_pair x, ir_value *fraction)
{
    ir_value *biased = ir_or(b, fraction, ir_and_imm(b, x.low, 1));
    ir_value *round_up = ir_named("round_up", word_carry(b, biased, ir_uint(b, WORD_SIGN - 1)));
    return gll_pair_add(b, x, pair_from_word(b, round_up));
}
