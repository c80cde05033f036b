/* What bitextract and bitinsert share: the field that their last two operands name. */
#ifndef GLL_GLSL_LOWER_COMMON_FIELDS_H
#define GLL_GLSL_LOWER_COMMON_FIELDS_H

#include "glsl/lower.h"

/* An empty field needs a select, since `spare` is then the whole width, and no shift by that is
 * defined. */
typedef struct lower_field {
    ir_value *offset;   /* an int */
    ir_value *spare;    /* an int: the type's width less the field's */
    ir_value *is_empty; /* a bool */
    ir_value *low_mask; /* as many ones as a field that is not empty has bits */
} lower_field;

static inline lower_field lower_field_of(ir_builder *b, const ir_value *expr)
{
    unsigned width = ir_bit_width(expr->type->base);
    ir_value *bits = ir_as_signed(b, expr->src[expr->count - 1]);
    ir_value *spare = ir_named("spare", ir_sub(b, ir_imm(b, bits, width), bits));
    ir_value *ones = gll_ir_splat(b, ir_scalar_type(ir_integer_base(width, false)), UINT64_MAX);
    return (lower_field){
        .offset = ir_as_signed(b, expr->src[expr->count - 2]),
        .spare = spare,
        .is_empty = ir_equal_imm(b, bits, 0),
        .low_mask = ir_bitcast(b, ir_shr(b, ones, spare), expr->type->base),
    };
}

#endif
