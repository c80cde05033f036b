/* The comment at the top of a stage's GLSL: a line for each change that the host must know of.
 *
 *     // type_UBO was named type.UBO.
 *     // type_UBO had set 0, binding 1; the host must set it.
 */
#include "link/report/changes.h"
#include "link/varying.h"
#include "util/map.h"

typedef struct commenter {
    util_text out;
    const char *subject;
} commenter;

/* Nothing in a name may end the line, or join it to the next. */
static void put_text(commenter *c, const char *text)
{
    size_t start = c->out.size;
    util_put(&c->out, text);
    for (char *at = c->out.bytes + start, *end = c->out.bytes + c->out.size; at < end; at++) {
        if (*at < ' ' || *at > '~' || *at == '\\')
            *at = '?';
    }
}

static void begin_line(commenter *c, const char *words)
{
    util_put(&c->out, "// ");
    put_text(c, c->subject);
    util_put_char(&c->out, ' ');
    put_text(c, words);
}

static void end_line(commenter *c, const char *words)
{
    put_text(c, words);
    util_put(&c->out, ".\n");
}

static void put_number(commenter *c, const char *words, int32_t number)
{
    util_put(&c->out, words);
    gll_text_signed(&c->out, number);
}

static void put_binding(commenter *c, const ir_var *var)
{
    if (link_has(var, IR_LAYOUT_SET)) {
        put_number(c, "set ", link_layout(var, IR_LAYOUT_SET));
        util_put(&c->out, ", ");
    }
    if (link_has(var, IR_LAYOUT_BINDING))
        put_number(c, "binding ", link_layout(var, IR_LAYOUT_BINDING));
    else
        util_put(&c->out, "no binding");
}

static void tell_halves(commenter *c, const link_item *item)
{
    begin_line(c, "is the texture ");
    put_text(c, item->texture->was.name);
    if (!item->sampler) {
        end_line(c, " with any sampler");
        return;
    }
    util_put(&c->out, " with the sampler ");
    put_text(c, item->sampler->was.name);
    util_put(&c->out, ", which had ");
    put_binding(c, &item->sampler->was);
    end_line(c, "");
}

static void tell_binding(commenter *c, const ir_var *was, const ir_var *now)
{
    bool keeps_set = !link_has(was, IR_LAYOUT_SET) || link_has(now, IR_LAYOUT_SET) ||
                     (link_layout(was, IR_LAYOUT_SET) == 0 && link_has(now, IR_LAYOUT_BINDING));
    if (keeps_set && link_layout(was, IR_LAYOUT_BINDING) == link_layout(now, IR_LAYOUT_BINDING))
        return;
    begin_line(c, "had ");
    put_binding(c, was);
    if (link_has(now, IR_LAYOUT_BINDING)) {
        util_put(&c->out, "; it now has ");
        put_binding(c, now);
    }
    end_line(c, link_has(now, IR_LAYOUT_BINDING) ? "" : "; the host must set it");
}

static void tell_location(commenter *c, const link_item *item)
{
    int32_t was = gll_link_location(&item->was), now = gll_link_location(item->var);
    if (was == now)
        return;
    begin_line(c, was == IR_ABSENT ? "had no location" : "had");
    if (was != IR_ABSENT)
        put_number(c, " location ", was);
    if (now != IR_ABSENT)
        put_number(c, "; it now has location ", now);
    end_line(c, now == IR_ABSENT ? "; the host must look it up" : "");
}

static bool has_nested_arrays(util_arena *arena, util_map *seen, const ir_type *const *type)
{
    if ((*type)->base == IR_ARRAY)
        return (*type)->element->base == IR_ARRAY ||
               has_nested_arrays(arena, seen, &(*type)->element);
    if ((*type)->depth < 2 || gll_map_find(seen, type, sizeof *type))
        return false;
    *gll_map_entry(arena, seen, type, sizeof *type) = seen;
    for (uint32_t i = 0; i < (*type)->length; i++) {
        if (has_nested_arrays(arena, seen, &(*type)->members[i].type))
            return true;
    }
    return false;
}

static void tell_type(commenter *c, const link_item *item)
{
    util_arena *arena = c->out.arena;
    const ir_type *was = item->was.type, *now = item->var->type;
    bool is_retyped = link_is_retyped(item);
    bool is_flattened = was != now && has_nested_arrays(arena, &(util_map){0}, &item->was.type) &&
                        !has_nested_arrays(arena, &(util_map){0}, &now);
    if ((is_retyped || is_flattened) && ir_without_arrays(now)->base != IR_STRUCT) {
        begin_line(c, "was ");
        put_text(c, gll_ir_type_name(arena, was));
        util_put(&c->out, "; it is now ");
        end_line(c, gll_ir_type_name(arena, now));
        return;
    }
    if (is_retyped) {
        begin_line(c, "holds its 64-bit values as pairs of words, the low one first");
        end_line(c, "");
    }
    if (is_retyped && ir_without_arrays(now)->length != ir_without_arrays(was)->length) {
        begin_line(c, "has new members: padding, or in NAME_z a vector's third component");
        end_line(c, "");
    }
    if (is_flattened) {
        begin_line(c, "holds its arrays of arrays as flat ones");
        end_line(c, "");
    }
}

/* Push constants that have become a struct were set under their instance's name. */
static const char *old_name_of(const link_item *item)
{
    bool is_struct =
        item->var && item->was.qualifiers & IR_PUSH_CONSTANT && !link_is_block(item->var);
    return is_struct ? item->was.name : link_name(&item->was);
}

static void tell_varying(commenter *c, const link_item *item)
{
    c->subject = old_name_of(item);
    begin_line(c, "had");
    put_number(c, " location ", gll_link_location(&item->was));
    util_put(&c->out, "; it now links by name");
    if (strcmp(c->subject, link_name(item->var)) != 0) {
        util_put(&c->out, ", as ");
        put_text(c, link_name(item->var));
    }
    end_line(c, "");
}

static void tell_item(commenter *c, const link_item *item)
{
    const char *old_name = old_name_of(item);
    bool is_own = item->var && item->origin == LINK_DECLARED;
    if (is_own && link_is_varying(item) && gll_link_location(&item->was) != IR_ABSENT &&
        gll_link_location(item->var) == IR_ABSENT) {
        tell_varying(c, item);
        tell_type(c, item);
        return;
    }

    c->subject = item->var ? link_name(item->var) : old_name;
    if (item->texture)
        tell_halves(c, item);
    if (is_own && strcmp(c->subject, old_name) != 0) {
        begin_line(c, "was named ");
        end_line(c, old_name);
    }
    util_for_each (note, &item->notes) {
        begin_line(c, *note);
        end_line(c, "");
    }
    if (!item->var)
        return;
    tell_binding(c, &item->was, item->var);
    if (is_own) {
        tell_location(c, item);
        tell_type(c, item);
    }
}

static void tell_stage(commenter *c, const link_stage *stage)
{
    ir_for_each_stmt (stmt, &stage->shader->body) {
        if (stmt->kind != IR_DECLARE || !link_has(stmt->var, IR_LAYOUT_FIXED_ID))
            continue;
        c->subject = stmt->var->name;
        begin_line(c, "had");
        put_number(c, " constant_id ", link_layout(stmt->var, IR_LAYOUT_FIXED_ID));
        end_line(c, "; its value is now fixed");
    }
    if (stage->lost_setting) {
        c->subject = stage->lost_setting;
        begin_line(c, "is gone");
        end_line(c, "");
    }
}

const char *gll_link_comment(const link_program *program, size_t stage)
{
    commenter c = {.out = {.arena = program->arena}};
    util_for_each (item, &program->stages[stage].items) {
        if (link_is_reported(*item))
            tell_item(&c, *item);
    }
    tell_stage(&c, &program->stages[stage]);
    return gll_text_string(&c.out);
}
