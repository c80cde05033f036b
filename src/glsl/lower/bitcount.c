/* Lowers bit_count to plain integer arithmetic, by summing ever wider fields. */
#include "glsl/lower/words/pair.h"

static ir_value *count_in_bytes(ir_builder *b, ir_value *word)
{
    ir_value *odd_bits = ir_and_imm(b, ir_shr_imm(b, word, 1), 0x55555555);
    ir_value *pairs = ir_named("pairs", ir_sub(b, word, odd_bits));
    ir_value *low = ir_and_imm(b, pairs, 0x33333333);
    ir_value *high = ir_and_imm(b, ir_shr_imm(b, pairs, 2), 0x33333333);
    ir_value *nibbles = ir_named("nibbles", ir_add(b, low, high));

    /* The sum of two nibbles fits a nibble, so one mask after the add is enough. */
    return ir_and_imm(b, ir_add(b, nibbles, ir_shr_imm(b, nibbles, 4)), 0x0f0f0f0f);
}

static ir_value *lower_bit_count(ir_builder *b, ir_value *expr)
{
    /* 64 bits come down to counting each word. */
    word_pair words = gll_pair_from_number(b, expr->src[0]);
    if (words.high)
        return ir_add(b, ir_op1(b, IR_bit_count, words.low), ir_op1(b, IR_bit_count, words.high));

    ir_value *bytes = ir_named("bytes", count_in_bytes(b, words.low));
    if (ir_bit_width(expr->src[0]->type->base) == 8)
        return ir_as_signed(b, bytes);

    /* The multiply adds the four bytes into the top one. */
    return ir_as_signed(b, ir_shr_imm(b, ir_mul_imm(b, bytes, 0x01010101), 24));
}

const lower_pass gll_pass_bitcount = {
    .name = "bitcount",
    .summary = "bit_count",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_bit_count, IR_TYPES_INTEGER}),
    .lower = lower_bit_count,
};

/* Proof.
 * (prove (int bit_count T) :for integers :equals (sum-over-bits j (bit a j)))
 */
