/* Lowers find_lsb: the lowest bit alone converts to a float exactly, and its exponent tells. */
#include "glsl/lower/common/floats.h"

static ir_value *lower_find_lsb(ir_builder *b, ir_value *expr)
{
    word_pair words = gll_pair_from_number(b, expr->src[0]);
    if (!words.high)
        return lower_highest_bit(b, ir_named("lowest", ir_and(b, words.low, ir_neg(b, words.low))));

    /* 64 bits come down to a search in one word. An or adds its position and leaves -1 as it is. */
    ir_value *in_high = ir_named("in_high", ir_equal_imm(b, words.low, 0));
    ir_value *index = ir_op1(b, IR_find_lsb, ir_select(b, in_high, words.high, words.low));
    return ir_or(b, index, ir_select(b, in_high, ir_int(b, 32), ir_int(b, 0)));
}

const lower_pass gll_pass_findlsb = {
    .name = "findlsb",
    .summary = "find_lsb",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_find_lsb, IR_TYPES_INTEGER}),
    .lower = lower_find_lsb,
};

/* Proof.
 * (prove (int find_lsb T) :for integers
 *        :satisfies (ite (= a 0) (= result -1)
 *                        (and (between result 0 (bvsub width 1))
 *                             (= (low-bits a (bvadd result 1)) (power-of-two result)))))
 */
