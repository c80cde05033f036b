/* Writes a shader's settings, and the redeclarations of built-ins. */
#include "source/write/stage.h"

#include "source/write/built_ins.h"
#include "source/write/qualifiers.h"
#include "source/write/require.h"
#include "source/write/types.h"

/* ---- Settings ---- */

#define TESSELLATION                                                                               \
    {                                                                                              \
        "tessellation shaders", 400, 320, "GL_ARB_tessellation_shader",                            \
            "GL_EXT_tessellation_shader"                                                           \
    }

static const glsl_feature stages[GLL_STAGE_COMPUTE + 1] = {
    [GLL_STAGE_TESS_CONTROL] = TESSELLATION,
    [GLL_STAGE_TESS_EVALUATION] = TESSELLATION,
    [GLL_STAGE_GEOMETRY] = {"geometry shaders", 150, 320, NULL, "GL_EXT_geometry_shader"},
    [GLL_STAGE_COMPUTE] = {"compute shaders", 430, 310, "GL_ARB_compute_shader", NULL},
};

#define IN(stage) (1 << GLL_STAGE_##stage)

/* Which stages state each setting of their inputs, and which of their outputs. */
static const struct {
    uint8_t inputs;
    uint8_t outputs;
    const char *word; /* if GLSL's is not the setting's name */
} stated_by[IR_SETTING_COUNT] = {
    [IR_SETTING_points] = {.inputs = IN(GEOMETRY)},
    [IR_SETTING_lines] = {.inputs = IN(GEOMETRY)},
    [IR_SETTING_lines_adjacency] = {.inputs = IN(GEOMETRY)},
    [IR_SETTING_triangles] = {.inputs = IN(GEOMETRY) | IN(TESS_EVALUATION)},
    [IR_SETTING_triangles_adjacency] = {.inputs = IN(GEOMETRY)},
    [IR_SETTING_quads] = {.inputs = IN(TESS_EVALUATION)},
    [IR_SETTING_isolines] = {.inputs = IN(TESS_EVALUATION)},
    [IR_SETTING_equal_spacing] = {.inputs = IN(TESS_EVALUATION)},
    [IR_SETTING_fractional_even_spacing] = {.inputs = IN(TESS_EVALUATION)},
    [IR_SETTING_fractional_odd_spacing] = {.inputs = IN(TESS_EVALUATION)},
    [IR_SETTING_cw] = {.inputs = IN(TESS_EVALUATION)},
    [IR_SETTING_ccw] = {.inputs = IN(TESS_EVALUATION)},
    [IR_SETTING_point_mode] = {.inputs = IN(TESS_EVALUATION)},
    [IR_SETTING_vertices] = {.outputs = IN(TESS_CONTROL)},
    [IR_SETTING_output_points] = {.outputs = IN(GEOMETRY), .word = "points"},
    [IR_SETTING_line_strip] = {.outputs = IN(GEOMETRY)},
    [IR_SETTING_triangle_strip] = {.outputs = IN(GEOMETRY)},
    [IR_SETTING_max_vertices] = {.outputs = IN(GEOMETRY)},
    [IR_SETTING_invocations] = {.inputs = IN(GEOMETRY)},
    [IR_SETTING_early_fragment_tests] = {.inputs = IN(FRAGMENT)},
    [IR_SETTING_post_depth_coverage] = {.inputs = IN(FRAGMENT)},
    [IR_SETTING_derivative_group_quads] = {IN(COMPUTE), .word = "derivative_group_quadsNV"},
    [IR_SETTING_derivative_group_linear] = {IN(COMPUTE), .word = "derivative_group_linearNV"},
};

static bool is_set(const glsl_writer *w, ir_setting setting)
{
    return w->shader->settings[setting].is_set;
}

static bool has_invocations(const glsl_writer *w)
{
    return is_set(w, IR_SETTING_invocations) &&
           w->shader->settings[IR_SETTING_invocations].number > 1;
}

static void require_settings(glsl_writer *w, gll_location at)
{
    if (has_invocations(w))
        GLSL_NEED(w, at, "instanced geometry shaders", 400, 310, "GL_ARB_gpu_shader5");
    if (is_set(w, IR_SETTING_early_fragment_tests))
        GLSL_NEED(w, at, "early_fragment_tests", 420, 310, "GL_ARB_shader_image_load_store");
    if (is_set(w, IR_SETTING_post_depth_coverage))
        GLSL_NEED(w, at, "post_depth_coverage", 0, 0, "GL_ARB_post_depth_coverage",
                  "GL_EXT_post_depth_coverage");
    if (ir_has_derivative_group(w->shader->settings))
        GLSL_NEED(w, at, "derivatives in compute shaders", 0, 0, "GL_NV_compute_shader_derivatives",
                  "GL_NV_compute_shader_derivatives");
    if (is_set(w, IR_SETTING_strict_floats))
        gll_glsl_lacks(w, at, "float modes such as DenormPreserve and SignedZeroInfNanPreserve");
    if (is_set(w, IR_SETTING_subgroup_uniform_control_flow) ||
        is_set(w, IR_SETTING_maximally_reconverges))
        gll_glsl_lacks(w, at, "modes for how invocations meet again");
}

static void list_group_size(glsl_writer *w, glsl_layout_list *list, const glsl_reach *reach)
{
    static const char *const words[] = {"local_size_x", "local_size_y", "local_size_z"};
    static const char *const ids[] = {"local_size_x_id", "local_size_y_id", "local_size_z_id"};
    uint32_t size[3];
    memcpy(size, w->shader->group_size, sizeof size);
    if (!size[0])
        gll_abi_choose_group_size(w->shader, &reach->usage, size);
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis == 0 || size[axis] != 1)
            gll_glsl_list_number(w, list, words[axis], size[axis]);
        ir_setting_value id = w->shader->settings[IR_SETTING_local_size_x_id + axis];
        if (id.is_set)
            gll_glsl_list_number(w, list, ids[axis], id.number);
    }
}

/* Returns whether there are any. */
static bool put_settings(glsl_writer *w, const glsl_reach *reach, bool of_outputs)
{
    glsl_layout_list list = {0};
    for (ir_setting i = 0; i < IR_SETTING_COUNT; i++) {
        unsigned stating = of_outputs ? stated_by[i].outputs : stated_by[i].inputs;
        if (!is_set(w, i) || !(stating >> w->shader->stage & 1) ||
            (i == IR_SETTING_invocations && !has_invocations(w)))
            continue;
        const char *word = stated_by[i].word ? stated_by[i].word : gll_ir_settings[i].name;
        if (gll_ir_settings[i].has_number)
            gll_glsl_list_number(w, &list, word, w->shader->settings[i].number);
        else
            gll_glsl_list_word(w, &list, word);
    }
    if (w->shader->stage == GLL_STAGE_COMPUTE && !of_outputs)
        list_group_size(w, &list, reach);
    gll_glsl_end_list(w, &list);
    if (list.is_open)
        util_put(w->out, of_outputs ? "out;\n" : "in;\n");
    return list.is_open;
}

void gll_glsl_put_stage(glsl_writer *w, const glsl_reach *reach)
{
    gll_stage stage = w->shader->stage;
    if (stage == GLL_STAGE_UNKNOWN)
        gll_fail(w->job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE,
                 "the input does not state its stage: give --stage (gll_options.stage)");
    const ir_function *main = gll_ir_find_main(w->shader);
    gll_location at = main ? main->at : GLL_NOWHERE; /* settings have no place of their own */
    if (stages[stage].what)
        gll_glsl_need(w, at, &stages[stage]);
    require_settings(w, at);
    bool has_inputs = put_settings(w, reach, false), has_outputs = put_settings(w, reach, true);
    if ((stage == GLL_STAGE_GEOMETRY && !(has_inputs && has_outputs)) ||
        (stage == GLL_STAGE_TESS_CONTROL && !has_outputs) ||
        (stage == GLL_STAGE_TESS_EVALUATION && !has_inputs))
        gll_fail(w->job, GLL_ERROR_UNSUPPORTED, at,
                 "the input does not state its primitives: add a (layout ...) form");
}

/* ---- Built-ins ---- */

static void redeclare_coordinate(glsl_writer *w, const ir_var *var)
{
    glsl_layout_list list = {0};
    for (ir_setting i = IR_SETTING_origin_upper_left; i <= IR_SETTING_pixel_center_integer; i++) {
        if (!is_set(w, i) || (w->language->vulkan && i == IR_SETTING_origin_upper_left))
            continue;
        if (w->language->es || w->language->vulkan)
            gll_glsl_lacks(w, var->at, gll_ir_settings[i].name);
        gll_glsl_list_word(w, &list, gll_ir_settings[i].name);
    }
    if (list.is_open)
        util_put(w->out, ") in vec4 gl_FragCoord;\n");
}

/* These are only promises, so a language may do without. */
static void redeclare_depth(glsl_writer *w)
{
    for (ir_setting i = IR_SETTING_depth_greater; i <= IR_SETTING_depth_unchanged; i++) {
        if (is_set(w, i) && glsl_has(w->language, 420, 0)) {
            gll_text_format(w->out, "layout(%s) out float gl_FragDepth;\n",
                            gll_ir_settings[i].name);
            return;
        }
    }
}

static bool is_qualified_colour(const glsl_writer *w, const ir_var *var)
{
    return ir_var_extras(var)->interpolation != GLL_INTERPOLATION_DEFAULT &&
           var->type == ir_vector_type(IR_FLOAT, 4) && ir_is_varying(w->shader->stage, var) &&
           strstr(var->name, "Color");
}

/* Only here does `smooth` mean anything: it overrides glShadeModel. */
static void redeclare_colour(glsl_writer *w, const ir_var *var)
{
    if (ir_var_extras(var)->interpolation == GLL_INTERPOLATION_SMOOTH)
        util_put(w->out, "smooth ");
    gll_glsl_put_interpolation(w, var, NULL);
    gll_text_format(w->out, "%s vec4 %s;\n", var->mode == IR_MODE_OUTPUT ? "out" : "in", var->name);
}

/* The members of gl_PerVertex, which may each be a variable in the tree. */
typedef struct vertex_block {
    ir_member members[GLL_BUILT_IN_CullDistance + 1]; /* by built-in; with no type if unused */
    const ir_var *var;                                /* one that holds some of them */
    bool must_be_declared;
} vertex_block;

static bool is_of_vertex(gll_built_in built_in)
{
    return built_in >= GLL_BUILT_IN_Position && built_in <= GLL_BUILT_IN_CullDistance;
}

/* A stage links only with one that declares the block alike, so that is avoided where it can be. */
static void add_member(vertex_block *block, const ir_var *var, ir_member member, bool is_arrayed)
{
    block->members[member.built_in] = member;
    if (!block->var || member.layout[IR_LAYOUT_XFB_OFFSET])
        block->var = var;
    block->must_be_declared |= member.layout[IR_LAYOUT_XFB_OFFSET] ||
                               member.layout[IR_LAYOUT_STREAM] > 1 ||
                               (is_arrayed && member.qualifiers & IR_INVARIANT);
}

static void gather(const glsl_writer *w, const glsl_reach *reach, vertex_block *block,
                   const ir_var *var)
{
    bool is_arrayed = gll_ir_is_per_vertex(w->shader, var);
    const ir_type *type = is_arrayed ? var->type->element : var->type;
    for (uint32_t i = 0; type->is_block && i < type->length; i++) {
        gll_built_in built_in = type->members[i].built_in;
        if (is_of_vertex(built_in) && reach->members[built_in][var->mode == IR_MODE_OUTPUT].is_used)
            add_member(block, var, type->members[i], is_arrayed);
    }
    if (!is_of_vertex(ir_built_in_of(var)))
        return;
    ir_member member = {var->name, type, .built_in = (uint8_t)ir_built_in_of(var),
                        .qualifiers = var->qualifiers & (IR_INVARIANT | IR_PRECISE)};
    for (ir_layout i = 0; i < IR_LAYOUT_COUNT; i++)
        member.layout[i] = (uint32_t)ir_var_extras(var)->layout[i] + 1;
    add_member(block, var, member, is_arrayed);
}

static void redeclare_block(glsl_writer *w, const vertex_block *block)
{
    const ir_var *var = block->var;
    bool is_output = var->mode == IR_MODE_OUTPUT;
    if (!w->language->is_target)
        GLSL_NEED(w, var->at, "declarations of gl_PerVertex", 410, 310,
                  "GL_ARB_separate_shader_objects");
    glsl_layout_list list = {0};
    const int32_t *layout = ir_var_extras(var)->layout;
    if (layout[IR_LAYOUT_XFB_BUFFER] > 0)
        gll_glsl_list_number(w, &list, "xfb_buffer", layout[IR_LAYOUT_XFB_BUFFER]);
    if (layout[IR_LAYOUT_STREAM] > 0)
        gll_glsl_list_number(w, &list, "stream", layout[IR_LAYOUT_STREAM] & 3);
    gll_glsl_end_list(w, &list);
    util_put(w->out, is_output ? "out gl_PerVertex {\n" : "in gl_PerVertex {\n");
    for (size_t i = 0; i < UTIL_COUNT(block->members); i++) {
        ir_member member = block->members[i];
        if (!member.type)
            continue;
        member.layout[IR_LAYOUT_XFB_BUFFER] = member.layout[IR_LAYOUT_STREAM] = 0;
        util_put(w->out, "    ");
        list = (glsl_layout_list){0};
        gll_glsl_list_numbers(w, &list, var, &member);
        gll_glsl_end_list(w, &list);
        gll_glsl_put_qualifiers(w, is_output ? member.qualifiers & IR_INVARIANT : 0);
        gll_glsl_put_typed_name(w, member.type, member.name, 0, var->at);
        util_put(w->out, ";\n");
    }
    util_put(w->out, !gll_ir_is_per_vertex(w->shader, var) ? "};\n"
                     : is_output                           ? "} gl_out[];\n"
                                                           : "} gl_in[];\n");
}

static void redeclare_array(glsl_writer *w, const ir_var *var, const ir_type *type,
                            const char *name)
{
    if (type->base != IR_ARRAY || !type->length)
        return;
    util_put(w->out, var->mode == IR_MODE_OUTPUT ? "out " : "in ");
    gll_glsl_put_typed_name(w, type, name, 0, var->at);
    util_put(w->out, ";\n");
}

static void redeclare_members(glsl_writer *w, const vertex_block *block)
{
    if (block->must_be_declared)
        redeclare_block(w, block);
    if (block->must_be_declared || !block->var || gll_ir_is_per_vertex(w->shader, block->var))
        return;
    for (size_t i = 0; i < UTIL_COUNT(block->members); i++) {
        const ir_member *member = &block->members[i];
        if (member->type)
            redeclare_array(w, block->var, member->type, member->name);
        if (member->qualifiers & IR_INVARIANT && block->var->mode == IR_MODE_OUTPUT)
            gll_text_format(w->out, "invariant %s;\n", member->name);
        if (member->qualifiers & IR_PRECISE && glsl_has(w->language, 400, 320))
            gll_text_format(w->out, "precise %s;\n", member->name);
    }
}

void gll_glsl_redeclare_built_ins(glsl_writer *w, const glsl_reach *reach)
{
    vertex_block blocks[2] = {0};
    ir_for_each_stmt (stmt, &w->shader->body) {
        const ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : NULL;
        if (!var || !glsl_is_used(reach, var) || !gll_glsl_is_built_in(var))
            continue;
        if (ir_built_in_of(var) == GLL_BUILT_IN_FragCoord)
            redeclare_coordinate(w, var);
        else if (ir_built_in_of(var) == GLL_BUILT_IN_FragDepth)
            redeclare_depth(w);
        else if (is_qualified_colour(w, var))
            redeclare_colour(w, var);
        else if (strcmp(var->name, "gl_TexCoord") != 0)
            gather(w, reach, &blocks[var->mode == IR_MODE_OUTPUT], var);
        else if (reach->is_indexed_freely[var->id] && !gll_ir_is_per_vertex(w->shader, var))
            redeclare_array(w, var, var->type, var->name);
    }
    redeclare_members(w, &blocks[0]);
    redeclare_members(w, &blocks[1]);
}
