/* The sequences for ldexp and frexp, which differ between float types only in their constants. */
#ifndef GLL_GLSL_LOWER_COMMON_EXPONENTS_H
#define GLL_GLSL_LOWER_COMMON_EXPONENTS_H

#include "glsl/lower.h"

lower_fn gll_lower_ldexp, gll_lower_ldexp_portably;
lower_fn gll_lower_frexp, gll_lower_frexp_portably;

#endif
