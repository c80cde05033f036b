/* Finds GLSL's built-in functions in the formulas that the tree has for them. */
#ifndef GLL_SOURCE_WRITE_CODE_TIDY_IDIOMS_H
#define GLL_SOURCE_WRITE_CODE_TIDY_IDIOMS_H

#include "source/write/code/tidy/usage.h"

/* Gives the built-in that an expression of `stmt` amounts to, or else the expression. It may remove
 * the statement before, if that computed a part of the formula, unless `block` is null. */
ir_value *gll_tidy_find_idiom(tidy_usage *usage, ir_block *block, ir_stmt *stmt, ir_value *value);

#endif
