/* Shaders, statement lists, and small questions about nodes. */
#include "ir/ir.h"

const ir_var_extra gll_ir_no_extras = {
    .layout = {IR_ABSENT, IR_ABSENT, IR_ABSENT, IR_ABSENT, IR_ABSENT, IR_ABSENT, IR_ABSENT,
               IR_ABSENT, IR_ABSENT, IR_ABSENT, IR_ABSENT, IR_ABSENT, IR_ABSENT, IR_ABSENT},
};
_Static_assert(IR_LAYOUT_COUNT == 14, "each layout qualifier starts absent");

ir_var_extra *gll_ir_edit_extras(ir_shader *shader, ir_var *var)
{
    if (!var->extra)
        var->extra = util_duplicate(shader->arena, &gll_ir_no_extras, sizeof gll_ir_no_extras);
    return var->extra;
}

ir_shader *gll_ir_shader_create(gll_job *job)
{
    ir_shader *shader = UTIL_NEW(job->arena, ir_shader);
    shader->job = job;
    shader->arena = job->arena;
    return shader;
}

ir_function *gll_ir_find_main(const ir_shader *shader)
{
    ir_function *found = NULL;
    ir_for_each_stmt (stmt, &shader->body) {
        bool is_main = stmt->kind == IR_FUNCTION && stmt->function->parameters.count == 0 &&
                       !strcmp(stmt->function->name, "main");
        if (is_main && !(found && found->body.first))
            found = stmt->function;
    }
    return found;
}

bool gll_ir_is_place(const ir_stmt *stmt, unsigned index)
{
    if (index == 0)
        return stmt->kind == IR_ASSIGN || stmt->kind == IR_CALL;
    if (stmt->kind != IR_CALL)
        return false;
    const ir_function *callee = stmt->function;
    if (callee->intrinsic)
        return index == 1 && gll_ir_intrinsics[callee->intrinsic].family == IR_FAMILY_ATOMIC;
    ir_mode mode = callee->parameters.items[index - 1]->mode;
    return mode == IR_MODE_OUT || mode == IR_MODE_INOUT;
}

static bool is_per_patch(const ir_var *var)
{
    const ir_type *element = ir_without_arrays(var->type);
    gll_built_in built_in = ir_built_in_of(var);
    return var->qualifiers & IR_PATCH || built_in == GLL_BUILT_IN_TessLevelInner ||
           built_in == GLL_BUILT_IN_TessLevelOuter ||
           (element->base == IR_STRUCT && element->members[0].qualifiers & IR_PATCH);
}

bool gll_ir_is_per_vertex(const ir_shader *shader, const ir_var *var)
{
    gll_stage stage = shader->stage;
    bool takes_primitives = stage == GLL_STAGE_TESS_CONTROL || stage == GLL_STAGE_TESS_EVALUATION ||
                            stage == GLL_STAGE_GEOMETRY;
    bool has_vertices = var->mode == IR_MODE_INPUT
                            ? takes_primitives
                            : var->mode == IR_MODE_OUTPUT && stage == GLL_STAGE_TESS_CONTROL;
    return has_vertices && var->type->base == IR_ARRAY && !is_per_patch(var);
}

void gll_ir_move_into_main(ir_shader *shader, ir_function *main)
{
    ir_stmt *start = main->body.first;
    for (ir_stmt *stmt = shader->body.first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == IR_DECLARE || stmt->kind == IR_FUNCTION)
            continue;
        gll_ir_unlink(&shader->body, stmt);
        gll_ir_link(&main->body, start, stmt);
    }
}

const char *gll_ir_stage_in_words(gll_stage stage)
{
    static const char *const words[] = {
        [GLL_STAGE_UNKNOWN] = "unknown",
        [GLL_STAGE_VERTEX] = "vertex",
        [GLL_STAGE_TESS_CONTROL] = "tessellation control",
        [GLL_STAGE_TESS_EVALUATION] = "tessellation evaluation",
        [GLL_STAGE_GEOMETRY] = "geometry",
        [GLL_STAGE_FRAGMENT] = "fragment",
        [GLL_STAGE_COMPUTE] = "compute",
    };
    return words[stage];
}
