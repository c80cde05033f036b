/* Lowers bitfield_reverse to shifts and masks. */
#include "glsl/lower/words/pair.h"

static ir_value *rotate_left(ir_builder *b, ir_value *x, unsigned count)
{
    unsigned width = ir_bit_width(x->type->base);
    return ir_named("rotated", ir_or(b, ir_shl_imm(b, x, count), ir_shr_imm(b, x, width - count)));
}

/* Exchanges the bits in `mask` with those `distance` above them. A multiply could stand for the
 * last shift and the or, but it is slower than the two on every target. */
static ir_value *delta_swap(ir_builder *b, ir_value *x, unsigned distance, uint32_t mask)
{
    ir_value *delta =
        ir_named("delta", ir_and_imm(b, ir_xor(b, x, ir_shr_imm(b, x, distance)), mask));
    return ir_named("swapped", ir_xor(b, x, ir_or(b, delta, ir_shl_imm(b, delta, distance))));
}

/* Knuth, The Art of Computer Programming, 7.1.3. */
static ir_value *reverse_word(ir_builder *b, ir_value *word)
{
    word = delta_swap(b, rotate_left(b, word, 15), 10, 0x003f801f);
    word = delta_swap(b, word, 4, 0x0e038421);
    return delta_swap(b, word, 2, 0x22488842);
}

/* Swaps the halves, then the halves of each half, and so on. */
static ir_value *reverse_narrow(ir_builder *b, ir_value *x)
{
    unsigned width = ir_bit_width(x->type->base);
    x = rotate_left(b, x, width / 2);
    for (unsigned half = width / 4; half > 0; half /= 2) {
        uint32_t low_halves = UINT32_MAX / ((1u << half) + 1);
        ir_value *down = ir_and_imm(b, ir_shr_imm(b, x, half), low_halves);
        ir_value *up = ir_shl_imm(b, ir_and_imm(b, x, low_halves), half);
        x = ir_named("swapped", ir_or(b, down, up));
    }
    return x;
}

static ir_value *lower_reverse(ir_builder *b, ir_value *expr)
{
    ir_base base = expr->type->base;
    if (ir_bit_width(base) < 32)
        return ir_bitcast(b, reverse_narrow(b, ir_as_unsigned(b, expr->src[0])), base);

    word_pair words = gll_pair_from_number(b, expr->src[0]);
    if (!words.high)
        return ir_bitcast(b, reverse_word(b, words.low), base);

    /* 64 bits come down to reversing each word. */
    word_pair reversed = pair_of(ir_op1(b, IR_bitfield_reverse, words.high),
                                 ir_op1(b, IR_bitfield_reverse, words.low));
    return gll_pair_to_number(b, reversed, base);
}

const lower_pass gll_pass_bitreverse = {
    .name = "bitreverse",
    .summary = "bitfield_reverse",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_bitfield_reverse, IR_TYPES_INTEGER}),
    .lower = lower_reverse,
};

/* Proof.
 * (prove (T bitfield_reverse T) :for integers :with (i)
 *        :given (between i 0 (bvsub width 1))
 *        :satisfies (= (bit result i) (bit a (bvsub (bvsub width 1) i))))
 */
