/* Declares private and shared variables, constant tables and specialisation constants. */
#include "source/write/globals.h"

#include "ir/build.h"
#include "source/write/built_ins.h"
#include "source/write/code/code.h"
#include "source/write/require.h"
#include "source/write/symbols.h"
#include "source/write/types.h"

enum { NO_AXIS = 3 };

/* The axis of the work group that has the same id and the same default. */
static unsigned axis_of(const ir_shader *shader, const ir_var *var)
{
    for (unsigned axis = 0; axis < NO_AXIS; axis++) {
        ir_setting_value id = shader->settings[IR_SETTING_local_size_x_id + axis];
        if (id.is_set && (int32_t)id.number == var->extra->layout[IR_LAYOUT_CONSTANT_ID] &&
            ir_base_in(var->type->base, IR_TYPES_INT32) &&
            var->extra->initializer->bits[0] == shader->group_size[axis])
            return axis;
    }
    return NO_AXIS;
}

/* GLSL gives an id to one constant only, and to the work group besides. */
static void put_specialised(glsl_writer *w, util_map *ids, const ir_var *var)
{
    unsigned axis = axis_of(w->shader, var);
    if (axis != NO_AXIS) {
        util_put(w->out, "const ");
        gll_glsl_put_declarator(w, var);
        gll_text_format(w->out, " = %s(gl_WorkGroupSize.%c);\n", var->type->name, "xyz"[axis]);
        return;
    }
    const int32_t *id = &var->extra->layout[IR_LAYOUT_CONSTANT_ID];
    void **entry = gll_map_entry(w->arena, ids, id, sizeof *id);
    w->subject = var->name;
    if (*entry)
        gll_glsl_lacks(w, var->at, "second constant with one constant_id");
    *entry = w;
    gll_text_format(w->out, "layout(constant_id = %d) const ", *id);
    gll_glsl_put_declarator(w, var);
    util_put(w->out, " = ");
    gll_glsl_put_constant(w, var->extra->initializer);
    util_put(w->out, ";\n");
}

/* Only a table that is always read by a varying index is const. The driver would compute with any
 * other constant in doubles, or reject an index out of bounds in a branch that is never taken. */
static void put_variable(glsl_writer *w, const ir_var *var, bool is_const)
{
    const ir_value *initializer = ir_var_extras(var)->initializer;
    if (var->mode == IR_MODE_SHARED)
        util_put(w->out, "shared ");
    else if (is_const)
        util_put(w->out, "const ");
    gll_glsl_put_declarator(w, var);
    if (initializer) {
        if (gll_glsl_is_padded(w, var->type))
            gll_glsl_lacks(w, var->at, "way to initialise a struct that needs padding");
        ir_builder b = {.shader = w->shader};
        util_put(w->out, " = ");
        gll_glsl_put_constant(w, gll_ir_constant(&b, var->type, initializer->bits));
    }
    util_put(w->out, ";\n");
}

void gll_glsl_put_globals(glsl_writer *w, const glsl_reach *reach)
{
    util_map ids = {0};
    ir_for_each_stmt (stmt, &w->shader->body) {
        const ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : NULL;
        if (!var || !(ir_is_private(var) || var->mode == IR_MODE_SHARED) ||
            !glsl_is_used(reach, var) || gll_glsl_is_built_in(var))
            continue;
        gll_glsl_call_variable(w, var, gll_glsl_take_name(w, var->name, GLSL_NAME_GLOBAL));
        bool can_be_const = ir_var_extras(var)->initializer && !(var->qualifiers & IR_PRECISE) &&
                            var->id < reach->usage.count && !reach->usage.uses[var->id].is_written;
        if (can_be_const && var->extra->layout[IR_LAYOUT_CONSTANT_ID] != IR_ABSENT)
            put_specialised(w, &ids, var);
        else
            put_variable(w, var,
                         can_be_const && var->type->depth && !reach->is_read_in_place[var->id]);
    }
}
