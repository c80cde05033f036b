/* Halves as bits in a uint, for `pack` and `fp16`. Both functions take vectors too. */
#ifndef GLL_GLSL_LOWER_COMMON_HALVES_H
#define GLL_GLSL_LOWER_COMMON_HALVES_H

#include "ir/build.h"

/* How a half's bits lie within a float's. */
enum { HALF_SHIFT = 23 - 10, HALF_REBIAS = (127 - 15) << 23, HALF_NAN = 0x7e00 };

/* Rounds a float to nearest even. A NaN gives `nan`, with its own sign. */
ir_value *gll_half_encode(ir_builder *b, ir_value *x, ir_value *nan);

/* The float that equals the half at the top of a uint, whose other bits do not count. */
ir_value *gll_half_decode(ir_builder *b, ir_value *raised);

#endif
