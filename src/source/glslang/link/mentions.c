/* One source may give a global an initialiser or a location that another leaves out. glslang makes
 * the variable from the first mention that it meets, and it meets initialisers before functions. So
 * the source that says more mentions it in one:
 *
 *     uniform float k = 0.5;      gets, at its end,      int glslLower_unused0 = (k, 0);
 */
#include "source/glslang/calls.h"
#include "source/glslang/link/declarations.h"
#include "source/glslang/link/link.h"

typedef struct declared {
    const scan_token *name;
    bool has_initializer;
    bool has_location;
} declared;

typedef UTIL_ARRAY(declared) declared_list;

static void find_declared(util_arena *arena, front_declaration d, declared_list *list)
{
    if (!gll_front_find_outer(d, "uniform in out"))
        return;
    declared next = {0};
    for (const scan_token *token = d.first; token < d.last && !scan_is(token, "{"); token++)
        next.has_location |= scan_is(token, "location") && scan_is(token + 1, "=");
    front_for_each_outer (token, d) {
        if (scan_is(token, ",")) {
            next.has_initializer = false;
        } else if (scan_is(token, "=")) {
            next.has_initializer = true;
        } else if (scan_is(token, "{") && !next.has_initializer) {
            next.name = NULL; /* was a block's or a struct's */
        } else if (token->kind == SCAN_WORD && !token->in_directive && !next.has_initializer) {
            next.name = token;
        }
        if (next.name && gll_scan_is_any(gll_front_closing(token) + 1, ", ;"))
            util_push(arena, list, next);
    }
}

const char **gll_front_mention_fullest(util_arena *arena, const char *const *texts, size_t count)
{
    declared_list *lists = UTIL_NEW_ARRAY(arena, declared_list, count);
    util_map without_initializer = {0}, without_location = {0};
    for (size_t i = 0; i < count; i++) {
        front_for_each_declaration (d, gll_scan(arena, texts[i], strlen(texts[i])))
            find_declared(arena, d, &lists[i]);
        util_for_each (global, &lists[i]) {
            if (!global->has_initializer)
                *scan_entry(arena, &without_initializer, global->name) = global;
            if (!global->has_location)
                *scan_entry(arena, &without_location, global->name) = global;
        }
    }

    const char **results = UTIL_NEW_ARRAY(arena, const char *, count);
    unsigned mentions = 0;
    for (size_t i = 0; i < count; i++) {
        util_text added = {.arena = arena};
        util_for_each (global, &lists[i]) {
            if ((global->has_initializer && scan_find(&without_initializer, global->name)) ||
                (global->has_location && scan_find(&without_location, global->name)))
                gll_text_format(&added, "\nint " FRONT_RENAMED "unused%u = (%.*s, 0);", mentions++,
                                SCAN_TEXT(global->name));
        }
        results[i] = UTIL_JOIN(arena, texts[i], gll_text_string(&added));
    }
    return mentions > 0 ? results : NULL;
}
