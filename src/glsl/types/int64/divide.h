/* Division of 64-bit integers by a divisor that is known only at run time. */
#ifndef GLL_GLSL_TYPES_INT64_DIVIDE_H
#define GLL_GLSL_TYPES_INT64_DIVIDE_H

#include "glsl/types/wide.h"

/* `op` is div or mod. */
word_pair gll_int64_divide(wide_emitter *e, ir_op op, word_pair x, word_pair y, bool is_signed);

#endif
