/* Imports the entry point's execution modes. One that is not named here is refused. */
#include "spirv/import/importer.h"

static const struct {
    uint32_t mode;
    ir_setting setting;
} settings[] = {
    {SpvExecutionModeInputPoints, IR_SETTING_points},
    {SpvExecutionModeInputLines, IR_SETTING_lines},
    {SpvExecutionModeInputLinesAdjacency, IR_SETTING_lines_adjacency},
    {SpvExecutionModeTriangles, IR_SETTING_triangles},
    {SpvExecutionModeInputTrianglesAdjacency, IR_SETTING_triangles_adjacency},
    {SpvExecutionModeQuads, IR_SETTING_quads},
    {SpvExecutionModeIsolines, IR_SETTING_isolines},
    {SpvExecutionModeSpacingEqual, IR_SETTING_equal_spacing},
    {SpvExecutionModeSpacingFractionalEven, IR_SETTING_fractional_even_spacing},
    {SpvExecutionModeSpacingFractionalOdd, IR_SETTING_fractional_odd_spacing},
    {SpvExecutionModeVertexOrderCw, IR_SETTING_cw},
    {SpvExecutionModeVertexOrderCcw, IR_SETTING_ccw},
    {SpvExecutionModePointMode, IR_SETTING_point_mode},
    {SpvExecutionModeOutputVertices, IR_SETTING_vertices},
    {SpvExecutionModeOutputPoints, IR_SETTING_output_points},
    {SpvExecutionModeOutputLineStrip, IR_SETTING_line_strip},
    {SpvExecutionModeOutputTriangleStrip, IR_SETTING_triangle_strip},
    {SpvExecutionModeInvocations, IR_SETTING_invocations},
    {SpvExecutionModeXfb, IR_SETTING_xfb},
    {SpvExecutionModeOriginUpperLeft, IR_SETTING_origin_upper_left},
    {SpvExecutionModePixelCenterInteger, IR_SETTING_pixel_center_integer},
    {SpvExecutionModeEarlyFragmentTests, IR_SETTING_early_fragment_tests},
    {SpvExecutionModePostDepthCoverage, IR_SETTING_post_depth_coverage},
    {SpvExecutionModeDepthGreater, IR_SETTING_depth_greater},
    {SpvExecutionModeDepthLess, IR_SETTING_depth_less},
    {SpvExecutionModeDepthUnchanged, IR_SETTING_depth_unchanged},
    {SpvExecutionModeSubgroupUniformControlFlowKHR, IR_SETTING_subgroup_uniform_control_flow},
    {SPIRV_MODE_MAXIMALLY_RECONVERGES, IR_SETTING_maximally_reconverges},
    {SpvExecutionModeDenormPreserve, IR_SETTING_strict_floats},
    {SpvExecutionModeSignedZeroInfNanPreserve, IR_SETTING_strict_floats},
};

static void import_setting(importer *in, const uint32_t *instruction)
{
    ir_shader *shader = in->b.shader;
    size_t row = 0;
    while (row < UTIL_COUNT(settings) && settings[row].mode != instruction[2])
        row++;
    if (row == UTIL_COUNT(settings))
        gll_spirv_refuse(in->module, "execution mode", gll_spirv_mode_names, instruction[2]);

    ir_setting setting = settings[row].setting;
    if (setting == IR_SETTING_vertices && shader->stage == GLL_STAGE_GEOMETRY)
        setting = IR_SETTING_max_vertices;
    uint32_t number =
        gll_ir_settings[setting].has_number ? spirv_word(in->module, instruction, 3) : 0;
    shader->settings[setting] = (ir_setting_value){true, gll_import_layout_number(in, number)};
}

void gll_import_group_size(importer *in, unsigned axis, uint64_t size)
{
    if (size == 0 || size > INT32_MAX)
        spirv_invalid(in->module, "a work group's size must be from 1 to %d", INT32_MAX);
    in->b.shader->group_size[axis] = (uint32_t)size;
}

/* A constant that is decorated as WorkgroupSize takes precedence. */
static void import_local_size(importer *in, const uint32_t *instruction)
{
    bool has_ids = instruction[2] == SpvExecutionModeLocalSizeId;
    for (unsigned axis = 0; axis < 3 && !in->has_group_size_constant; axis++) {
        uint32_t word = spirv_word(in->module, instruction, 3 + axis);
        gll_import_group_size(in, axis, has_ids ? gll_import_integer(in, word) : word);
    }
}

/* GLL_RELAXED takes every latitude, so it is off unless the mask gives them all. */
void gll_import_fast_math(importer *in, uint64_t mask)
{
    /* NotNaN, NotInf, NSZ and AllowRecip; AllowContract, AllowReassoc and AllowTransform. */
    enum { EVERY_LATITUDE = 0x7000f };
    if (!(mask & SpvFPFastMathModeFastMask) && (mask & EVERY_LATITUDE) != EVERY_LATITUDE)
        in->b.shader->settings[IR_SETTING_strict_floats].is_set = true;
}

static void import_mode(importer *in, const uint32_t *instruction)
{
    switch (instruction[2]) {
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId: import_local_size(in, instruction); break;
    case SPIRV_MODE_FP_FAST_MATH_DEFAULT:
        gll_import_fast_math(in, gll_import_integer(in, spirv_word(in->module, instruction, 4)));
        break;
    case SpvExecutionModeOriginLowerLeft: /* these two are the tree's own rules */
    case SpvExecutionModeRoundingModeRTE:
    case SpvExecutionModeDepthReplacing: /* and these only say that a built-in is written */
    case SpvExecutionModeStencilRefReplacingEXT: break;
    default: import_setting(in, instruction);
    }
}

void gll_import_modes(importer *in)
{
    spirv_for_each_global (at, in->module) {
        if (spirv_is_mode(spirv_op(at)) && at[1] == in->entry_point[2]) {
            import_focus(in, at);
            import_mode(in, at);
        }
    }
}
