/* floor, ceil, trunc, round_even and fract, for every float type. */
#ifndef GLL_GLSL_LOWER_COMMON_ROUNDING_H
#define GLL_GLSL_LOWER_COMMON_ROUNDING_H

#include "glsl/lower/common/floats.h"

ir_value *gll_lower_rounding(ir_builder *b, ir_value *expr);
ir_value *gll_lower_rounding_portably(ir_builder *b, ir_value *expr);

/* On the bits of a float of type `base`. `op` is any of them but fract. */
word_pair gll_float_round_bits(ir_builder *b, ir_op op, ir_base base, word_pair x);

#define LOWER_ROUNDING_OPS(types)                                                                  \
    LOWER_OPS({IR_floor, types}, {IR_ceil, types}, {IR_trunc, types}, {IR_round_even, types},      \
              {IR_fract, types})

#endif
