/* Lowers multiplies with a 64-bit result to 32-bit multiplies and imul_high. */
#include "glsl/lower/common/words.h"

static lower_words multiply_words(ir_builder *b, ir_value *x, ir_value *y)
{
    ir_value *high = ir_op2(b, IR_imul_high, x, y);
    return (lower_words){ir_as_unsigned(b, ir_mul(b, x, y)), ir_as_unsigned(b, high)};
}

/* The low 64 bits of a product are the same for either sign. */
static lower_words multiply_pairs(ir_builder *b, lower_words x, lower_words y)
{
    lower_words product = multiply_words(b, x.low, y.low);
    ir_value *cross = ir_add(b, ir_mul(b, x.low, y.high), ir_mul(b, x.high, y.low));
    return (lower_words){product.low, ir_add(b, product.high, cross)};
}

static ir_value *lower_mul64(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    lower_words product = expr->op == IR_mul_wide
                              ? multiply_words(b, x, y)
                              : multiply_pairs(b, gll_words_split(b, x), gll_words_split(b, y));
    return gll_words_join(b, expr->type->base, product);
}

const lower_pass gll_pass_mul64 = {
    .name = "mul64",
    .summary = "the widening 32x32 and the 64x64 *",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_mul_wide, IR_TYPES_INT32}, {IR_mul, IR_TYPES_INT64}),
    .lower = lower_mul64,
};

/* Proof.
 * (prove (uint64_t * T T) :for uint :in numbers :by cvc5 :equals (* a b))
 * (prove (int64_t * T T) :for int :in numbers :by cvc5 :equals (* a b))
 * (prove (T * T T) :for (int64_t uint64_t) :in numbers :by cvc5
 *        :satisfies (= (mod (- (* a b) result) 18446744073709551616) 0))
 */
