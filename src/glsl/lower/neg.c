/* Lowers neg to flipping bits: a float's sign, or all of an integer's, which then gains one. */
#include "glsl/lower.h"
#include "ir/simplify.h"

static ir_value *lower_neg(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    ir_base base = x->type->base;
    if (!ir_is_float(base))
        return ir_add_imm(b, ir_bit_not(b, x), 1);
    if (ir_is_matrix(x->type)) /* which has no bit cast */
        return ir_mul_imm(b, x, -1);
    ir_value *bits = ir_as_signed(b, x);
    return ir_bitcast(b, ir_xor_imm(b, bits, (int64_t)ir_smallest(bits->type->base)), base);
}

const lower_pass gll_pass_neg = {
    .name = "neg",
    .summary = "neg",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .needs_tree = true,
    .removes = LOWER_OPS({IR_neg, IR_TYPES_NUMBER}),
    .lower = lower_neg,
};

/* Proof.
 * (prove (T neg T) :for integers :equals (extend (bvneg a) width))
 * (prove (T neg T) :for floats :equals (fp.neg a))
 */
