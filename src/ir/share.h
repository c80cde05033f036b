/* Inserting new statements in the tree.
 *
 * Builders may use one value many times, but the stored IR is a strict tree. So when statements
 * are inserted, a computation that they use more than once, or that was named, moves into a
 * temporary: it is evaluated once, at its first use, in operand order, even across the statements
 * that are inserted together. A value that is first used inside a nested block must not be used
 * after that block. Temporaries from gll_ir_temporary get their declarations here too, ahead of
 * the outermost statement that first mentions them.
 *
 * Constants and reads of a whole variable, swizzled or not, are not computations: each use
 * reads the variable anew. Nor are the places that statements write to, although their indices are
 * shared. A computation that is in the tree already cannot be inserted a second time.
 */
#ifndef GLL_IR_SHARE_H
#define GLL_IR_SHARE_H

#include "ir/build.h"

/* Moves `statements`, which gll_ir_link gathered, into `block` ahead of `before` (null: at the
 * end). A whole function body may be built with shared values and inserted by one call. */
void gll_ir_insert(ir_builder *b, ir_block *block, ir_stmt *before, ir_block *statements);

/* Inserts one statement at the end of a block. */
void gll_ir_append(ir_builder *b, ir_block *block, ir_stmt *stmt);

/* As gll_ir_insert, together with a value that `before` is about to use, and whose final form it
 * returns. With `precise`, the floats that are computed for that value are precise. */
ir_value *gll_ir_insert_with_value(ir_builder *b, ir_block *block, ir_stmt *before,
                                   ir_block *statements, ir_value *value, bool precise);

#endif
