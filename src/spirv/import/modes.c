/* Imports the entry point's execution modes. One that neither this file nor tables.c names is
 * refused. */
#include "spirv/import/declarations.h"
#include "spirv/tables.h"

static void import_setting(importer *in, const uint32_t *instruction)
{
    ir_shader *shader = in->b.shader;
    const spirv_mode_row *row = gll_spirv_modes;
    while (row->setting != IR_SETTING_COUNT && row->mode != instruction[2])
        row++;
    if (row->setting == IR_SETTING_COUNT)
        gll_spirv_refuse(in->module, "execution mode", gll_spirv_mode_names, instruction[2]);

    ir_setting setting = row->setting;
    if (setting == IR_SETTING_vertices && shader->stage == GLL_STAGE_GEOMETRY)
        setting = IR_SETTING_max_vertices;
    uint32_t number =
        gll_ir_settings[setting].has_number ? spirv_word(in->module, instruction, 3) : 0;
    shader->settings[setting] = (ir_setting_value){true, gll_import_layout_number(in, number)};
}

static void import_mode(importer *in, const uint32_t *instruction)
{
    switch (instruction[2]) {
    case SPIRV_MODE_FP_FAST_MATH_DEFAULT:
        gll_import_fast_math(in, gll_import_integer(in, spirv_word(in->module, instruction, 4)));
        break;
    case SpvExecutionModeLocalSize: /* see import_group_size */
    case SpvExecutionModeLocalSizeId:
    case SpvExecutionModeOriginLowerLeft: /* these two are the tree's own rules */
    case SpvExecutionModeRoundingModeRTE:
    case SpvExecutionModeDepthReplacing: /* and these only say that a built-in is written */
    case SpvExecutionModeStencilRefReplacingEXT: break;
    default: import_setting(in, instruction);
    }
}

/* Takes a mode, or the constant that is the built-in WorkgroupSize. */
static void import_group_size(importer *in, const uint32_t *instruction)
{
    import_focus(in, instruction);
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t size;
        bool is_mode = spirv_is_mode(spirv_op(instruction));
        if (is_mode ? instruction[2] == SpvExecutionModeLocalSizeId
                    : spirv_op(instruction) == SpvOpSpecConstantComposite)
            size = gll_import_group_axis(in, spirv_word(in->module, instruction, 3 + axis), axis);
        else if (!is_mode)
            size = gll_spirv_coerce(&in->b, gll_import_fixed_value(in, instruction[2]),
                                    ir_vector_type(IR_UINT, 3))
                       ->bits[axis];
        else
            size = spirv_word(in->module, instruction, 3 + axis);
        if (size == 0 || size > INT32_MAX)
            spirv_invalid(in->module, "a work group's size must be from 1 to %d", INT32_MAX);
        in->b.shader->group_size[axis] = (uint32_t)size;
    }
}

void gll_import_modes(importer *in, const uint32_t *entry)
{
    spirv_for_each_leading (at, in->module) {
        if (spirv_is_mode(spirv_op(at)) && at[1] == entry[2]) {
            import_focus(in, at);
            import_mode(in, at);
        }
    }
    const uint32_t *group_size = gll_spirv_find_group_size(in->module, entry);
    if (group_size)
        import_group_size(in, group_size);
}
