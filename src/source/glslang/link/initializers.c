/* If several sources initialise one global, all must give the same constant. glslang compares only
 * the values of constants, so it is given some to compare:
 *
 *     float g = 1.0 + 1.0;    becomes    float g = 1.0 + 1.0; const float glslLower_g = 1.0 + 1.0;
 */
#include "source/glslang/calls.h"
#include "source/glslang/link/declarations.h"
#include "source/glslang/link/link.h"

/* As in `TYPE other, NAME[2] = VALUE`. */
typedef struct initialized {
    front_declaration declaration;
    const scan_token *after_type;
    const scan_token *name;
    const scan_token *last;
} initialized;

typedef UTIL_ARRAY(initialized) initialized_list;

/* In tokens. It is repeated for each name, so a longer one goes unchecked. */
enum { LONGEST_TYPE = 64 };

static void find_initialized(util_arena *arena, front_declaration d, initialized_list *list)
{
    if (gll_front_find_outer(d, "const uniform struct"))
        return;
    initialized next = {.declaration = d};
    bool has_value = false;
    front_for_each_outer (token, d) {
        if (!has_value && token->kind == SCAN_WORD && !token->in_directive)
            next.name = token;
        if (!next.after_type && gll_scan_is_any(token, "= ,"))
            next.after_type = next.name;
        has_value = (has_value && !scan_is(token, ",")) || scan_is(token, "=");
        next.last = gll_front_closing(token);
        if (has_value && next.after_type && next.after_type - d.first <= LONGEST_TYPE &&
            gll_scan_is_any(next.last + 1, ", ;"))
            util_push(arena, list, next);
    }
}

const char **gll_front_repeat_initializers(util_arena *arena, const char *const *texts,
                                           size_t count)
{
    initialized_list *lists = UTIL_NEW_ARRAY(arena, initialized_list, count);
    util_map first_list = {0}, repeated = {0};
    for (size_t i = 0; i < count; i++) {
        front_for_each_declaration (d, gll_scan(arena, texts[i], strlen(texts[i])))
            find_initialized(arena, d, &lists[i]);
        util_for_each (global, &lists[i]) {
            void **entry = scan_entry(arena, &first_list, global->name);
            if (!*entry)
                *entry = &lists[i];
            else if (*entry != &lists[i])
                *scan_entry(arena, &repeated, global->name) = global;
        }
    }
    if (repeated.count == 0)
        return NULL;

    const char **results = UTIL_NEW_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        util_text out = {.arena = arena};
        scan_editor editor = {&out, texts[i]};
        util_for_each (global, &lists[i]) {
            if (!scan_find(&repeated, global->name))
                continue;
            gll_scan_copy_to(&editor, global->declaration.last->text + 1);
            gll_text_format(
                &out, " const %s " FRONT_RENAMED FRONT_RENAMED "%s;",
                gll_front_spell(arena, global->declaration.first, global->after_type - 1),
                gll_front_spell(arena, global->name, global->last));
        }
        gll_scan_copy_to(&editor, texts[i] + strlen(texts[i]));
        results[i] = gll_text_string(&out);
    }
    return results;
}
