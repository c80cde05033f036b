/* Lowers csel to a mask on the operands' bits: y ^ ((x ^ y) & -condition). */
#include "glsl/lower.h"

static ir_value *bits_of(ir_builder *b, ir_value *x)
{
    return x->type->base == IR_BOOL ? ir_convert(b, x, IR_INT) : ir_as_signed(b, x);
}

static ir_value *lower_select(ir_builder *b, ir_value *expr)
{
    ir_value *x = bits_of(b, expr->src[1]), *y = bits_of(b, expr->src[2]);
    ir_value *mask = ir_neg(b, ir_convert(b, expr->src[0], x->type->base));
    return ir_bitcast(b, ir_xor(b, y, ir_and(b, ir_xor(b, x, y), mask)), expr->type->base);
}

const lower_pass gll_pass_select = {
    .name = "select",
    .summary = "csel",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .needs_tree = true,
    .removes = LOWER_OPS({IR_csel, IR_TYPES_ALL}),
    .lower = lower_select,
};

/* Proof.
 * (prove (T csel bool T T) :for (bool integers floats) :equals (ite a b c))
 */
