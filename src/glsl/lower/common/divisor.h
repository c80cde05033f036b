/* Integer division by a constant, for the idiv and int64 passes alike. */
#ifndef GLL_GLSL_LOWER_COMMON_DIVISOR_H
#define GLL_GLSL_LOWER_COMMON_DIVISOR_H

#include "glsl/lower.h"

/* Whether the magnitude of each component is a power of two. */
bool gll_divisor_is_shift(const ir_value *y);

/* `op` is div or mod. Takes any divisor of 32 or 64 bits, and a narrower one that is a shift. */
ir_value *gll_divide_by_constant(ir_builder *b, ir_op op, ir_value *x, ir_value *y);

#endif
