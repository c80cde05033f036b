/* Keeps a replacement for each token, and writes them out in order. */
#include "source/glslang/edits.h"

front_edits gll_front_start_edits(util_arena *arena, const scan_token *tokens)
{
    size_t count = 1;
    scan_for_each (token, tokens)
        count++;
    return (front_edits){arena, tokens, UTIL_NEW_ARRAY(arena, const char *, count)};
}

void gll_front_edit(front_edits *edits, const scan_token *first, const scan_token *last,
                    const char *text)
{
    for (const scan_token *token = first; token <= last && token->kind != SCAN_END; token++) {
        if (!token->in_directive)
            edits->texts[token - edits->tokens] = token == first ? text : "";
    }
}

static void surround(front_edits *edits, const scan_token *token, const char *before,
                     const char *after)
{
    const char **text = &edits->texts[token - edits->tokens];
    *text = UTIL_JOIN(edits->arena, before,
                      *text ? *text : gll_arena_string(edits->arena, token->text, token->length),
                      after);
}

void gll_front_wrap(front_edits *edits, const scan_token *first, const scan_token *last,
                    const char *before, const char *after)
{
    surround(edits, first, before, "");
    surround(edits, last, "", after);
}

const char *gll_front_apply_edits(const front_edits *edits, const char *text)
{
    util_text out = {.arena = edits->arena};
    scan_editor editor = {&out, text};
    scan_for_each (token, edits->tokens) {
        if (edits->texts[token - edits->tokens])
            gll_scan_replace(&editor, token, token, edits->texts[token - edits->tokens]);
    }
    gll_scan_copy_to(&editor, text + strlen(text));
    return gll_text_string(&out);
}
