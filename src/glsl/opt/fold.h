/* The rules of the pass `fold`, for a pass that has just made an operand constant. */
#ifndef GLL_GLSL_OPT_FOLD_H
#define GLL_GLSL_OPT_FOLD_H

#include "ir/build.h"

/* Gives a simpler value, or `value`. It uses no operand twice, so the result is still a tree. */
ir_value *gll_opt_fold(ir_builder *b, ir_value *value);

#endif
