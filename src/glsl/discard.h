/* Two ways to go on past a `discard`, for the ABI and for the pass `jumps`. */
#ifndef GLL_GLSL_DISCARD_H
#define GLL_GLSL_DISCARD_H

#include "ir/build.h"

typedef enum discard_kinds { DISCARD_ONLY, DISCARD_AND_DEMOTE } discard_kinds;

/* In each function, these statements set the global `flag` and return, and so do the callers. */
void gll_return_on_discard(ir_shader *shader, ir_var *flag, discard_kinds kinds);

/* While `flag` is set, an invocation writes no memory and joins no subgroup operation. */
void gll_guard_effects(ir_builder *b, ir_block *block, ir_var *flag);

#endif
