/* Lowers bit_count to plain integer arithmetic, by summing ever wider fields. */
#include "glsl/lower/words/pair.h"

/* Each nibble of the result counts the ones in that nibble of the word. */
static ir_value *count_in_nibbles(ir_builder *b, ir_value *word)
{
    ir_value *odd_bits = ir_and_imm(b, ir_shr_imm(b, word, 1), 0x55555555);
    ir_value *pairs = ir_named("pairs", ir_sub(b, word, odd_bits));
    ir_value *low = ir_and_imm(b, pairs, 0x33333333);
    ir_value *high = ir_and_imm(b, ir_shr_imm(b, pairs, 2), 0x33333333);
    return ir_named("nibbles", ir_add(b, low, high));
}

static ir_value *count_in_bytes(ir_builder *b, word_pair words)
{
    ir_value *nibbles = count_in_nibbles(b, words.low);

    /* For one word the sum of two nibbles fits a nibble, so one mask after the add is enough. */
    if (!words.high)
        return ir_and_imm(b, ir_add(b, nibbles, ir_shr_imm(b, nibbles, 4)), 0x0f0f0f0f);

    ir_value *both = ir_add(b, nibbles, count_in_nibbles(b, words.high));
    return ir_add(b, ir_and_imm(b, both, 0x0f0f0f0f),
                  ir_and_imm(b, ir_shr_imm(b, both, 4), 0x0f0f0f0f));
}

static ir_value *lower_bit_count(ir_builder *b, ir_value *expr)
{
    ir_value *bytes = ir_named("bytes", count_in_bytes(b, gll_pair_from_number(b, expr->src[0])));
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
 * (prove (int bit_count T) :for (int8_t uint8_t int16_t uint16_t int uint)
 *        :equals (sum-over-bits j (bit a j)))
 * (check :test references :how "64 bits: counting bit by bit, on structured and random operands")
 */
