/* Lowers abs to clearing a float's sign bit, or negating an integer by the mask of its sign. */
#include "glsl/lower.h"
#include "ir/simplify.h"

static ir_value *lower_abs(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0];
    ir_base base = x->type->base;
    if (ir_is_signed(base))
        return lower_negate_if(b, x, ir_shr_imm(b, x, ir_bit_width(base) - 1));
    if (!ir_is_float(base))
        return x;
    ir_value *bits = ir_as_signed(b, x);
    return ir_bitcast(b, ir_and_imm(b, bits, (int64_t)ir_largest(bits->type->base)), base);
}

const lower_pass gll_pass_abs = {
    .name = "abs",
    .summary = "abs",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .needs_tree = true,
    .removes = LOWER_OPS({IR_abs, IR_TYPES_NUMBER}),
    .lower = lower_abs,
};

/* Proof.
 * (prove (T abs T) :for integers :equals (extend (ite (bvslt a 0) (bvneg a) a) width))
 * (prove (T abs T) :for floats :equals (fp.abs a))
 */
