/* Lowers bitfield_insert to a shift and a merge under a mask. */
#include "glsl/lower/common/fields.h"

static ir_value *lower_insert(ir_builder *b, ir_value *expr)
{
    ir_value *base = expr->src[0];
    lower_field field = lower_field_of(b, expr);
    ir_value *inserted = ir_shl(b, expr->src[1], field.offset);
    ir_value *mask = ir_named("mask", ir_shl(b, field.low_mask, field.offset));

    if (ir_is_constant(mask)) {
        mask = ir_select(b, field.is_empty, ir_imm(b, mask, 0), mask);
        return ir_or(b, ir_and(b, base, ir_bit_not(b, mask)), ir_and(b, inserted, mask));
    }

    /* Merging by xor saves inverting the mask. */
    ir_value *changes = ir_and(b, ir_xor(b, base, inserted), mask);
    return ir_select(b, field.is_empty, base, ir_xor(b, base, changes));
}

const lower_pass gll_pass_bitinsert = {
    .name = "bitinsert",
    .summary = "bitfield_insert",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_bitfield_insert, IR_TYPES_INTEGER}),
    .lower = lower_insert,
};

/* Proof.
 * (prove (T bitfield_insert T T int int) :for integers :with (i)
 *        :also ((T T (int 0 1 3) (int 0 2 5)) (T T (int 0) (int width)))
 *        :given (and (is-field c d) (between i 0 (bvsub width 1)))
 *        :satisfies (= (bit result i)
 *                      (ite (between i c (bvsub (bvadd c d) 1)) (bit b (bvsub i c)) (bit a i))))
 */
