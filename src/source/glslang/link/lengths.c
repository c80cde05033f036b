/* An array may get its size from its uses, in any source of the stage, and length() then gives
 * that. glslang refuses the call, so such an array is given its size here, if all its indices are
 * literals:
 *
 *     float a[];   a[4] = 1.0;   n = a.length();      becomes      float a[5];   ...
 *
 * Scopes are not followed, so a name that has a local declaration and any other is left alone.
 */
#include "source/glslang/edits.h"
#include "source/glslang/link/link.h"

typedef struct array_uses {
    uint64_t length;
    unsigned declaration_count;
    bool is_local;
    bool is_measured;
    bool is_unsure;
} array_uses;

static bool declares_unsized(const scan_token *name)
{
    return name->kind == SCAN_WORD && !name->in_directive && gll_scan_is_declared(name) &&
           scan_is(name + 1, "[") && scan_is(name + 2, "]") && scan_is(name + 3, ";");
}

static void note_uses(util_arena *arena, const scan_token *tokens, util_map *names)
{
    unsigned depth = 0;
    bool is_in_function = false;
    scan_for_each (token, tokens) {
        if (scan_is(token, "{") && depth++ == 0)
            is_in_function = scan_is(token - 1, ")");
        depth -= depth > 0 && scan_is(token, "}");
        if (token->kind != SCAN_WORD || token->in_directive || scan_is(token - 1, "."))
            continue;
        void **entry = scan_entry(arena, names, token);
        array_uses *uses = *entry = *entry ? *entry : UTIL_NEW(arena, array_uses);
        if (declares_unsized(token)) {
            uses->declaration_count++;
            uses->is_local |= depth > 0;
            uses->is_unsure |= depth > 0 && !is_in_function; /* a block's, sized at run time */
        } else if (scan_is(token + 1, ".") && scan_is(token + 2, "length")) {
            uses->is_measured = true;
        } else if (!gll_scan_is_declared(token) && scan_is(token + 1, "[") &&
                   token[2].kind == SCAN_NUMBER && scan_is(token + 3, "]")) {
            uses->length = UTIL_MAX(uses->length, gll_scan_number(token + 2).bits + 1);
        } else {
            uses->is_unsure = true;
        }
    }
}

/* glslang is kept from large arrays before this, and would now get one unmeasured. */
enum { LONGEST = 1 << 12 };

static bool has_sure_length(const array_uses *uses)
{
    return uses->is_measured && !uses->is_unsure && uses->length > 0 && uses->length <= LONGEST &&
           (!uses->is_local || uses->declaration_count == 1);
}

bool gll_front_size_by_use(util_arena *arena, const char **texts, size_t count)
{
    const scan_token **sources = UTIL_NEW_ARRAY(arena, const scan_token *, count);
    util_map names = {0};
    for (size_t i = 0; i < count; i++) {
        sources[i] = gll_scan(arena, texts[i], strlen(texts[i]));
        note_uses(arena, sources[i], &names);
    }
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        front_edits edits = gll_front_start_edits(arena, sources[i]);
        scan_for_each (token, sources[i]) {
            const array_uses *uses = declares_unsized(token) ? scan_find(&names, token) : NULL;
            if (!uses || !has_sure_length(uses))
                continue;
            gll_front_edit(&edits, token + 2, token + 2,
                           gll_arena_format(arena, "%u]", (unsigned)uses->length));
            changed = true;
        }
        texts[i] = gll_front_apply_edits(&edits, texts[i]);
    }
    return changed;
}
