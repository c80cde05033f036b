/* SPIR-V lets a shader choose the sign of a built-in, and HLSL and Mesa keep an array for each one
 * where GLSL has an array of blocks:
 *
 *     uint gl_PrimitiveID; vec4 gl_Position[3];     ... gl_PrimitiveID ... gl_Position[i] ...
 * becomes
 *                                              ... uint(gl_PrimitiveIDIn) ... gl_in[i].gl_Position
 */
#include "source/write/built_ins.h"

#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "source/write/limits.h"
#include "source/write/require.h"
#include "source/write/symbols.h"

typedef struct built_in_row {
    const char *name;     /* after `gl_` */
    uint8_t stages;       /* a bit for each that the row is about, or 0 for all */
    ir_base base;         /* of an integer; IR_BOOL for any other */
    unsigned desktop, es; /* as in glsl_feature */
    const char *desktop_extension, *es_extension;
    const char *spelling; /* if GLSL has another */
} built_in_row;

#define IN(stage) (1 << GLL_STAGE_##stage)
#define ALWAYS 110, 100, NULL, NULL
#define BY(extension) 0, 0, extension, extension
#define SUBGROUP(name, part)                                                                       \
    {                                                                                              \
        name, 0, IR_UINT, BY("GL_KHR_shader_subgroup_" part), NULL                                 \
    }
#define BALLOT(name)                                                                               \
    {                                                                                              \
        name, 0, OTHER, 0, 0, "GL_ARB_shader_ballot", NULL, NULL                                   \
    }
#define SAMPLES(name, base)                                                                        \
    {                                                                                              \
        name, 0, base, 400, 320, "GL_ARB_sample_shading", "GL_OES_sample_variables", NULL          \
    }
#define DRAW(name)                                                                                 \
    {                                                                                              \
        name, 0, IR_INT, 460, 0, "GL_ARB_shader_draw_parameters", NULL, "gl_" name "ARB"           \
    }
#define OTHER IR_BOOL

/* The first row that fits counts. */
/* clang-format off */
static const built_in_row rows[] = {
    {"Position",             0, OTHER,   ALWAYS, NULL},
    {"FragCoord",            0, OTHER,   ALWAYS, NULL},
    {"PointSize", IN(GEOMETRY), OTHER,   110, 0, NULL, "GL_EXT_geometry_point_size", NULL},
    {"PointSize", IN(TESS_CONTROL) | IN(TESS_EVALUATION),
                                OTHER,   110, 0, NULL, "GL_EXT_tessellation_point_size", NULL},
    {"PointSize",            0, OTHER,   ALWAYS, NULL},
    {"PointCoord",           0, OTHER,   ALWAYS, NULL},
    {"FrontFacing",          0, OTHER,   ALWAYS, NULL},
    {"FragDepth",            0, OTHER,   ALWAYS, NULL},
    {"DepthRange",           0, OTHER,   ALWAYS, NULL},
    {"VertexID",             0, IR_INT,  ALWAYS, NULL},
    {"InstanceID",           0, IR_INT,  ALWAYS, NULL},
    {"VertexIndex",          0, IR_INT,  ALWAYS, NULL},
    {"InstanceIndex",        0, IR_INT,  ALWAYS, NULL},
    {"GlobalInvocationID",   0, IR_UINT, ALWAYS, NULL},
    {"LocalInvocationID",    0, IR_UINT, ALWAYS, NULL},
    {"LocalInvocationIndex", 0, IR_UINT, ALWAYS, NULL},
    {"WorkGroupID",          0, IR_UINT, ALWAYS, NULL},
    {"NumWorkGroups",        0, IR_UINT, ALWAYS, NULL},
    {"WorkGroupSize",        0, IR_UINT, ALWAYS, NULL},
    {"LocalGroupSizeARB",    0, IR_UINT, 0, 0, "GL_ARB_compute_variable_group_size", NULL, NULL},
    {"TessLevelOuter",       0, OTHER,   ALWAYS, NULL},
    {"TessLevelInner",       0, OTHER,   ALWAYS, NULL},
    {"TessCoord",            0, OTHER,   ALWAYS, NULL},
    {"PatchVerticesIn",      0, IR_INT,  ALWAYS, NULL},
    {"InvocationID", IN(GEOMETRY), IR_INT, 400, 310, "GL_ARB_gpu_shader5", NULL, NULL},
    {"InvocationID",         0, IR_INT,  ALWAYS, NULL},
    {"PrimitiveIDIn",        0, IR_INT,  ALWAYS, NULL},
    {"PrimitiveID",          0, IR_INT,  150, 320, NULL, "GL_EXT_geometry_shader", NULL},
    {"ClipDistance",         0, OTHER,   130, 0, NULL, "GL_EXT_clip_cull_distance", NULL},
    {"CullDistance",         0, OTHER,   450, 0, "GL_ARB_cull_distance", "GL_EXT_clip_cull_distance", NULL},
    {"Layer",     IN(GEOMETRY), IR_INT,  ALWAYS, NULL},
    {"Layer",     IN(FRAGMENT), IR_INT,  430, 320, "GL_ARB_fragment_layer_viewport", "GL_EXT_geometry_shader", NULL},
    {"Layer",                0, IR_INT,  0, 0, "GL_ARB_shader_viewport_layer_array", NULL, NULL},
    {"ViewportIndex", IN(GEOMETRY), IR_INT, 410, 0, "GL_ARB_viewport_array", "GL_OES_viewport_array", NULL},
    {"ViewportIndex", IN(FRAGMENT), IR_INT, 430, 0, "GL_ARB_fragment_layer_viewport", "GL_OES_viewport_array", NULL},
    {"ViewportIndex",        0, IR_INT,  0, 0, "GL_ARB_shader_viewport_layer_array", NULL, NULL},
    {"HelperInvocation",     0, OTHER,   450, 310, "GL_ARB_ES3_1_compatibility", NULL, NULL},
    {"SampleMaskIn",         0, IR_INT,  400, 320, "GL_ARB_gpu_shader5", "GL_OES_sample_variables", NULL},
    SAMPLES("SampleID", IR_INT), SAMPLES("SampleMask", IR_INT), SAMPLES("NumSamples", IR_INT),
    SAMPLES("SamplePosition", OTHER),
    DRAW("BaseVertex"), DRAW("BaseInstance"), DRAW("DrawID"),
    SUBGROUP("SubgroupSize", "basic"), SUBGROUP("SubgroupInvocationID", "basic"),
    SUBGROUP("NumSubgroups", "basic"), SUBGROUP("SubgroupID", "basic"),
    SUBGROUP("SubgroupEqMask", "ballot"), SUBGROUP("SubgroupGeMask", "ballot"),
    SUBGROUP("SubgroupGtMask", "ballot"), SUBGROUP("SubgroupLeMask", "ballot"),
    SUBGROUP("SubgroupLtMask", "ballot"),
    BALLOT("SubGroupSizeARB"), BALLOT("SubGroupInvocationARB"), BALLOT("SubGroupEqMaskARB"),
    BALLOT("SubGroupGeMaskARB"), BALLOT("SubGroupGtMaskARB"), BALLOT("SubGroupLeMaskARB"),
    BALLOT("SubGroupLtMaskARB"),
    {"ViewIndex",            0, IR_INT,  BY("GL_EXT_multiview"), NULL},
    {"DeviceIndex",          0, IR_INT,  BY("GL_EXT_device_group"), NULL},
    {"FragStencilRefEXT",    0, IR_INT,  BY("GL_ARB_shader_stencil_export"), "gl_FragStencilRefARB"},
    {"FragStencilRefARB",    0, IR_INT,  BY("GL_ARB_shader_stencil_export"), NULL},
    {"BaryCoordKHR",         0, OTHER,   BY("GL_EXT_fragment_shader_barycentric"), "gl_BaryCoordEXT"},
    {"BaryCoordNoPerspKHR",  0, OTHER,   BY("GL_EXT_fragment_shader_barycentric"), "gl_BaryCoordNoPerspEXT"},
    {"ShadingRateKHR",       0, IR_INT,  BY("GL_EXT_fragment_shading_rate"), "gl_ShadingRateEXT"},
    {"PrimitiveShadingRateKHR", 0, IR_INT, BY("GL_EXT_fragment_shading_rate"), "gl_PrimitiveShadingRateEXT"},
    {"FragSizeEXT",          0, IR_INT,  BY("GL_EXT_fragment_invocation_density"), NULL},
    {"FragInvocationCountEXT", 0, IR_INT, BY("GL_EXT_fragment_invocation_density"), NULL},
    {"FullyCoveredEXT",      0, OTHER,   BY("GL_NV_conservative_raster_underestimation"), "gl_FragFullyCoveredNV"},
};
/* clang-format on */

/* How the names of the compatibility profile start. */
static const char *const legacy_stems[] = {
    "Back",        "Clip",  "Color",      "EyePlane",       "Fog",           "FragColor",
    "FragData",    "Front", "Light",      "ModelView",      "MultiTexCoord", "Normal",
    "ObjectPlane", "Point", "Projection", "SecondaryColor", "Tex",           "Vertex",
};

typedef struct adopter {
    glsl_writer *w;
    glsl_reach *reach;
    ir_builder b;
    ir_var **replacements; /* by id: one with GLSL's sign, or an array of blocks */
    uint32_t count;
} adopter;

bool gll_glsl_is_built_in(const ir_var *var)
{
    if (ir_is_private(var))
        return ir_built_in_of(var) == GLL_BUILT_IN_WorkGroupSize;
    const ir_type *block = ir_without_arrays(var->type);
    return glsl_is_drivers(var->name) || (block->is_block && block->members[0].built_in);
}

/* ---- Names ---- */

/* Mesa's own variables end so. */
static bool is_legacy(const char *name)
{
    for (size_t i = 0; i < UTIL_COUNT(legacy_stems); i++) {
        if (util_starts_with(name, legacy_stems[i]))
            return !strstr(name, "MESA");
    }
    return false;
}

/* Requires what has it. Null for a legacy variable. */
static const built_in_row *require_row(glsl_writer *w, const char *name, gll_location at)
{
    const char *stem = name + strlen("gl_");
    for (const built_in_row *row = rows; row < rows + UTIL_COUNT(rows); row++) {
        if (*row->name != *stem || strcmp(row->name, stem) != 0 ||
            (row->stages && !(row->stages >> w->shader->stage & 1)))
            continue;
        GLSL_NEED(w, at, name, row->desktop, row->es, row->desktop_extension, row->es_extension);
        return row;
    }
    const glsl_language *language = w->language;
    if (!is_legacy(stem) || language->is_target || language->es || language->vulkan ||
        !gll_glsl_is_legal(language, stem, GLSL_NAME_MEMBER))
        gll_glsl_lacks(w, at, name);
    w->needs_compatibility = true;
    return NULL;
}

static void require_environment(glsl_writer *w, const ir_var *var)
{
    switch (ir_built_in_of(var)) {
    case GLL_BUILT_IN_VertexIndex:
    case GLL_BUILT_IN_InstanceIndex:
    case GLL_BUILT_IN_ViewIndex:
    case GLL_BUILT_IN_DeviceIndex: gll_glsl_need_vulkan(w, var->at, var->name); break;
    case GLL_BUILT_IN_VertexID:
    case GLL_BUILT_IN_InstanceID:
        if (w->language->vulkan)
            gll_glsl_lacks(w, var->at, var->name);
        break;
    default: break;
    }
}

static const char *spelling_of(const glsl_writer *w, const ir_var *var, const built_in_row *row)
{
    if (ir_built_in_of(var) == GLL_BUILT_IN_PrimitiveID && var->mode != IR_MODE_OUTPUT &&
        w->shader->stage == GLL_STAGE_GEOMETRY)
        return gll_ir_built_ins[GLL_BUILT_IN_PrimitiveIDIn].name;
    bool is_respelt = row && row->spelling && !glsl_has(w->language, row->desktop, row->es);
    return is_respelt ? row->spelling : var->name;
}

static const char *name_of_blocks(const ir_var *var)
{
    return var->type->base != IR_ARRAY ? "" : var->mode == IR_MODE_OUTPUT ? "gl_out" : "gl_in";
}

static void adopt_block(adopter *a, const ir_var *var)
{
    const ir_type *block = ir_without_arrays(var->type);
    for (uint32_t i = 0; i < block->length; i++) {
        const ir_member *member = &block->members[i];
        glsl_member_use use = a->reach->members[member->built_in][var->mode == IR_MODE_OUTPUT];
        if (use.is_used)
            require_row(a->w, member->name, use.at);
    }
    gll_glsl_call_variable(a->w, var, name_of_blocks(var));
}

/* ---- Types ---- */

static void replace(adopter *a, const ir_var *var, const ir_type *type, const char *name)
{
    if (!a->replacements)
        a->replacements = UTIL_NEW_ARRAY(a->w->arena, ir_var *, a->count);
    ir_var *other = gll_ir_variable(&a->b, var->name, type, var->mode);
    gll_ir_edit_extras(a->b.shader, other)->built_in = ir_built_in_of(var);
    a->replacements[var->id] = other;
    gll_glsl_call_variable(a->w, other, name);
}

/* Only the one member is needed, since the block is not declared. */
static void put_into_blocks(adopter *a, const ir_var *var)
{
    ir_member member = {.name = var->name, .type = var->type->element};
    const ir_type *block =
        gll_ir_struct_type(a->b.shader, var->at, "gl_PerVertex", &member, 1, IR_STRUCT_BLOCK);
    replace(a, var, gll_ir_array_type(a->b.shader, var->at, block, var->type->length, 0),
            name_of_blocks(var));
    a->reach->members[ir_built_in_of(var)][var->mode == IR_MODE_OUTPUT] =
        (glsl_member_use){.is_used = true, .at = var->at};
}

static void adopt(adopter *a, const ir_var *var)
{
    const ir_type *element = ir_without_arrays(var->type);
    if (element->is_block || (element->base == IR_UNDEFINED && var->mode != IR_MODE_UNIFORM)) {
        adopt_block(a, var);
        return;
    }
    if (util_starts_with(var->name, "gl_Max") || util_starts_with(var->name, "gl_Min")) {
        gll_glsl_call_variable(a->w, var, gll_glsl_spell_limit(a->w, var->name, var->at));
        return;
    }
    const built_in_row *row = require_row(a->w, var->name, var->at);
    require_environment(a->w, var);
    const char *name = spelling_of(a->w, var, row);
    gll_glsl_call_variable(a->w, var, name);

    if (gll_ir_is_per_vertex(a->b.shader, var)) {
        put_into_blocks(a, var);
    } else if (row && row->base != OTHER && ir_is_integer(element->base) &&
               element->base != row->base) {
        if (ir_bit_width(element->base) != 32)
            gll_glsl_lacks(a->w, var->at, gll_arena_format(a->w->arena, "%s of this width", name));
        const ir_type *type = ir_with_base(element, row->base);
        if (var->type->base == IR_ARRAY)
            type = gll_ir_array_type(a->b.shader, var->at, type, var->type->length, 0);
        replace(a, var, type, name);
    }
}

/* What stands for a variable that is no array, or for an element of one that is; else null. */
static ir_value *counterpart(ir_iter *it, ir_value *value)
{
    const adopter *a = it->context;
    const ir_value *whole = value->kind == IR_ARRAY_REF ? value->src[0] : value;
    if (whole->kind != IR_VAR_REF || whole->var->id >= a->count ||
        (whole->type->base == IR_ARRAY) != (whole != value))
        return NULL;
    ir_var *other = a->replacements[whole->var->id];
    if (!other)
        return NULL;
    ir_value *result = ir_load(&it->builder, other);
    if (whole != value)
        result = gll_ir_array_ref(&it->builder, result, value->src[1]);
    return result->type->is_block ? gll_ir_record_ref(&it->builder, result, 0) : result;
}

static void visit_value(ir_iter *it, ir_value *value)
{
    ir_value *other = counterpart(it, value);
    if (other && other->kind == IR_RECORD_REF)
        gll_ir_replace(it, other);
    else if (other && !it->in_place)
        gll_ir_replace(it, gll_ir_convert(&it->builder, other, value->type->base));
}

/* The places that are left to replace have the other sign. */
static void visit_stmt(ir_iter *it, ir_stmt *stmt)
{
    for (unsigned i = 0; i < stmt->count; i++) {
        if (!stmt->src[i] || !gll_ir_is_place(stmt, i))
            continue;
        ir_value *other = counterpart(it, stmt->src[i]);
        if (!other)
            continue;
        if (stmt->kind != IR_ASSIGN)
            gll_glsl_lacks(((adopter *)it->context)->w, stmt->at,
                           "way to let a call write a built-in of another sign");
        stmt->src[0] = other;
        stmt->src[1] = gll_ir_convert(&it->builder, stmt->src[1], other->type->base);
    }
}

void gll_glsl_adopt_built_ins(glsl_writer *w, glsl_reach *reach)
{
    adopter a = {w, reach, {.shader = w->shader}, .count = w->shader->var_count};
    ir_for_each_stmt (stmt, &w->shader->body) {
        if (stmt->kind == IR_DECLARE && glsl_is_used(reach, stmt->var) &&
            gll_glsl_is_built_in(stmt->var))
            adopt(&a, stmt->var);
    }
    if (a.replacements)
        gll_ir_iterate(w->shader, &(ir_visitor){visit_value, visit_stmt, &a});
}
