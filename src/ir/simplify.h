/* Simplifying one node by its constant operands. A builder with `simplifies` set does this to each
 * node that it makes, so a sequence that is written once for any operands shrinks for constants. */
#ifndef GLL_IR_SIMPLIFY_H
#define GLL_IR_SIMPLIFY_H

#include "ir/build.h"

/* Gives a constant, an operand or a cheaper node with the same type and value; or else `value`.
 * It looks no deeper than the operands, and applies no identity to floats. */
ir_value *gll_ir_simplify(ir_builder *b, ir_value *value);

/* Whether `value` is a numeric constant whose components all have these bits, cut to its width. */
bool gll_ir_is_splat(const ir_value *value, uint64_t bits);

/* The limits of an integer type, in the form of a constant's bits. */
static inline uint64_t ir_largest(ir_base base)
{
    return util_low_mask(ir_bit_width(base) - ir_is_signed(base));
}

static inline uint64_t ir_smallest(ir_base base)
{
    return ir_is_signed(base) ? ~ir_largest(base) : 0;
}

#endif
