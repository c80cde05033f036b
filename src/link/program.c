/* Keeps the items in step with the declarations. */
#include "link/program.h"

#include <stdarg.h>
#include <stdio.h>

bool gll_link_is_legacy(const ir_var *var, gll_stage stage)
{
    static const char *const varyings[] = {
        "Vertex",    "Normal",     "Color",        "SecondaryColor",      "FogCoord",
        "FragColor", "FragData",   "FrontColor",   "FrontSecondaryColor", "TexCoord",
        "BackColor", "ClipVertex", "FogFragCoord", "BackSecondaryColor",
    };
    if (!util_starts_with(var->name, "gl_"))
        return false;
    const char *name = var->name + strlen("gl_");
    if (var->mode == IR_MODE_UNIFORM)
        return !util_starts_with(name, "Max") && !util_starts_with(name, "Min");
    for (size_t i = 0; i < UTIL_COUNT(varyings); i++) {
        if (util_starts_with(name, varyings[i]) &&
            (!name[strlen(varyings[i])] || !strcmp(name + strlen(varyings[i]), "In")))
            return true;
    }
    return stage == GLL_STAGE_VERTEX && util_starts_with(name, "MultiTexCoord");
}

static bool is_built_in(const ir_var *var, gll_stage stage)
{
    const ir_type *type = ir_without_arrays(var->type);
    if (type->is_block && type->base == IR_STRUCT && !ir_is_resource(var))
        return type->members[0].built_in;
    return var->mode == IR_MODE_SYSTEM ||
           (util_starts_with(var->name, "gl_") && !gll_link_is_legacy(var, stage));
}

void gll_link_remember(link_item *item)
{
    item->was = *item->var;
    item->was.extra = util_duplicate(item->stage->program->arena, ir_var_extras(item->var),
                                     sizeof *item->was.extra);
}

static link_item *new_item(link_stage *stage, ir_stmt *declaration, link_origin origin)
{
    util_arena *arena = stage->program->arena;
    link_item *item = UTIL_NEW(arena, link_item);
    *item = (link_item){declaration->var, declaration, .stage = stage, .origin = origin};
    gll_link_remember(item);
    util_push(arena, &stage->items, item);
    while (stage->items_by_id.count <= item->var->id)
        util_push(arena, &stage->items_by_id, NULL);
    return stage->items_by_id.items[item->var->id] = item;
}

void gll_link_list_items(link_stage *stage)
{
    util_for_each (item, &stage->items)
        (*item)->var = NULL;
    ir_for_each_stmt (stmt, &stage->shader->body) {
        ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : NULL;
        if (!var || ir_is_private(var) || var->mode == IR_MODE_SHARED ||
            var->mode == IR_MODE_TASK_PAYLOAD)
            continue;
        link_item *item = link_item_of(stage, var);
        if (!item)
            item = new_item(stage, stmt,
                            is_built_in(var, stage->shader->stage) ? LINK_DRIVERS : LINK_DECLARED);
        item->var = var;
        item->declaration = stmt;
    }
}

link_item *gll_link_find_built_in(const link_stage *stage, gll_built_in built_in)
{
    util_for_each (item, &stage->items) {
        if ((*item)->var && ir_built_in_of((*item)->var) == built_in)
            return *item;
    }
    return NULL;
}

link_item *gll_link_add_item(link_stage *stage, ir_var *var, link_origin origin,
                             const link_item *before)
{
    ir_builder b = {.shader = stage->shader, .at = var->at};
    ir_block *body = &stage->shader->body;
    ir_stmt *declaration = gll_ir_declare(&b, var);
    gll_ir_link(body, before ? before->declaration : body->first, declaration);
    return new_item(stage, declaration, origin);
}

link_item *gll_link_add_uniform(link_stage *stage, const char *name, ir_base base)
{
    link_program *program = stage->program;
    ir_builder b = {.shader = stage->shader};
    ir_var *var = gll_ir_variable(&b, name, ir_scalar_type(base), IR_MODE_UNIFORM);
    link_item *item = gll_link_add_item(stage, var, LINK_MADE, NULL);
    link_item **first =
        (link_item **)gll_map_entry(program->arena, &program->new_uniforms, name, strlen(name));
    if (!*first)
        *first = item;
    else if ((*first)->stage != stage)
        item->peer = *first;
    return item;
}

static void forget(link_item *item)
{
    item->stage->items_by_id.items[item->var->id] = NULL;
    item->var = NULL;
}

void gll_link_remove(link_item *item)
{
    gll_ir_unlink(&item->stage->shader->body, item->declaration);
    forget(item);
}

ir_var *gll_link_make_private(link_item *item)
{
    ir_var *var = item->var;
    ir_value *initializer = ir_var_extras(var)->initializer;
    var->mode = IR_MODE_AUTO;
    var->qualifiers &= IR_PRECISE | IR_HIGHP | IR_MEDIUMP | IR_LOWP;
    var->extra = NULL;
    if (initializer)
        gll_ir_edit_extras(item->stage->shader, var)->initializer = initializer;
    if (util_starts_with(var->name, "gl_"))
        var->name += strlen("gl_");
    forget(item);
    return var;
}

ir_builder gll_link_builder(const link_item *item)
{
    item->stage->program->job->source = item->stage->source;
    return (ir_builder){.shader = item->stage->shader, .at = item->was.at};
}

const char *gll_link_stage_name(const link_stage *stage)
{
    return gll_ir_stage_in_words(stage->shader->stage);
}

const char *gll_link_where(const link_item *item)
{
    util_arena *arena = item->stage->program->arena;
    gll_error place = {0};
    gll_locate(&item->stage->source, item->was.at, &place);
    const char *file =
        *place.file ? place.file
                    : gll_arena_format(arena, "the %s shader", gll_link_stage_name(item->stage));
    return gll_arena_format(arena, "%s%s%.0u", file, place.line ? ":" : "", place.line);
}

void gll_link_note(link_item *item, const char *format, ...)
{
    util_arena *arena = item->stage->program->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *note = gll_arena_format_list(arena, format, arguments);
    va_end(arguments);
    util_push(arena, &item->notes, note);
}

void gll_link_fail(const link_item *item, gll_status status, const char *format, ...)
{
    gll_error error = {.size = sizeof error, .status = status};
    gll_locate(&item->stage->source, item->was.at, &error);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    gll_fail_with(item->stage->program->job, &error);
}

void gll_link_fail_stage(const link_stage *stage, gll_location at, const char *format, ...)
{
    gll_job *job = stage->program->job;
    va_list arguments;
    va_start(arguments, format);
    const char *problem = gll_arena_format_list(stage->program->arena, format, arguments);
    va_end(arguments);
    job->source = stage->source;
    gll_fail(job, GLL_ERROR_INVALID, at, "this %s shader %s", gll_link_stage_name(stage), problem);
}
