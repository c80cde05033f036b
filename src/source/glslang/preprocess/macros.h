/* Macros, as section 3.3 of the GLSL specification takes them from C++. */
#ifndef GLL_SOURCE_GLSLANG_PREPROCESS_MACROS_H
#define GLL_SOURCE_GLSLANG_PREPROCESS_MACROS_H

#include "source/glslang/language.h"

/* Where the tokens to expand come from. */
typedef struct macro_source {
    const scan_token *(*take)(void *context); /* obeys directives on the way; SCAN_END at the end */
    const scan_token *(*peek)(void *context); /* obeys none */
    void *context;
} macro_source;

typedef struct macro_table macro_table;

macro_table *gll_macros_create(front_files *files, front_language *language, macro_source source);

/* `name` stands in a #define, which goes on to its SCAN_NEWLINE and must outlive the table. */
void gll_macros_define(macro_table *table, const scan_token *name);
void gll_macros_undefine(macro_table *table, const scan_token *name);
bool gll_macros_has(macro_table *table, const scan_token *name);

/* The source's next token, after expansion. */
scan_token gll_macros_next(macro_table *table);

/* Expands the rest of a directive, and turns each `defined` with its operand into 0 or 1. The
 * result ends in SCAN_NEWLINE, and lasts until the next call. */
const scan_token *gll_macros_expand_directive(macro_table *table, const scan_token *first);

#endif
