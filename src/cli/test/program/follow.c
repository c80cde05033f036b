/* Does what docs/linking.md asks of a host. The reflection gives a variable's new name, and the
 * rest of a path is led through its old type and its new one side by side:
 *
 *     uniform S exp[2][3];   is now   uniform S exp_[6];   so   exp[1][2].x   is   exp_[5].x
 */
#include "cli/test/program/follow.h"

#include "cli/test/program/types.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Variables ---- */

/* Steps `at` past the next declaration of a mode. */
static bool next_variable(const gll_stmt **at, gll_mode mode, gll_var_info *var)
{
    while (*at) {
        const gll_stmt *stmt = *at;
        *at = gll_stmt_next(stmt);
        *var = (gll_var_info){.size = sizeof *var};
        if (gll_stmt_get_kind(stmt) == GLL_STMT_DECLARE &&
            gll_var_get_info(gll_stmt_var(stmt), var) && var->mode == mode)
            return true;
    }
    return false;
}

static const char *host_name(const gll_var_info *var)
{
    gll_type_info type = type_info(type_without_arrays(var->type));
    return type.is_block ? type.name : var->name;
}

/* The reflection has a line for each variable, which starts with its old name. */
static bool is_renamed(const cli_bytes *reflection, const char *old, const char *new)
{
    static const char key[] = "\"new\": {\"name\": \"";
    char start[sizeof(followed)];
    snprintf(start, sizeof start, "\n    {\"name\": \"%s\"", old);
    for (const char *line = reflection->data; (line = strstr(line, start)); line++) {
        const char *name = strstr(line, key), *end = strchr(line + 1, '\n');
        if (!name || (end && name > end))
            continue;
        name += strlen(key);
        if (!strncmp(name, new, strlen(new)) && name[strlen(new)] == '"')
            return true;
    }
    return false;
}

/* A module with no names is known by its numbers. */
static bool is_numbered_alike(const gll_var_info *old, const gll_var_info *new)
{
    if (old->flags & GLL_VAR_HAS_LOCATION)
        return new->flags &GLL_VAR_HAS_LOCATION && old->location == new->location;
    return old->flags & new->flags &GLL_VAR_HAS_BINDING && old->binding == new->binding &&
           !strcmp(type_info(type_without_arrays(old->type)).name,
                   type_info(type_without_arrays(new->type)).name);
}

static gll_var_info find_new(const test_program *p, gll_stage kind, gll_var_info old)
{
    gll_var_info var, by_number = old;
    const gll_stmt *at =
        p->written[kind] ? gll_block_first(gll_shader_body(p->written[kind])) : NULL;
    while (next_variable(&at, old.mode, &var)) {
        if (is_renamed(&p->reflections[kind], host_name(&old), host_name(&var)))
            return var;
        if (is_numbered_alike(&old, &var))
            by_number = var;
    }
    return by_number;
}

/* ---- Paths ---- */

typedef struct walk {
    followed found;
    const char *rest; /* of the path */
    const gll_type *old;
    const gll_type *new;
} walk;

__attribute__((format(printf, 2, 3))) static void append(walk *w, const char *format, ...)
{
    size_t length = strlen(w->found.name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(w->found.name + length, sizeof w->found.name - length, format, arguments);
    va_end(arguments);
}

static bool take_word(walk *w, const char *word)
{
    size_t length = strlen(word);
    bool is_there = !strncmp(w->rest, word, length) && strchr(".[", w->rest[length]);
    w->rest += is_there ? length : 0;
    return is_there;
}

static uint64_t count_elements(const gll_type *type)
{
    gll_type_info info = type_info(type);
    return info.kind == GLL_TYPE_ARRAY ? info.length * count_elements(info.element) : 1;
}

/* Goes through all dimensions of an array. An index that the path lacks is 0. */
static bool take_indices(walk *w)
{
    gll_type_info old = type_info(w->old), new = type_info(w->new);
    bool is_flattened = old.kind == GLL_TYPE_ARRAY && old.length != new.length;
    bool has_index = *w->rest == '[';
    uint64_t flat = 0, count = count_elements(w->old);
    for (; old.kind == GLL_TYPE_ARRAY; old = type_info(w->old = old.element)) {
        char *end = NULL;
        unsigned long index = *w->rest == '[' ? strtoul(w->rest + 1, &end, 10) : 0;
        if (end && (*end != ']' || index >= old.length))
            return false;
        w->rest = end ? end + 1 : w->rest;
        if (end && !is_flattened)
            append(w, "[%lu]", index);
        flat = flat * old.length + index;
        w->found.elements = old.length - (uint32_t)index;
    }
    /* An element may have become several vectors of words. */
    if (has_index && is_flattened && count > 0)
        append(w, "[%lu]", (unsigned long)(flat * (new.length / count)));
    for (; new.kind == GLL_TYPE_ARRAY; new = type_info(w->new))
        w->new = new.element;
    return true;
}

/* A member keeps its name if it can, and else its place among those that are no padding. */
static gll_member find_new_member(const gll_type *type, gll_member old, uint32_t index)
{
    static const char padding[] = "gll_padding_";
    gll_member member = {.size = sizeof member}, by_place = old;
    for (uint32_t i = 0, place = 0; gll_type_get_member(type, i, &member); i++) {
        if (!strcmp(member.name, old.name))
            return member;
        if (strncmp(member.name, padding, strlen(padding)) != 0 && place++ == index)
            by_place = member;
    }
    return by_place;
}

static bool take_member(walk *w)
{
    gll_member old = {.size = sizeof old};
    for (uint32_t i = 0; gll_type_get_member(w->old, i, &old); i++) {
        if (!take_word(w, old.name))
            continue;
        gll_member new = find_new_member(w->new, old, i);
        append(w, "%s%s", *w->found.name ? "." : "", new.name);
        w->found.membership = old;
        w->found.elements = 1;
        w->old = old.type;
        w->new = new.type;
        return true;
    }
    return false;
}

static bool take_parts(walk *w)
{
    while (take_indices(w)) {
        w->found.type = type_info(w->old);
        if (*w->rest != '.')
            return !*w->rest;
        w->rest++;
        if (!take_member(w))
            return false;
    }
    return false;
}

static bool take_variable(walk *w, const test_program *p, gll_stage kind, gll_var_info old)
{
    walk tried = *w;
    bool is_anonymous = old.flags & GLL_VAR_ANONYMOUS;
    if (is_anonymous ? !take_member(&tried) : !take_word(w, host_name(&old)))
        return false;
    gll_var_info new = find_new(p, kind, old);
    w->new = new.type;
    if (!(new.flags &GLL_VAR_ANONYMOUS))
        append(w, "%s", host_name(&new));
    return !is_anonymous || take_member(w);
}

followed follow_name(const test_program *p, gll_stage kind, gll_mode mode, const char *name)
{
    const gll_shader *shader = p->is_rewritten ? p->shaders[kind] : NULL;
    const gll_stmt *at = shader ? gll_block_first(gll_shader_body(shader)) : NULL;
    for (gll_var_info var; next_variable(&at, mode, &var);) {
        walk w = {{.elements = 1}, name, var.type, var.type};
        if (take_variable(&w, p, kind, var) && take_parts(&w))
            return w.found;
    }
    followed same = {0};
    snprintf(same.name, sizeof same.name, "%s", name);
    return same;
}

const gll_variable *follow_to_words(const followed *f, const stage *s, unsigned slot_kinds,
                                    uint32_t *element)
{
    /* Columns, and the halves of each, are further dimensions. */
    static const char zeros[] = "[0][0][0]";
    bool is_wide = f->type.rows > 0 && scalar_size(f->type.scalar) == sizeof(uint64_t);
    for (int length = 0; is_wide && length < (int)sizeof zeros; length += 3) {
        char first[sizeof f->name + sizeof zeros];
        snprintf(first, sizeof first, "%s%.*s", f->name, length, zeros);
        const gll_variable *words = stage_find_element(s, slot_kinds, first, element);
        if (words)
            return words->scalar == GLL_UINT ? words : NULL;
    }
    return NULL;
}
