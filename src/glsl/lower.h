/* All that a lowering includes. */
#ifndef GLL_GLSL_LOWER_H
#define GLL_GLSL_LOWER_H

#include "glsl/pass.h"
#include "ir/arithmetic.h"

/* 1 or 0 of an integer type. Mesa's grammar converts a bool to the signed types only. */
static inline ir_value *lower_bool_to_integer(ir_builder *b, ir_value *condition, ir_base base)
{
    return ir_convert(b, ir_convert(b, condition, ir_integer_base(ir_bit_width(base), true)), base);
}

/* An integer of up to 32 bits, extended by its own sign to an int or a uint. */
static inline ir_value *lower_widen(ir_builder *b, ir_value *x)
{
    return ir_convert(b, x, ir_is_signed(x->type->base) ? IR_INT : IR_UINT);
}

static inline ir_value *lower_clamp(ir_builder *b, ir_value *x, int64_t lowest, int64_t highest)
{
    return ir_min_imm(b, ir_max_imm(b, x, lowest), highest);
}

/* Negates an integer if the mask is all ones. */
static inline ir_value *lower_negate_if(ir_builder *b, ir_value *x, ir_value *mask)
{
    return ir_sub(b, ir_xor(b, x, mask), mask);
}

#endif
