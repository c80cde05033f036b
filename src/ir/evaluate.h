/* The arithmetic that the interpreter and the constant folder share. It never traps. */
#ifndef GLL_IR_EVALUATE_H
#define GLL_IR_EVALUATE_H

#include "ir/ir.h"

/* Computes an expression without IR_OP_CONTEXT, whose operands' types are concrete, for `lanes`
 * invocations at once. Component c of lane l is at [c * lanes + l], in the form of a constant's
 * bits. Of the operands' nodes only the types are read. `result` overlaps no operand. */
void gll_ir_evaluate(const ir_value *expression, size_t lanes, uint64_t *result,
                     const uint64_t *const *operands);

/* Brings any bits into that form. */
static inline uint64_t ir_normalize_bits(ir_base base, uint64_t bits)
{
    unsigned width = ir_bit_width(base);
    if (base == IR_BOOL)
        return bits != 0;
    return ir_is_signed(base) ? (uint64_t)util_sign_extend(bits, width)
                              : bits & util_low_mask(width);
}

#endif
