/* Puts `continue` back where the importer has left a flag. */
#ifndef GLL_SOURCE_WRITE_CODE_TIDY_CONTINUES_H
#define GLL_SOURCE_WRITE_CODE_TIDY_CONTINUES_H

#include "source/write/code/tidy/usage.h"

/* The flag that a statement sets to this value, if any. `stmt` may be null. */
static inline const ir_var *tidy_flag_set(const ir_stmt *stmt, bool value)
{
    const ir_var *var = tidy_assigned(stmt);
    bool sets = var && var->mode == IR_MODE_TEMPORARY && var->type == ir_scalar_type(IR_BOOL) &&
                ir_is_constant(stmt->src[1]) && stmt->src[1]->bits[0] == value;
    return sets ? var : NULL;
}

/* For a loop's body, from whose end a `continue` must skip nothing. */
void gll_tidy_restore_continues(tidy_usage *usage, ir_block *body);

#endif
