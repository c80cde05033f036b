/* Lowers find_msb and clz to the exponent of a conversion to float. */
#include "glsl/lower/common/floats.h"

/* In a negative number find_msb looks for the highest zero. */
static ir_value *find_in_word(ir_builder *b, ir_value *x)
{
    ir_value *word = lower_widen(b, x);
    if (ir_is_signed(x->type->base))
        word = ir_named("inverted", ir_xor(b, word, ir_shr_imm(b, word, 31)));
    bool converts_exactly = ir_bit_width(x->type->base) < 32;
    return lower_highest_bit(b, converts_exactly ? word : lower_thin_out(b, word));
}

/* 64 bits come down to a search in one word. */
static ir_value *find_in_pair(ir_builder *b, ir_value *x)
{
    word_pair words = gll_pair_from_number(b, x);
    if (ir_is_signed(x->type->base))
        words = pair_invert_if(b, words, word_sign_mask(b, words.high));
    ir_value *in_low = ir_named("in_low", ir_equal_imm(b, words.high, 0));
    ir_value *index = ir_op1(b, IR_find_msb, ir_select(b, in_low, words.low, words.high));
    return ir_add(b, index, ir_select(b, in_low, ir_int(b, 0), ir_int(b, 32)));
}

static ir_value *count_leading_zeros(ir_builder *b, ir_value *x)
{
    ir_value *exponent = lower_biased_log2(b, lower_thin_out(b, ir_as_unsigned(b, x)));
    ir_value *zeros = ir_min_imm(b, ir_sub(b, ir_int(b, 127 + 31), exponent), 32);
    return ir_bitcast(b, zeros, x->type->base);
}

static ir_value *lower_find_msb(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    if (expr->op == IR_clz)
        return count_leading_zeros(b, x);
    return ir_bit_width(x->type->base) == 64 ? find_in_pair(b, x) : find_in_word(b, x);
}

const lower_pass gll_pass_findmsb = {
    .name = "findmsb",
    .summary = "find_msb and clz",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_find_msb, IR_TYPES_INTEGER}, {IR_clz, IR_TYPES_INT32}),
    .lower = lower_find_msb,
};

/* Proof.
 * (prove (int find_msb T) :for integers
 *        :satisfies (let ((x (ite (bvslt a 0) (bvnot a) a)))
 *                     (ite (= x 0) (= result -1) (= (bvlshr x result) 1))))
 * (prove (T clz T) :for (int uint)
 *        :satisfies (ite (= a 0) (= result 32) (= (bvlshr (low-bits a 32) (bvsub 31 result)) 1)))
 */
