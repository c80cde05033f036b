/* Keeps specialisation constants open, for GLL_KEEP_CONSTANT_IDS. Each becomes a private variable,
 * and what is computed from them is assigned before main:
 *
 *     layout(constant_id = 0) const int a = 2;      (constant_id=0) int a = 2;
 *     layout(constant_id = 1) const int n = 4;      (fixed_id=1) int n = 4;
 *     const int b = a + 1;                          int b;  b = a + 1;
 *     shared float cache[n * 2];                    shared float cache[8];
 *
 * The tree's types have numbers for lengths. So a constant on which one depends is fixed at its
 * default, in all its uses, and so is one that gives an operand that must be a constant.
 */
#include "spirv/common.h"
#include "spirv/import/declarations.h"
#include "spirv/import/instructions.h"
#include "util/map.h"

static const spirv_decoration *spec_id_of(importer *in, uint32_t id)
{
    return spirv_find_decoration(in->module, id, SpvDecorationSpecId);
}

static bool depends_on_host(importer *in, const uint32_t *constant)
{
    spirv_id_range operands = gll_spirv_constant_operands(constant);
    for (const uint32_t *id = operands.first; id < operands.end; id++) {
        if (import_item_of(in, *id, IMPORT_VALUE)->is_open)
            return true;
    }
    return false;
}

/* Imports the instruction once more, as code at the top level. */
static void compute(importer *in, ir_var *var, const uint32_t *computation)
{
    import_scope top = {.block = &in->b.shader->body};
    import_function nowhere = {0};
    in->scope = &top;
    in->function = &nowhere;
    if (!gll_import_operation(in, computation))
        gll_import_composite(in, computation);
    gll_import_effect(in, ir_assign(&in->b, var, gll_import_value(in, computation[2])));
    in->scope = NULL;
    in->function = NULL;
}

static ir_var *variable_for(importer *in, uint32_t id)
{
    const char *name = spirv_name_of(in->module, id);
    bool has_name = *name && !gll_ir_find_built_in(name);
    return gll_ir_variable(
        &in->b, has_name ? import_string(in, name) : gll_import_numbered_name(in, "constant", id),
        in->items[id].value->type, IR_MODE_AUTO);
}

void gll_import_open_constant(importer *in, const uint32_t *constant, const uint32_t *computation)
{
    uint32_t id = constant[2];
    if (computation ? !depends_on_host(in, constant) : !spec_id_of(in, id))
        return;
    import_item item = in->items[id];
    ir_var *var = variable_for(in, id);
    gll_import_variable_info(in, var)->is_stable = true;
    gll_ir_link(&in->b.shader->body, NULL, gll_ir_declare(&in->b, var));
    if (computation)
        compute(in, var, computation);
    else
        gll_ir_edit_extras(in->b.shader, var)->initializer = gll_import_copy_tree(in, item.value);
    item.is_open = true;
    in->items[id] = item;
    in->open_constants[id] = var;
    in->has_open_constants = true;
}

uint64_t gll_import_group_axis(importer *in, uint32_t id, unsigned axis)
{
    const import_item *item = import_item_of(in, id, IMPORT_VALUE);
    if (!item->is_open || !spec_id_of(in, id) ||
        !ir_base_in(item->value->type->base, IR_TYPES_INT32))
        return gll_import_integer(in, id);
    in->b.shader->settings[IR_SETTING_local_size_x_id + axis] =
        (ir_setting_value){true, gll_import_layout_number(in, spec_id_of(in, id)->value)};
    return item->value->bits[0];
}

void gll_import_number_constants(importer *in)
{
    UTIL_ARRAY(const uint32_t *) open = {0};
    spirv_for_each_global (at, in->module) {
        if (spirv_describe(spirv_op(at))->result_word == 2 && in->items[at[2]].is_open)
            util_push(in->arena, &open, at);
    }

    /* Operands come before their users, and several constants may share a SpecId. */
    util_map fixed_ids = {0};
    for (uint32_t i = open.count; i-- > 0;) {
        uint32_t id = open.items[i][2];
        if (!in->items[id].is_fixed)
            continue;
        spirv_id_range operands = gll_spirv_constant_operands(open.items[i]);
        for (const uint32_t *operand = operands.first; operand < operands.end; operand++)
            in->items[*operand].is_fixed = true;
        if (spec_id_of(in, id))
            *gll_map_entry(in->arena, &fixed_ids, &spec_id_of(in, id)->value, sizeof id) = in;
    }

    util_for_each (constant, &open) {
        import_focus(in, *constant);
        const spirv_decoration *number = spec_id_of(in, (*constant)[2]);
        ir_var *var = in->open_constants[(*constant)[2]];
        if (!number || !ir_var_extras(var)->initializer)
            continue;
        bool is_fixed = gll_map_find(&fixed_ids, &number->value, sizeof number->value);
        var->extra->layout[is_fixed ? IR_LAYOUT_FIXED_ID : IR_LAYOUT_CONSTANT_ID] =
            gll_import_layout_number(in, number->value);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        ir_setting_value *size = &in->b.shader->settings[IR_SETTING_local_size_x_id + axis];
        if (gll_map_find(&fixed_ids, &size->number, sizeof size->number))
            *size = (ir_setting_value){0};
    }
}

void gll_import_list_constants(importer *in)
{
    spirv_for_each_global (at, in->module) {
        SpvOp op = spirv_op(at);
        bool is_scalar =
            op == SpvOpSpecConstant || op == SpvOpSpecConstantTrue || op == SpvOpSpecConstantFalse;
        if (!is_scalar || !spec_id_of(in, at[2]) || in->items[at[2]].kind != IMPORT_VALUE)
            continue;
        import_focus(in, at);
        ir_var *var = variable_for(in, at[2]);
        ir_var_extra *extra = gll_ir_edit_extras(in->b.shader, var);
        extra->initializer = gll_import_copy_tree(in, in->items[at[2]].value);
        extra->layout[IR_LAYOUT_FIXED_ID] =
            gll_import_layout_number(in, spec_id_of(in, at[2])->value);
        gll_ir_link(&in->b.shader->body, NULL, gll_ir_declare(&in->b, var));
    }
}
