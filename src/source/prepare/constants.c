/* Only Vulkan's GLSL has specialisation constants, and only scalar ones. The others are fixed at
 * their defaults, which the reflection then says. */
#include "source/prepare/passes.h"

void gll_prepare_constants(ir_shader *shader, const glsl_language *language)
{
    ir_for_each_stmt (stmt, &shader->body) {
        ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : NULL;
        if (!var || ir_var_extras(var)->layout[IR_LAYOUT_CONSTANT_ID] == IR_ABSENT ||
            (language->vulkan && ir_is_scalar(var->type)))
            continue;
        var->extra->layout[IR_LAYOUT_FIXED_ID] = var->extra->layout[IR_LAYOUT_CONSTANT_ID];
        var->extra->layout[IR_LAYOUT_CONSTANT_ID] = IR_ABSENT;
    }
    for (unsigned axis = 0; axis < 3 && !language->vulkan; axis++)
        shader->settings[IR_SETTING_local_size_x_id + axis].is_set = false;
}
