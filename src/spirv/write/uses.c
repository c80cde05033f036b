/* Finds what is done with each variable. One becomes an SSA value if it is assigned once and whole,
 * and read only later in that block, with constant indices:
 *
 *     t = a + b;  if (c) { x = t; }  y = x;      t is a value, and x an OpVariable
 */
#include "spirv/write/exporter.h"

static void walk_value(spirv_exporter *to, const ir_value *value);

static export_variable *use(spirv_exporter *to, const ir_var *var)
{
    export_variable *variable = &to->variables[var->id];
    variable->is_used = true;
    variable->in_memory |= !variable->is_in_reach || !*variable->is_in_reach;
    return variable;
}

static bool is_x_of_variable(const ir_value *value)
{
    bool is_indexed = value->kind == IR_ARRAY_REF || ir_is_op(value, IR_vector_extract);
    bool takes_x = is_indexed ? ir_is_constant(value->src[1]) && value->src[1]->bits[0] == 0
                              : value->kind == IR_SWIZZLE && value->swizzle == 0;
    return takes_x && value->src[0]->kind == IR_VAR_REF;
}

static void walk_value(spirv_exporter *to, const ir_value *value)
{
    if (value->type->base == IR_UNKNOWN && ir_root_var(value))
        gll_fail(to->out->job, GLL_ERROR_UNSUPPORTED, value->at,
                 "'%s': the input never defines its type '%s'", ir_root_var(value)->name,
                 ir_without_arrays(ir_root_var(value)->type)->name);
    bool is_varying = value->kind == IR_ARRAY_REF && !ir_is_constant(value->src[1]);
    if (is_varying && value->src[0]->type->is_concrete && ir_root_var(value))
        to->variables[ir_root_var(value)->id].in_memory = true;
    if (value->kind == IR_VAR_REF) {
        use(to, value->var)->is_used_beyond_x = true;
    } else if (is_x_of_variable(value)) {
        use(to, value->src[0]->var);
    } else {
        for (unsigned i = 0; i < value->count; i++) {
            if (value->src[i])
                walk_value(to, value->src[i]);
        }
    }
}

static void assign(spirv_exporter *to, const ir_var *var, const bool *is_in_block)
{
    export_variable *variable = &to->variables[var->id];
    variable->in_memory |= variable->is_in_reach != NULL;
    variable->is_in_reach = is_in_block;
}

static void walk_target(spirv_exporter *to, const ir_stmt *stmt, unsigned index,
                        const bool *is_in_block)
{
    const ir_value *target = stmt->src[index];
    const ir_var *var = ir_root_var(target);
    bool is_whole =
        index == 0 && target->kind == IR_VAR_REF &&
        (stmt->kind == IR_CALL || stmt->mask == util_low_mask(target->type->rows) || !stmt->mask);
    if (!is_whole)
        walk_value(to, target);
    assign(to, var, is_in_block);
    to->variables[var->id].is_used = to->variables[var->id].is_written = true;
}

static void walk_block(spirv_exporter *to, const ir_block *block)
{
    bool *is_in_block = UTIL_NEW(to->out->arena, bool);
    *is_in_block = true;
    ir_for_each_stmt (stmt, block) {
        if (stmt->kind == IR_DECLARE && ir_var_extras(stmt->var)->initializer)
            assign(to, stmt->var, is_in_block);
        if (stmt->kind == IR_CALL && !stmt->function->intrinsic)
            gll_export_function_id(to, stmt->function);
        to->has_barrier |= stmt->kind == IR_BARRIER;
        for (unsigned i = stmt->count; i-- > 0;) {
            if (stmt->src[i] && gll_ir_is_place(stmt, i))
                walk_target(to, stmt, i, is_in_block);
            else if (stmt->src[i])
                walk_value(to, stmt->src[i]);
        }
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            walk_block(to, &stmt->blocks[i]);
    }
    *is_in_block = false;
}

uint32_t gll_export_function_id(spirv_exporter *to, ir_function *function)
{
    while (to->function_ids.count <= function->id)
        util_push(to->out->arena, &to->function_ids, 0);
    if (!to->function_ids.items[function->id]) {
        to->function_ids.items[function->id] = gll_emit_new_id(to->out);
        util_push(to->out->arena, &to->functions, function);
    }
    return to->function_ids.items[function->id];
}

void gll_export_find_uses(spirv_exporter *to)
{
    static const bool ALWAYS = true;
    to->variables = UTIL_NEW_ARRAY(to->out->arena, export_variable, to->b->shader->var_count);
    for (uint32_t i = 0; i < to->functions.count; i++) {
        const ir_function *function = to->functions.items[i];
        util_for_each (parameter, &function->parameters)
            assign(to, *parameter, &ALWAYS);
        walk_block(to, &function->body);
    }
}
