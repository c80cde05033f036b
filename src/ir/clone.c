/* Copies of shaders. Variables, functions and types are copied when first met, so the copy
 * holds nothing that passes have removed. */
#include "ir/build.h"
#include "util/map.h"

typedef struct cloner {
    ir_builder b;
    bool owns_all; /* or else types, names and constants are shared */
    util_arena *scratch;
    ir_var **vars;           /* by the original's id */
    ir_function **functions; /* likewise */
    util_map types;          /* by the original's address */
} cloner;

static const char *clone_string(cloner *c, const char *text)
{
    return c->owns_all && text ? gll_arena_string(c->b.shader->arena, text, strlen(text)) : text;
}

static const ir_type *clone_owned_type(cloner *c, const ir_type *type);

static inline const ir_type *clone_type(cloner *c, const ir_type *type)
{
    return c->owns_all && type && type->owner ? clone_owned_type(c, type) : type;
}

static const ir_type *clone_owned_type(cloner *c, const ir_type *type)
{
    ir_type *copy = gll_map_find(&c->types, &type, sizeof type);
    if (copy)
        return copy;

    util_arena *arena = c->b.shader->arena;
    copy = util_duplicate(arena, type, sizeof *type);
    copy->owner = c->b.shader;
    copy->name = clone_string(c, type->name);
    copy->element = clone_type(c, type->element);
    if (type->members) {
        ir_member *members = util_duplicate(arena, type->members, type->length * sizeof *members);
        for (uint32_t i = 0; i < type->length; i++) {
            members[i].name = clone_string(c, members[i].name);
            members[i].type = clone_type(c, members[i].type);
        }
        copy->members = members;
    }
    *gll_map_copied_entry(c->scratch, &c->types, &type, sizeof type) = copy;
    return copy;
}

static inline ir_value *clone_value(cloner *c, ir_value *value);

static ir_var *clone_var(cloner *c, const ir_var *var)
{
    if (c->vars[var->id])
        return c->vars[var->id];
    ir_shader *shader = c->b.shader;
    ir_var *copy = c->vars[var->id] = util_duplicate(shader->arena, var, sizeof *var);
    copy->id = shader->var_count++;
    copy->read = NULL;
    copy->name = clone_string(c, var->name);
    copy->type = clone_type(c, var->type);
    if (var->extra) {
        ir_var_extra *extra = util_duplicate(shader->arena, var->extra, sizeof *extra);
        extra->initializer = clone_value(c, extra->initializer);
        extra->constant_value = clone_value(c, extra->constant_value);
        extra->declared_type = clone_type(c, extra->declared_type);
        copy->extra = extra;
    }
    return copy;
}

static ir_value *clone_node(cloner *c, const ir_value *value)
{
    if (value->kind == IR_VAR_REF) {
        c->b.at = value->at;
        return gll_ir_load(&c->b, clone_var(c, value->var));
    }
    util_arena *arena = c->b.shader->arena;
    ir_value *copy = util_allocate(arena, sizeof *value + value->count * sizeof *value->src);
    *copy = *value;
    copy->flags &= IR_VALUE_SPARSE;
    copy->type = clone_type(c, value->type);
    if (value->kind == IR_CONSTANT)
        copy->bits =
            util_duplicate(arena, value->bits, value->type->components * sizeof *value->bits);
    else
        copy->name = value->kind == IR_RECORD_REF ? clone_string(c, value->name) : NULL;
    for (unsigned i = 0; i < value->count; i++)
        copy->src[i] = clone_value(c, value->src[i]);
    return copy;
}

/* Half of all values are leaves that need no new node. */
static inline ir_value *clone_value(cloner *c, ir_value *value)
{
    if (!value || (value->kind == IR_CONSTANT && !c->owns_all))
        return value;
    const ir_var *var = value->kind == IR_VAR_REF ? c->vars[value->var->id] : NULL;
    return var && var->read && !ir_is_memory(var) ? var->read : clone_node(c, value);
}

/* Leaves the body to the statement that defines the function. */
static ir_function *clone_signature(cloner *c, const ir_function *function)
{
    if (c->functions[function->id])
        return c->functions[function->id];
    c->b.at = function->at;
    ir_function *copy = gll_ir_function(&c->b, clone_string(c, function->name),
                                        clone_type(c, function->result_type));
    copy->intrinsic = function->intrinsic;
    copy->is_subroutine_type = function->is_subroutine_type;
    util_for_each (parameter, &function->parameters)
        util_push(c->b.shader->arena, &copy->parameters, clone_var(c, *parameter));
    return c->functions[function->id] = copy;
}

static void clone_block(cloner *c, ir_block *to, const ir_block *from)
{
    util_arena *arena = c->b.shader->arena;
    ir_for_each_stmt (stmt, from) {
        ir_stmt *copy = util_allocate(arena, sizeof *stmt + stmt->count * sizeof *stmt->src);
        *copy = *stmt;
        gll_ir_link(to, NULL, copy);
        for (unsigned i = 0; i < stmt->count; i++)
            copy->src[i] = clone_value(c, stmt->src[i]);

        if (stmt->kind == IR_DECLARE) {
            copy->var = clone_var(c, stmt->var);
        } else if (stmt->kind == IR_CALL || stmt->kind == IR_FUNCTION) {
            copy->function = clone_signature(c, stmt->function);
            if (stmt->kind == IR_FUNCTION)
                clone_block(c, &copy->function->body, &stmt->function->body);
        } else if (ir_block_count(stmt)) {
            copy->blocks = UTIL_NEW_ARRAY(arena, ir_block, ir_block_count(stmt));
            for (unsigned i = 0; i < ir_block_count(stmt); i++)
                clone_block(c, &copy->blocks[i], &stmt->blocks[i]);
        }
    }
}

static ir_shader *clone_shader(util_arena *arena, const ir_shader *shader, bool owns_all)
{
    ir_shader *copy = UTIL_NEW(arena, ir_shader);
    copy->job = arena->job;
    copy->arena = arena;
    copy->stage = shader->stage;
    copy->origin = shader->origin;
    copy->origin_number = shader->origin_number;
    copy->dialect = shader->dialect;
    memcpy(copy->redeclared, shader->redeclared, sizeof copy->redeclared);
    copy->is_deep = shader->is_deep;
    copy->has_structs = shader->has_structs;
    copy->has_nested_arrays = shader->has_nested_arrays;
    copy->scalar_types = shader->scalar_types;
    memcpy(copy->group_size, shader->group_size, sizeof copy->group_size);
    memcpy(copy->settings, shader->settings, sizeof copy->settings);
    memcpy(copy->operations, shader->operations, sizeof copy->operations);

    util_arena *scratch = arena->job->scratch;
    cloner c = {
        .b = {.shader = copy},
        .owns_all = owns_all,
        .scratch = scratch,
        .vars = UTIL_NEW_ARRAY(scratch, ir_var *, shader->var_count),
        .functions = UTIL_NEW_ARRAY(scratch, ir_function *, shader->function_count),
    };
    clone_block(&c, &copy->body, &shader->body);
    return copy;
}

static void clone_source_map(util_arena *arena, util_source_map *to, const util_source_map *from)
{
    const char *file = NULL, *file_copy = NULL;
    *to = (util_source_map){.binary = from->binary};
    util_reserve(arena, &to->marks, from->marks.count);
    util_for_each (mark, &from->marks) {
        if (mark->file != file) {
            file = mark->file;
            file_copy = file ? gll_arena_string(arena, file, strlen(file)) : NULL;
        }
        to->marks.items[to->marks.count++] = (util_line_mark){mark->at, mark->line, file_copy};
    }
}

ir_shader *gll_ir_clone(gll_job *job, const ir_shader *shader)
{
    if (job != shader->job)
        clone_source_map(job->arena, &job->source, &shader->job->source);
    return clone_shader(job->arena, shader, true);
}

ir_shader *gll_ir_working_copy(util_arena *arena, const ir_shader *shader)
{
    return clone_shader(arena, shader, false);
}
