/* Removing the jumps that leave a block early. */
#ifndef GLL_GLSL_EXITS_H
#define GLL_GLSL_EXITS_H

#include "ir/build.h"

/* Each makes the jumps of one kind fall to the end of `body`, which is a function's or a loop's. */

/* A returned value goes to the place `result`, whose indices are pinned; null drops it. */
void gll_remove_returns(ir_builder *b, ir_block *body, const ir_value *result);
void gll_remove_continues(ir_builder *b, ir_block *body);
void gll_remove_breaks(ir_builder *b, ir_block *body);

/* The same for a body without `continue`, which then ends with the loop's only `break`. */
void gll_merge_breaks(ir_builder *b, ir_block *body);

/* Moves the statements from `first` on, which may be null, into `to` ahead of `before`. It takes
 * the same time however many they are. */
void gll_move_statements(ir_block *from, ir_stmt *first, ir_block *to, ir_stmt *before);

#endif
