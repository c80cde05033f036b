/* Shifts, bitwise logic, counts and fields of 64-bit integers. */
#include "glsl/types/int64/int64.h"

/* A count has any integer type. One that does not fit a word is too large for any shift. */
static ir_value *count_word(ir_builder *b, word_pair count)
{
    return word_unsigned(b, count.low);
}

static word_pair shift(ir_builder *b, const wide_operation *operation)
{
    word_pair x = operation->src[0];
    ir_value *count = count_word(b, operation->src[1]);
    if (!x.high)
        return pair_narrow(ir_op2(b, operation->op, x.low, count));

    /* GLSL leaves a count from 64 up undefined, but shaders expect it to wrap as on hardware. */
    count = ir_and_imm(b, count, 63);
    if (operation->op == IR_shl)
        return gll_pair_shl(b, x, count);
    return gll_pair_shr(b, x, count, ir_is_signed(operation->from));
}

static ir_value *count_bits(ir_builder *b, word_pair x)
{
    return ir_add(b, ir_op1(b, IR_bit_count, x.low), ir_op1(b, IR_bit_count, x.high));
}

/* Each word gives -1 if it has no set bit, and setting bit 5 leaves that as it is. As unsigned, -1
 * is above every position, and as signed below. */
static ir_value *find_bit(ir_builder *b, ir_op find, word_pair x)
{
    ir_value *in_low = ir_op1(b, find, x.low);
    ir_value *in_high = ir_or_imm(b, ir_op1(b, find, x.high), 32);
    if (find == IR_find_msb)
        return ir_max(b, in_low, in_high);
    return word_signed(b, ir_min(b, word_unsigned(b, in_low), word_unsigned(b, in_high)));
}

static word_pair reverse(ir_builder *b, word_pair x)
{
    return pair_of(ir_op1(b, IR_bitfield_reverse, x.high), ir_op1(b, IR_bitfield_reverse, x.low));
}

/* Up to the top and back down. */
static word_pair extract(ir_builder *b, word_pair x, ir_value *offset, ir_value *bits,
                         bool is_signed)
{
    ir_value *spare = ir_sub(b, ir_uint(b, 64), bits);
    word_pair at_top = gll_pair_shl(b, x, ir_sub(b, spare, offset));
    return pair_select(b, ir_equal_imm(b, bits, 0), pair_constant(b, 0),
                       gll_pair_shr(b, at_top, spare, is_signed));
}

static word_pair insert(ir_builder *b, word_pair base, word_pair field, ir_value *offset,
                        ir_value *bits)
{
    word_pair ones = extract(b, pair_constant(b, UINT64_MAX), ir_uint(b, 0), bits, false);
    word_pair changes = pair_bitwise(b, IR_bit_xor, base, gll_pair_shl(b, field, offset));
    changes = pair_bitwise(b, IR_bit_and, changes, gll_pair_shl(b, ones, offset));
    return pair_bitwise(b, IR_bit_xor, base, changes);
}

word_pair gll_int64_lower_bits(wide_emitter *e, const wide_operation *operation)
{
    ir_builder *b = e->b;
    const word_pair *src = operation->src;
    word_pair x = src[0];
    bool is_signed = ir_is_signed(operation->from);

    switch (operation->op) {
    case IR_bit_not: return pair_not(b, x);
    case IR_bit_and:
    case IR_bit_or:
    case IR_bit_xor: return pair_bitwise(b, operation->op, x, src[1]);
    case IR_shl:
    case IR_shr: return shift(b, operation);
    case IR_bit_count: return pair_narrow(count_bits(b, x));
    case IR_find_lsb: return pair_narrow(find_bit(b, IR_find_lsb, x));
    case IR_find_msb:
        if (is_signed)
            x = pair_invert_if(b, x, word_sign_mask(b, x.high));
        return pair_narrow(find_bit(b, IR_find_msb, x));
    case IR_bitfield_reverse: return reverse(b, x);
    case IR_bitfield_extract:
        return extract(b, x, count_word(b, src[1]), count_word(b, src[2]), is_signed);
    case IR_bitfield_insert:
        return insert(b, x, src[1], count_word(b, src[2]), count_word(b, src[3]));
    default: gll_wide_refuse(e, operation);
    }
}
