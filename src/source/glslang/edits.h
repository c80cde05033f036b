/* Changes to a source that are made in any order, and keep its lines. */
#ifndef GLL_SOURCE_GLSLANG_EDITS_H
#define GLL_SOURCE_GLSLANG_EDITS_H

#include "source/scan.h"

typedef struct front_edits {
    util_arena *arena;
    const scan_token *tokens;
    const char **texts; /* what stands in for each token; null if it stays */
} front_edits;

front_edits gll_front_start_edits(util_arena *arena, const scan_token *tokens);

/* Puts a text in place of the tokens from `first` to `last`. Directives among them stay. */
void gll_front_edit(front_edits *edits, const scan_token *first, const scan_token *last,
                    const char *text);

/* Puts two texts around those tokens, and around what earlier calls have put there. */
void gll_front_wrap(front_edits *edits, const scan_token *first, const scan_token *last,
                    const char *before, const char *after);

/* `text` is what the tokens came from. */
const char *gll_front_apply_edits(const front_edits *edits, const char *text);

#endif
