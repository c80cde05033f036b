/* Conversions between 64-bit integers and floats. They use integers only, since drivers flush,
 * reassociate, and round large uints twice. */
#include "glsl/types/wide.h"

static ir_value *negative_mask(ir_builder *b, ir_value *top_word, bool is_signed)
{
    return is_signed ? ir_named("negative", word_sign_mask(b, top_word)) : ir_uint(b, 0);
}

/* Gives the magnitude with its leading bit at the top, and in `*head` the sign and the exponent
 * field, which starts at bit `position` of a word. The field is one too low: the leading bit adds
 * one to it, and so does a carry out of the rounding. */
static word_pair normalize(ir_builder *b, word_pair x, bool is_signed, unsigned position,
                           ir_value **head)
{
    ir_value *negative = negative_mask(b, x.high, is_signed), *shift;
    word_pair normal = limbs_top(
        gll_limbs_normalize(b, limbs_of_pair(gll_pair_negate_if(b, x, negative)), &shift));
    uint32_t bias = (1u << (30 - position)) - 1;
    ir_value *field = ir_shl_imm(b, ir_sub(b, ir_uint(b, bias + 62), shift), position);
    *head = ir_or(b, ir_and(b, field, word_sign_mask(b, normal.high)),
                  ir_and_imm(b, negative, WORD_SIGN));
    return normal;
}

word_pair gll_wide_int64_to_double(ir_builder *b, word_pair x, bool is_signed)
{
    ir_value *head;
    word_pair normal = normalize(b, x, is_signed, 20, &head);
    word_pair rounded =
        gll_pair_round(b, pair_shr_imm(b, normal, 11), ir_shl_imm(b, normal.low, 21));
    return pair_of(rounded.low, ir_add(b, rounded.high, head));
}

ir_value *gll_wide_int64_to_float(ir_builder *b, word_pair x, bool is_signed)
{
    ir_value *head;
    word_pair normal = normalize(b, x, is_signed, 23, &head);
    ir_value *fraction = ir_or(b, ir_shl_imm(b, normal.high, 24), word_sticky(b, normal.low));
    word_pair rounded =
        gll_pair_round(b, pair_from_word(b, ir_shr_imm(b, normal.high, 8)), fraction);
    return ir_bitcast(b, ir_add(b, rounded.low, head), IR_FLOAT);
}

/* `fraction` is the float's, just below bit 63, and `shift` is 63 less its true exponent. */
static word_pair truncate_to_int64(ir_builder *b, word_pair fraction, ir_value *shift,
                                   ir_value *negative)
{
    word_pair significand = pair_of(fraction.low, ir_or_imm(b, fraction.high, WORD_SIGN));
    word_pair magnitude =
        pair_select(b, ir_less_imm(b, ir_named("shift", shift), 64),
                    gll_pair_shr(b, significand, shift, false), pair_constant(b, 0));
    return gll_pair_negate_if(b, magnitude, negative);
}

word_pair gll_wide_double_to_int64(ir_builder *b, word_pair x, bool is_signed)
{
    ir_value *exponent = ir_and_imm(b, ir_shr_imm(b, x.high, 20), 0x7ff);
    return truncate_to_int64(b, pair_shl_imm(b, x, 11), ir_sub(b, ir_uint(b, 1023 + 63), exponent),
                             negative_mask(b, x.high, is_signed));
}

word_pair gll_wide_float_to_int64(ir_builder *b, ir_value *x, bool is_signed)
{
    ir_value *bits = ir_bitcast(b, x, IR_UINT);
    ir_value *exponent = ir_and_imm(b, ir_shr_imm(b, bits, 23), 0xff);
    return truncate_to_int64(b, pair_of(ir_uint(b, 0), ir_shl_imm(b, bits, 8)),
                             ir_sub(b, ir_uint(b, 127 + 63), exponent),
                             negative_mask(b, bits, is_signed));
}
