/* The decorations of variables and members, and what each built-in needs. */
#include "spirv/write/exporter.h"

/* ---- Built-ins ---- */

enum {
    VERTEX = EXPORT_STAGE(VERTEX),
    CONTROL = EXPORT_STAGE(TESS_CONTROL),
    EVALUATION = EXPORT_STAGE(TESS_EVALUATION),
    GEOMETRY = EXPORT_STAGE(GEOMETRY),
    FRAGMENT = EXPORT_STAGE(FRAGMENT),
    ANY_STAGE = VERTEX | CONTROL | EVALUATION | GEOMETRY | FRAGMENT | EXPORT_STAGE(COMPUTE),
};

/* GLSL's and Mesa's other names for built-ins that SPIR-V has. */
static const struct {
    const char *name;
    SpvBuiltIn built_in;
} aliases[] = {
    {"gl_PrimitiveIDIn", SpvBuiltInPrimitiveId},
    {"gl_SampleMaskIn", SpvBuiltInSampleMask},
    {"gl_FragDepthEXT", SpvBuiltInFragDepth},
    {"gl_FragStencilRefARB", SpvBuiltInFragStencilRefEXT},
    {"gl_FragStencilRefEXT", SpvBuiltInFragStencilRefEXT},
    {"gl_InstanceIDARB", SpvBuiltInInstanceId},
    {"gl_BaseVertexARB", SpvBuiltInBaseVertex},
    {"gl_BaseInstanceARB", SpvBuiltInBaseInstance},
    {"gl_DrawIDARB", SpvBuiltInDrawIndex},
    {"gl_SubGroupSizeARB", SpvBuiltInSubgroupSize},
    {"gl_SubGroupInvocationARB", SpvBuiltInSubgroupLocalInvocationId},
    {"gl_TessLevelInnerMESA", SpvBuiltInTessLevelInner},
    {"gl_TessLevelOuterMESA", SpvBuiltInTessLevelOuter},
};

#define NEEDS(name, stages, capability)                                                            \
    {                                                                                              \
        SpvBuiltIn##name, stages, SpvCapability##capability                                        \
    }
static const struct {
    SpvBuiltIn built_in;
    unsigned stages;
    SpvCapability capability;
} needs[] = {
    NEEDS(PointSize, CONTROL | EVALUATION, TessellationPointSize),
    NEEDS(PointSize, GEOMETRY, GeometryPointSize),
    NEEDS(ClipDistance, ANY_STAGE, ClipDistance),
    NEEDS(CullDistance, ANY_STAGE, CullDistance),
    NEEDS(BaseVertex, ANY_STAGE, DrawParameters),
    NEEDS(BaseInstance, ANY_STAGE, DrawParameters),
    NEEDS(DrawIndex, ANY_STAGE, DrawParameters),
    NEEDS(PrimitiveId, FRAGMENT, Geometry),
    NEEDS(Layer, FRAGMENT, Geometry),
    NEEDS(Layer, VERTEX | CONTROL | EVALUATION, ShaderViewportIndexLayerEXT),
    NEEDS(ViewportIndex, ANY_STAGE, MultiViewport),
    NEEDS(ViewportIndex, VERTEX | CONTROL | EVALUATION, ShaderViewportIndexLayerEXT),
    NEEDS(ViewIndex, ANY_STAGE, MultiView),
    NEEDS(DeviceIndex, ANY_STAGE, DeviceGroup),
    NEEDS(SampleId, ANY_STAGE, SampleRateShading),
    NEEDS(SamplePosition, ANY_STAGE, SampleRateShading),
    NEEDS(FragStencilRefEXT, ANY_STAGE, StencilExportEXT),
    NEEDS(NumSubgroups, ANY_STAGE, GroupNonUniform),
    NEEDS(SubgroupId, ANY_STAGE, GroupNonUniform),
};

uint32_t gll_export_find_built_in(gll_built_in built_in, const char *name)
{
    for (size_t i = 0; built_in && i < UTIL_COUNT(aliases); i++) {
        if (!strcmp(name, aliases[i].name))
            return aliases[i].built_in;
    }
    return gll_spirv_built_ins[built_in];
}

void gll_export_enable_built_in(spirv_exporter *to, uint32_t built_in, const char *name)
{
    for (size_t i = 0; i < UTIL_COUNT(needs); i++) {
        if ((uint32_t)needs[i].built_in == built_in && needs[i].stages >> to->b->shader->stage & 1)
            export_enable(to, needs[i].capability);
    }
    bool is_mask = built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
    if (is_mask || built_in == SpvBuiltInSubgroupSize ||
        built_in == SpvBuiltInSubgroupLocalInvocationId)
        export_enable(to, !export_is_for(to, SPIRV_FROM_VULKAN_1_1) ? SpvCapabilitySubgroupBallotKHR
                          : is_mask ? SpvCapabilityGroupNonUniformBallot
                                    : SpvCapabilityGroupNonUniform);
    gll_target_needs(to->target, gll_target_environments_of_built_in(built_in), to->at, name);
}

/* ---- Qualifiers ---- */

/* Of a variable or a member. */
typedef struct qualities {
    uint32_t qualifiers;
    gll_interpolation interpolation;
    int32_t layout[IR_LAYOUT_COUNT];
} qualities;

enum {
    VARYING_QUALIFIERS = IR_CENTROID | IR_SAMPLE,
    MEMORY_QUALIFIERS = IR_READONLY | IR_WRITEONLY | IR_COHERENT | IR_VOLATILE | IR_RESTRICT,
    CAPTURE_LAYOUTS = 1 << IR_LAYOUT_STREAM | 1 << IR_LAYOUT_XFB_BUFFER |
                      1 << IR_LAYOUT_XFB_OFFSET | 1 << IR_LAYOUT_XFB_STRIDE,
    LOCATION_LAYOUTS = 1 << IR_LAYOUT_LOCATION | 1 << IR_LAYOUT_COMPONENT,
};

static void keep_layouts(qualities *of, unsigned kept)
{
    for (unsigned i = 0; i < IR_LAYOUT_COUNT; i++) {
        if (!(kept >> i & 1))
            of->layout[i] = IR_ABSENT;
    }
}

static bool has(const qualities *of, const spirv_decoration_row *row)
{
    switch (row->carrier) {
    case SPIRV_QUALIFIER: return of->qualifiers & row->meaning;
    case SPIRV_LAYOUT: return of->layout[row->meaning] != IR_ABSENT;
    default: return of->interpolation == row->meaning;
    }
}

static void enable_decoration(spirv_exporter *to, uint32_t kind)
{
    if (kind == SpvDecorationSample)
        export_enable(to, SpvCapabilitySampleRateShading);
    if (kind == SpvDecorationStream)
        export_enable(to, SpvCapabilityGeometryStreams);
    if (kind == SpvDecorationXfbBuffer || kind == SpvDecorationXfbStride)
        export_enable(to, SpvCapabilityTransformFeedback);
    if (kind == SpvDecorationExplicitInterpAMD)
        gll_target_extend(to->target, "SPV_AMD_shader_explicit_vertex_parameter");
}

static void decorate(spirv_exporter *to, const qualities *of, uint32_t id, uint32_t member)
{
    for (const spirv_decoration_row *row = gll_spirv_decorations; row->kind != SPIRV_NONE; row++) {
        if (!has(of, row))
            continue;
        enable_decoration(to, row->kind);
        gll_emit_decoration(to->out, id, member, (SpvDecoration)row->kind);
        if (row->carrier == SPIRV_LAYOUT)
            gll_emit_more(&to->out->annotations, EMIT_LIST((uint32_t)of->layout[row->meaning]));
    }
}

/* Leaves what SPIR-V allows on an input or an output, or on a member of one, and adds what it
 * demands. */
static void settle_varying(spirv_exporter *to, const ir_var *var, const ir_type *type,
                           uint32_t built_in, qualities *of)
{
    unsigned stage = 1U << to->b->shader->stage;
    bool is_output = var->mode == IR_MODE_OUTPUT;
    if (of->qualifiers & IR_EXPLICIT_INVARIANT)
        of->qualifiers |= IR_INVARIANT;
    of->qualifiers &= IR_MEDIUMP | IR_MEMBER_QUALIFIERS | (is_output ? 0 : IR_VOLATILE);
    if (export_is_tessellation_level(built_in))
        of->qualifiers |= IR_PATCH;
    if (stage == (is_output ? FRAGMENT : VERTEX) || built_in != SPIRV_NONE) {
        of->qualifiers &= ~(uint32_t)VARYING_QUALIFIERS;
        of->interpolation = GLL_INTERPOLATION_DEFAULT;
    }
    ir_type_set flat_types =
        IR_TYPES_INTEGER | IR_TYPES_DOUBLE | (built_in == SPIRV_NONE ? IR_TYPES_BOOL : 0);
    if (stage == FRAGMENT && !is_output && !ir_without_arrays(type)->is_block &&
        type->contains & flat_types)
        of->interpolation = GLL_INTERPOLATION_FLAT;

    int32_t *stream = &of->layout[IR_LAYOUT_STREAM];
    if (*stream > IR_STREAM_BY_COMPONENT)
        EXPORT_REFUSE(to, "'%s': its components go to different streams", var->name);
    if (*stream == 0 || *stream == IR_STREAM_BY_COMPONENT)
        *stream = IR_ABSENT;
    keep_layouts(
        of,
        (is_output ? CAPTURE_LAYOUTS : 0) | (built_in == SPIRV_NONE ? LOCATION_LAYOUTS : 0) |
            (is_output && stage == FRAGMENT && built_in == SPIRV_NONE ? 1 << IR_LAYOUT_INDEX : 0));
}

static void settle_resource(spirv_exporter *to, const ir_var *var, uint32_t id, qualities *of)
{
    const ir_type *type = ir_without_arrays(var->type);
    bool is_memory = var->mode == IR_MODE_STORAGE || ir_is_opaque(type, GLL_OPAQUE_IMAGE);
    of->qualifiers &= IR_MEDIUMP | (is_memory ? MEMORY_QUALIFIERS : 0);
    of->interpolation = GLL_INTERPOLATION_DEFAULT;
    if (var->qualifiers & IR_PUSH_CONSTANT) {
        keep_layouts(of, 0);
    } else if (ir_is_opaque(type, GLL_OPAQUE_COUNTER)) {
        EMIT(&to->out->annotations, SpvOpDecorate, id, SpvDecorationOffset,
             (uint32_t)UTIL_MAX(of->layout[IR_LAYOUT_OFFSET], 0));
        keep_layouts(of, 1 << IR_LAYOUT_BINDING);
    } else if (export_is_bound(var)) {
        of->layout[IR_LAYOUT_SET] = UTIL_MAX(of->layout[IR_LAYOUT_SET], 0);
        keep_layouts(of,
                     1 << IR_LAYOUT_SET | 1 << IR_LAYOUT_BINDING | 1 << IR_LAYOUT_INPUT_ATTACHMENT);
    } else {
        keep_layouts(of, 1 << IR_LAYOUT_LOCATION);
    }
}

static void decorate_built_in(spirv_exporter *to, uint32_t built_in, uint32_t id, uint32_t member)
{
    if (built_in == SPIRV_NONE)
        return;
    gll_emit_decoration(to->out, id, member, SpvDecorationBuiltIn);
    gll_emit_more(&to->out->annotations, 1, &built_in);
}

static bool locates_members(const ir_type *type)
{
    return type->is_block &&
           (type->members[0].layout[IR_LAYOUT_LOCATION] || type->members[0].built_in);
}

void gll_export_decorate_variable(spirv_exporter *to, const ir_var *var, uint32_t id)
{
    const ir_var_extra *extras = ir_var_extras(var);
    const ir_type *type = ir_without_arrays(var->type);
    qualities of = {var->qualifiers & ~(uint32_t)IR_MEDIUMP, extras->interpolation, {0}};
    memcpy(of.layout, extras->layout, sizeof of.layout);
    if (var->qualifiers & (IR_MEDIUMP | IR_LOWP) &&
        ir_base_in(type->base, IR_TYPES_INT32 | IR_TYPES_FLOAT32 | IR_TYPE_BIT(IR_OPAQUE)))
        of.qualifiers |= IR_MEDIUMP;

    if (export_is_input_or_output(var)) {
        uint32_t built_in = gll_export_find_built_in(extras->built_in, var->name);
        decorate_built_in(to, built_in, id, SPIRV_WHOLE);
        settle_varying(to, var, var->type, built_in, &of);
        if (locates_members(type))
            keep_layouts(&of, CAPTURE_LAYOUTS);
    } else if (var->mode == IR_MODE_UNIFORM || var->mode == IR_MODE_STORAGE) {
        settle_resource(to, var, id, &of);
    } else {
        of.qualifiers &= IR_MEDIUMP | (var->mode == IR_MODE_SHARED ? IR_COHERENT | IR_VOLATILE : 0);
        of.interpolation = GLL_INTERPOLATION_DEFAULT;
        keep_layouts(&of, 0);
    }
    decorate(to, &of, id, SPIRV_WHOLE);
}

void gll_export_decorate_member(spirv_exporter *to, const ir_var *root, uint32_t id, uint32_t index)
{
    const ir_type *block = ir_without_arrays(root->type);
    if (!export_is_input_or_output(root) || !block->is_block)
        return;
    const ir_member *member = &block->members[index];
    qualities of = {member->qualifiers, (gll_interpolation)member->interpolation, {0}};
    for (unsigned i = 0; i < IR_LAYOUT_COUNT; i++)
        of.layout[i] = (int32_t)(member->layout[i] - 1);
    uint32_t built_in = gll_export_find_built_in(member->built_in, member->name);
    bool is_placed = built_in != SPIRV_NONE || of.layout[IR_LAYOUT_LOCATION] != IR_ABSENT;
    if (is_placed != locates_members(block) || !member->built_in != !block->members[0].built_in)
        EXPORT_REFUSE(to, "'%s' in '%s': all members must be built-ins, or have locations, or none",
                      member->name, block->name);
    decorate_built_in(to, built_in, id, index);
    settle_varying(to, root, member->type, built_in, &of);
    decorate(to, &of, id, index);
}
