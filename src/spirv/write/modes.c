/* Writes the execution modes. */
#include "spirv/write/exporter.h"

#define SETTING(name) (1ULL << IR_SETTING_##name)
#define PRIMITIVES                                                                                 \
    (SETTING(points) | SETTING(lines) | SETTING(lines_adjacency) | SETTING(triangles) |            \
     SETTING(triangles_adjacency))
#define STRIPS (SETTING(output_points) | SETTING(line_strip) | SETTING(triangle_strip))

/* What a stage must state, which a Mesa dump does not. A tessellator's modes may be in either of
 * its stages. */
static const struct {
    gll_stage stage;
    uint64_t one_of;
    const char *what;
} demands[] = {
    {GLL_STAGE_GEOMETRY, PRIMITIVES, "the primitive that it reads"},
    {GLL_STAGE_GEOMETRY, STRIPS, "the primitive that it writes"},
    {GLL_STAGE_GEOMETRY, SETTING(max_vertices), "max_vertices"},
    {GLL_STAGE_TESS_CONTROL, SETTING(vertices), "the vertices of its patch"},
};

static void check_demands(spirv_exporter *to)
{
    const ir_shader *shader = to->b->shader;
    uint64_t stated = 0;
    for (unsigned i = 0; i < IR_SETTING_COUNT; i++)
        stated |= (uint64_t)shader->settings[i].is_set << i;
    for (size_t i = 0; i < UTIL_COUNT(demands); i++) {
        if (demands[i].stage == shader->stage && !(stated & demands[i].one_of))
            EXPORT_REFUSE(to, "the shader does not state %s: add a form (layout ...)",
                          demands[i].what);
    }
}

static void enable_setting(spirv_exporter *to, ir_setting setting)
{
    switch (setting) {
    case IR_SETTING_xfb: export_enable(to, SpvCapabilityTransformFeedback); break;
    case IR_SETTING_post_depth_coverage:
        export_enable(to, SpvCapabilitySampleMaskPostDepthCoverage);
        break;
    case IR_SETTING_derivative_group_quads:
        export_enable(to, SpvCapabilityComputeDerivativeGroupQuadsNV);
        break;
    case IR_SETTING_derivative_group_linear:
        export_enable(to, SpvCapabilityComputeDerivativeGroupLinearNV);
        break;
    case IR_SETTING_pixel_center_integer:
        gll_target_needs(to->target, SPIRV_OPENGL, GLL_NOWHERE, "pixel_center_integer");
        break;
    case IR_SETTING_subgroup_uniform_control_flow:
        gll_target_needs(to->target, SPIRV_FROM_VULKAN_1_1, GLL_NOWHERE,
                         gll_ir_settings[setting].name);
        gll_target_extend(to->target, "SPV_KHR_subgroup_uniform_control_flow");
        break;
    case IR_SETTING_maximally_reconverges:
        gll_target_extend(to->target, "SPV_KHR_maximal_reconvergence");
        break;
    default: break;
    }
}

/* The tree does not say which of IEEE 754's values the shader needs, so it gets them all. */
static void keep_floats_strict(spirv_exporter *to, spirv_stream *modes, uint32_t entry,
                               uint32_t mode)
{
    ir_type_set types = (to->out->enabled_types & IR_TYPES_FLOAT) | IR_TYPES_FLOAT32;
    export_enable(to, mode == SpvExecutionModeDenormPreserve
                          ? SpvCapabilityDenormPreserve
                          : SpvCapabilitySignedZeroInfNanPreserve);
    for (; types; types &= types - 1)
        EMIT(modes, SpvOpExecutionMode, entry, mode, ir_bit_width((ir_base)util_lowest_bit(types)));
}

static void write_settings(spirv_exporter *to, spirv_stream *modes, uint32_t entry)
{
    const ir_shader *shader = to->b->shader;
    for (const spirv_mode_row *row = gll_spirv_modes; row->setting != IR_SETTING_COUNT; row++) {
        ir_setting setting = row->setting;
        if (setting == IR_SETTING_vertices && shader->stage == GLL_STAGE_GEOMETRY)
            setting = IR_SETTING_max_vertices;
        if (!shader->settings[setting].is_set || setting == IR_SETTING_origin_upper_left)
            continue;
        if (setting == IR_SETTING_strict_floats) {
            keep_floats_strict(to, modes, entry, row->mode);
            continue;
        }
        enable_setting(to, setting);
        EMIT(modes, SpvOpExecutionMode, entry, row->mode);
        if (gll_ir_settings[setting].has_number)
            gll_emit_more(modes, EMIT_LIST((uint32_t)shader->settings[setting].number));
    }
}

/* Vulkan has only the upper left origin: the first row in memory, as OpenGL's lower left is. */
static void write_fragment_modes(spirv_exporter *to, spirv_stream *modes, uint32_t entry)
{
    const ir_shader *shader = to->b->shader;
    bool is_upper =
        shader->settings[IR_SETTING_origin_upper_left].is_set || export_is_for(to, SPIRV_VULKAN);
    EMIT(modes, SpvOpExecutionMode, entry,
         is_upper ? SpvExecutionModeOriginUpperLeft : SpvExecutionModeOriginLowerLeft);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || !to->variables[stmt->var->id].is_written)
            continue;
        uint32_t built_in = gll_export_find_built_in(ir_built_in_of(stmt->var), stmt->var->name);
        if (built_in == SpvBuiltInFragDepth)
            EMIT(modes, SpvOpExecutionMode, entry, SpvExecutionModeDepthReplacing);
        if (built_in == SpvBuiltInFragStencilRefEXT)
            EMIT(modes, SpvOpExecutionMode, entry, SpvExecutionModeStencilRefReplacingEXT);
    }
}

/* The built-in WorkgroupSize overrides the mode, and needs no feature as LocalSizeId does. */
static void write_group_size(spirv_exporter *to, spirv_stream *modes, uint32_t entry)
{
    const uint32_t *size = to->b->shader->group_size;
    const ir_setting_value *ids = &to->b->shader->settings[IR_SETTING_local_size_x_id];
    EMIT(modes, SpvOpExecutionMode, entry, SpvExecutionModeLocalSize, size[0], size[1], size[2]);
    if (!ids[0].is_set && !ids[1].is_set && !ids[2].is_set)
        return;
    uint32_t axes[3];
    for (unsigned i = 0; i < 3; i++)
        axes[i] = ids[i].is_set ? gll_emit_specialization(to->out, ir_scalar_type(IR_UINT), size[i],
                                                          (uint32_t)ids[i].number)
                                : emit_uint(to->out, size[i]);
    uint32_t type = gll_emit_type(to->out, ir_vector_type(IR_UINT, 3));
    uint32_t id = gll_emit_intern_constant(to->out, SpvOpSpecConstantComposite, type, 3, axes);
    EMIT(&to->out->annotations, SpvOpDecorate, id, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
}

void gll_export_modes(spirv_exporter *to, spirv_stream *modes, uint32_t entry)
{
    const ir_shader *shader = to->b->shader;
    to->at = GLL_NOWHERE;
    check_demands(to);
    if (shader->stage == GLL_STAGE_COMPUTE)
        write_group_size(to, modes, entry);
    if (shader->stage == GLL_STAGE_FRAGMENT)
        write_fragment_modes(to, modes, entry);
    if (shader->stage == GLL_STAGE_GEOMETRY && !shader->settings[IR_SETTING_invocations].is_set)
        EMIT(modes, SpvOpExecutionMode, entry, SpvExecutionModeInvocations, 1);
    write_settings(to, modes, entry);
}
