/* Operations on the bits of a double, for the portable lowerings and the fp64 pass alike. */
#ifndef GLL_GLSL_LOWER_COMMON_DOUBLES_H
#define GLL_GLSL_LOWER_COMMON_DOUBLES_H

#include "glsl/lower/common/floats.h"

/* `op` is floor, ceil, trunc or round_even. */
word_pair gll_double_round(ir_builder *b, ir_op op, word_pair x);

/* Zeros and NaN give +0. */
word_pair gll_double_sign(ir_builder *b, word_pair x);

#endif
