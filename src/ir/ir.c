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
