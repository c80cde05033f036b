/* Lowers imul_high to four products of 16-bit halves (Warren, Hacker's Delight, 8-2). */
#include "glsl/lower.h"

static ir_value *low_half(ir_builder *b, ir_value *word)
{
    return ir_and_imm(b, word, 0xffff);
}

/* The shift extends by the type's sign, and so one sequence serves both types. */
static ir_value *high_half(ir_builder *b, ir_value *word)
{
    return ir_shr_imm(b, word, 16);
}

static ir_value *lower_mul_high(ir_builder *b, ir_value *expr)
{
    ir_value *x_low = ir_named("x_low", low_half(b, expr->src[0]));
    ir_value *x_high = ir_named("x_high", high_half(b, expr->src[0]));
    ir_value *y_low = ir_named("y_low", low_half(b, expr->src[1]));
    ir_value *y_high = ir_named("y_high", high_half(b, expr->src[1]));

    /* A product of halves has room for one more half, so no sum here carries. */
    ir_value *lowest = ir_as_unsigned(b, ir_mul(b, x_low, y_low));
    ir_value *carried = ir_bitcast(b, high_half(b, lowest), expr->type->base);
    ir_value *first = ir_named("first", ir_add(b, ir_mul(b, x_high, y_low), carried));
    ir_value *second = ir_named("second", ir_add(b, ir_mul(b, x_low, y_high), low_half(b, first)));
    return ir_add(b, ir_add(b, ir_mul(b, x_high, y_high), high_half(b, first)),
                  high_half(b, second));
}

const lower_pass gll_pass_mulhigh = {
    .name = "mulhigh",
    .summary = "imul_high",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_imul_high, IR_TYPES_INT32}),
    .lower = lower_mul_high,
};

/* Proof.
 * (prove (T imul_high T T) :for (int uint) :in numbers :by cvc5
 *        :equals (div (* a b) 4294967296))
 */
