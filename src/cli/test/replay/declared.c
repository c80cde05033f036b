/* Walks a shader's uniforms, and numbers their parts as OpenGL does:
 *
 *     layout(location = 4) uniform struct { float gain; sampler2D map; } s[2];
 * gives
 *     s[0].gain at 4    s[0].map at 5    s[1].gain at 6    s[1].map at 7
 */
#include "cli/test/replay/declared.h"

#include "cli/test/program/follow.h"
#include "cli/test/program/types.h"
#include "pipeline/memory.h"

#include <stdlib.h>

enum { MOST_LISTED = 1 << 14 };

typedef struct walk {
    const test_program *program;
    gll_stage kind;
    declared_list list;
    int64_t location; /* of the next part, or -1 */
    bool has_binding;
    uint32_t unit;
} walk;

static gll_member member_of(const gll_type *type, uint32_t index)
{
    gll_member member = {.size = sizeof member};
    gll_type_get_member(type, index, &member);
    return member;
}

static bool holds_texture(const gll_type *type)
{
    gll_type_info info = type_info(type);
    gll_opaque_info opaque = {.size = sizeof opaque};
    for (uint32_t i = 0; info.kind == GLL_TYPE_STRUCT && i < info.length; i++)
        if (holds_texture(member_of(type, i).type))
            return true;
    if (info.kind == GLL_TYPE_ARRAY)
        return holds_texture(info.element);
    return gll_type_get_opaque_info(type, &opaque) && opaque.kind != GLL_OPAQUE_COUNTER;
}

static char *without_indices(const char *name)
{
    char *stem = must_format("%s", name), *end = stem;
    for (bool is_index = false; *name; name++) {
        is_index |= *name == '[';
        if (!is_index)
            *end++ = *name;
        is_index &= *name != ']';
    }
    *end = '\0';
    return stem;
}

static void add_leaf(walk *w, const char *name, bool is_opaque)
{
    declared_list *list = &w->list;
    followed f = follow_name(w->program, w->kind, GLL_MODE_UNIFORM, name);
    list->items = must_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = (declared_uniform){must_format("%s", name),
                                                    must_format("%s", f.name),
                                                    without_indices(f.name),
                                                    w->location,
                                                    is_opaque,
                                                    .unit = w->unit};
    w->location += w->location >= 0;
    w->unit += is_opaque && w->has_binding;
}

static void add_parts(walk *w, const gll_type *type, const char *name)
{
    if (w->location < 0 && !holds_texture(type))
        return;
    gll_type_info info = type_info(type);
    if (info.kind != GLL_TYPE_ARRAY && info.kind != GLL_TYPE_STRUCT) {
        add_leaf(w, name, info.kind == GLL_TYPE_OPAQUE);
        return;
    }
    for (uint32_t i = 0; i < info.length && w->list.count < MOST_LISTED; i++) {
        bool is_array = info.kind == GLL_TYPE_ARRAY;
        gll_member member = is_array ? (gll_member){.type = info.element} : member_of(type, i);
        char *part =
            is_array ? must_format("%s[%u]", name, i) : must_format("%s.%s", name, member.name);
        add_parts(w, member.type, part);
        free(part);
    }
}

declared_list declared_find(const test_program *program, gll_stage kind)
{
    walk w = {.program = program, .kind = kind};
    const gll_shader *shader = program->shaders[kind];
    for (gll_stmt *s = gll_block_first(gll_shader_body(shader)); s; s = gll_stmt_next(s)) {
        gll_var_info var = {.size = sizeof var};
        if (gll_stmt_get_kind(s) != GLL_STMT_DECLARE || !gll_var_get_info(gll_stmt_var(s), &var) ||
            var.mode != GLL_MODE_UNIFORM)
            continue;
        w.location = var.flags & GLL_VAR_HAS_LOCATION ? (int64_t)var.location : -1;
        w.has_binding = var.flags & GLL_VAR_HAS_BINDING;
        w.unit = w.has_binding ? var.binding : 0;
        add_parts(&w, var.type, var.name);
    }
    return w.list;
}

void declared_free(declared_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        free(list->items[i].new_name);
        free(list->items[i].stem);
    }
    free(list->items);
}
