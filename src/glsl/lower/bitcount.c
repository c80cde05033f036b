/* Lowers bit_count to plain integer arithmetic. Exact for every input. */
#include "glsl/lower.h"

/* Sums ever wider fields; the closing multiply adds the four bytes into the top one. */
static ir_value *lower_bit_count(ir_builder *b, ir_value *expr)
{
    ir_value *word = ir_as_unsigned(b, expr->src[0]);
    ir_value *odd_bits = ir_and_imm(b, ir_shr_imm(b, word, 1), 0x55555555);
    ir_value *pairs = ir_named("pairs", ir_sub(b, word, odd_bits));
    ir_value *low = ir_and_imm(b, pairs, 0x33333333);
    ir_value *high = ir_and_imm(b, ir_shr_imm(b, pairs, 2), 0x33333333);
    ir_value *nibbles = ir_named("nibbles", ir_add(b, low, high));

    /* From here on a sum fits its field, so one mask after the add is enough. */
    ir_value *folded = ir_add(b, nibbles, ir_shr_imm(b, nibbles, 4));
    ir_value *bytes = ir_named("bytes", ir_and_imm(b, folded, 0x0f0f0f0f));
    return ir_as_signed(b, ir_shr_imm(b, ir_mul_imm(b, bytes, 0x01010101), 24));
}

const lower_pass gll_pass_bitcount = {
    .name = "bitcount",
    .summary = "bit_count",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_bit_count, IR_TYPES_INT32}),
    .lower = lower_bit_count,
};
