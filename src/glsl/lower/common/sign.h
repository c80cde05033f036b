/* sign, for every float type. Zeros and NaN give +0. */
#ifndef GLL_GLSL_LOWER_COMMON_SIGN_H
#define GLL_GLSL_LOWER_COMMON_SIGN_H

#include "glsl/lower/common/floats.h"

ir_value *gll_lower_sign(ir_builder *b, ir_value *expr);
ir_value *gll_lower_sign_portably(ir_builder *b, ir_value *expr);

/* On the bits of a float of type `base`. */
word_pair gll_float_sign_bits(ir_builder *b, ir_base base, word_pair x);

#endif
