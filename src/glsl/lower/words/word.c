/* The longer sequences on single words. */
#include "glsl/lower/words/word.h"

/* The opposite shift by 32 - count, in two steps where that might be an undefined shift by 32. */
ir_value *gll_word_shifted_out(ir_builder *b, ir_op shift, ir_value *x, ir_value *count)
{
    ir_op opposite = shift == IR_shl ? IR_shr : IR_shl;
    if (word_is_zero(x) || word_is_zero(count))
        return ir_uint(b, 0);
    if (ir_is_constant(count) && ir_is_scalar(count->type))
        return ir_op2(b, opposite, x, ir_sub(b, ir_imm(b, count, 32), count));
    return ir_op2(b, opposite, ir_op2(b, opposite, x, ir_uint(b, 1)), ir_xor_imm(b, count, 31));
}

/* Newton's iteration r = r (2 - x r) on x in [1/2, 1), with r in units of 2^-31. It starts from
 * the best line, 48/17 - 32/17 x, whose error is 1/17, and every step rounds down. The last two
 * units make room for the fraction. */
ir_value *gll_word_reciprocal(ir_builder *b, ir_value *x)
{
    ir_value *estimate =
        ir_sub(b, ir_uint(b, 0x69696969), word_mul_high(b, x, ir_uint(b, 0xf0f0f0f1)));
    for (unsigned step = 0; step < 3; step++) {
        ir_value *factor = ir_bit_not(b, word_mul_high(b, x, ir_named("estimate", estimate)));
        estimate = ir_shl_imm(b, word_mul_high(b, estimate, factor), 1);
    }
    return ir_named("reciprocal", ir_sub_imm(b, estimate, 2));
}
