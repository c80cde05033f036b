/* Lowers bitfield_extract to two shifts, or to a shift and a mask. */
#include "glsl/lower/common/fields.h"
#include "ir/simplify.h"

static ir_value *lower_extract(ir_builder *b, ir_value *expr)
{
    ir_value *value = expr->src[0];
    ir_value *zero = ir_imm(b, value, 0);
    lower_field field = lower_field_of(b, expr);
    ir_value *above = ir_sub(b, field.spare, field.offset);

    bool needs_mask = !ir_is_signed(value->type->base) && !gll_ir_is_splat(above, 0);
    if (needs_mask && ir_is_constant(field.low_mask)) {
        ir_value *mask = ir_select(b, field.is_empty, zero, field.low_mask);
        return ir_and(b, ir_shr(b, value, field.offset), mask);
    }

    /* Up to the top, then down to the bottom, extending by the type's sign. */
    return ir_select(b, field.is_empty, zero, ir_shr(b, ir_shl(b, value, above), field.spare));
}

const lower_pass gll_pass_bitextract = {
    .name = "bitextract",
    .summary = "bitfield_extract",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_bitfield_extract, IR_TYPES_INTEGER}),
    .lower = lower_extract,
};

/* Proof.
 * (prove (T bitfield_extract T int int) :for integers
 *        :also ((T (int 0 1 3) (int 0 2 5)) (T int (int 0 1 7 width)))
 *        :given (is-field b c)
 *        :equals (ite (= c 0) 0 (extend (bvashr a b) c)))
 */
