/* All that a lowering includes. */
#ifndef GLL_GLSL_LOWER_H
#define GLL_GLSL_LOWER_H

#include "glsl/pass.h"
#include "ir/arithmetic.h"

#endif
