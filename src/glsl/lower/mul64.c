/* Lowers multiplies with a 64-bit result to 32-bit multiplies and imul_high. */
#include "glsl/lower/words/pair.h"

static ir_value *lower_mul64(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    word_pair product = expr->op == IR_mul_wide ? gll_pair_product(b, x, y)
                                                : gll_pair_mul(b, gll_pair_from_number(b, x),
                                                               gll_pair_from_number(b, y));
    return gll_pair_to_number(b, product, expr->type->base);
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
 * (prove (T * T T) :for (int64_t uint64_t) :in numbers :by (cvc5 z3)
 *        :satisfies (= (mod (- (* a b) result) 18446744073709551616) 0))
 */
