/* Writes layout and interpolation qualifiers, and requires what has them. */
#include "source/write/qualifiers.h"

#include "source/write/require.h"
#include "source/write/types.h"

void gll_glsl_list_word(glsl_writer *w, glsl_layout_list *list, const char *word)
{
    util_put(w->out, list->is_open ? ", " : "layout(");
    util_put(w->out, word);
    list->is_open = true;
}

void gll_glsl_list_number(glsl_writer *w, glsl_layout_list *list, const char *word, int64_t number)
{
    gll_glsl_list_word(w, list, word);
    util_put(w->out, " = ");
    gll_text_signed(w->out, number);
}

void gll_glsl_end_list(glsl_writer *w, const glsl_layout_list *list)
{
    if (list->is_open)
        util_put(w->out, ") ");
}

/* ---- Numbers ---- */

#define ENHANCED(what)                                                                             \
    {                                                                                              \
        what, 440, 0, "GL_ARB_enhanced_layouts", NULL                                              \
    }

static const struct {
    const char *word;
    glsl_feature feature; /* empty if what has the variable has the qualifier */
} numbers[IR_LAYOUT_COUNT] = {
    [IR_LAYOUT_SET] = {.word = "set"},
    [IR_LAYOUT_BINDING] = {"binding",
                           {"bindings", 420, 310, "GL_ARB_shading_language_420pack", NULL}},
    [IR_LAYOUT_LOCATION] = {.word = "location"},
    [IR_LAYOUT_COMPONENT] = {"component", ENHANCED("component qualifiers")},
    [IR_LAYOUT_OFFSET] = {.word = "offset"},
    [IR_LAYOUT_STREAM] = {"stream", {"vertex streams", 400, 0, "GL_ARB_gpu_shader5", NULL}},
    [IR_LAYOUT_INDEX] = {"index",
                         {"dual-source blending", 330, 0, NULL, "GL_EXT_blend_func_extended"}},
    [IR_LAYOUT_INPUT_ATTACHMENT] = {.word = "input_attachment_index"},
    [IR_LAYOUT_XFB_BUFFER] = {"xfb_buffer", ENHANCED("qualifiers for transform feedback")},
    [IR_LAYOUT_XFB_OFFSET] = {"xfb_offset", ENHANCED("qualifiers for transform feedback")},
    [IR_LAYOUT_XFB_STRIDE] = {"xfb_stride", ENHANCED("qualifiers for transform feedback")},
};

static bool is_captured(const ir_var *var)
{
    const ir_type *block = ir_without_arrays(var->type);
    for (uint32_t i = 0; block->is_block && i < block->length; i++) {
        if (block->members[i].layout[IR_LAYOUT_XFB_OFFSET])
            return true;
    }
    return ir_var_extras(var)->layout[IR_LAYOUT_XFB_OFFSET] != IR_ABSENT;
}

static bool means_something(glsl_writer *w, const ir_var *var, const ir_member *member,
                            ir_layout layout, int32_t number)
{
    bool is_resource = var->mode == IR_MODE_UNIFORM || var->mode == IR_MODE_STORAGE;
    const ir_type *element = ir_without_arrays(var->type);
    switch (layout) {
    case IR_LAYOUT_SET:
        if (number)
            gll_glsl_need_vulkan(w, var->at, "descriptor sets");
        return w->language->vulkan && !(var->qualifiers & IR_PUSH_CONSTANT);
    case IR_LAYOUT_BINDING:
        return !(var->qualifiers & IR_PUSH_CONSTANT) &&
               (var->mode == IR_MODE_STORAGE || element->is_block || element->base == IR_OPAQUE);
    case IR_LAYOUT_LOCATION:
        return !(member ? member->built_in : ir_built_in_of(var)) &&
               !(is_resource && (w->language->vulkan || element->is_block || ir_is_memory(var) ||
                                 ir_is_opaque(element, GLL_OPAQUE_COUNTER)));
    case IR_LAYOUT_OFFSET: return ir_is_opaque(element, GLL_OPAQUE_COUNTER);
    case IR_LAYOUT_CONSTANT_ID:
    case IR_LAYOUT_FIXED_ID:
    case IR_LAYOUT_FORMAT: return false;
    case IR_LAYOUT_COMPONENT:
    case IR_LAYOUT_INDEX: return number != 0;
    case IR_LAYOUT_STREAM: return (number & ~IR_STREAM_BY_COMPONENT) != 0;
    case IR_LAYOUT_XFB_BUFFER:
    case IR_LAYOUT_XFB_STRIDE:
        return member ? member->layout[IR_LAYOUT_XFB_OFFSET] : is_captured(var);
    default: return true;
    }
}

static void require_location(glsl_writer *w, const ir_var *var, const ir_member *member)
{
    if (var->mode == IR_MODE_UNIFORM)
        GLSL_NEED(w, var->at, "locations of uniforms", 430, 310,
                  "GL_ARB_explicit_uniform_location");
    if (ir_is_varying(w->shader->stage, var))
        GLSL_NEED(w, var->at, "locations between stages", 410, 310,
                  "GL_ARB_separate_shader_objects");
    if (member || ir_without_arrays(var->type)->is_block)
        GLSL_NEED(w, var->at, "locations of blocks", member ? 440 : 410, 310,
                  "GL_ARB_enhanced_layouts");
}

/* Mesa may give each of four components its own stream. */
static int32_t one_stream(glsl_writer *w, const ir_var *var, int32_t streams)
{
    if (streams & IR_STREAM_BY_COMPONENT && (streams & 0xff) != (streams & 3) * 0x55)
        gll_glsl_lacks(w, var->at, "streams for single components");
    return streams & 3;
}

void gll_glsl_list_numbers(glsl_writer *w, glsl_layout_list *list, const ir_var *var,
                           const ir_member *member)
{
    const int32_t *own = ir_var_extras(var)->layout;
    for (ir_layout layout = 0; layout < IR_LAYOUT_COUNT; layout++) {
        int32_t number = member ? (int32_t)(member->layout[layout] - 1) : own[layout];
        if (number == IR_ABSENT || !means_something(w, var, member, layout, number))
            continue;
        if (layout == IR_LAYOUT_LOCATION)
            require_location(w, var, member);
        if (layout == IR_LAYOUT_STREAM)
            number = one_stream(w, var, number);
        if (numbers[layout].feature.what)
            gll_glsl_need(w, var->at, &numbers[layout].feature);
        gll_glsl_list_number(w, list, numbers[layout].word, number);
    }
}

/* ---- Interpolation ---- */

static void put_kind(glsl_writer *w, gll_interpolation kind, gll_location at)
{
    if (kind == GLL_INTERPOLATION_FLAT) {
        util_put(w->out, "flat ");
    } else if (kind == GLL_INTERPOLATION_NOPERSPECTIVE) {
        GLSL_NEED(w, at, "noperspective", 130, 0, NULL, "GL_NV_shader_noperspective_interpolation");
        util_put(w->out, "noperspective ");
    } else if (kind == GLL_INTERPOLATION_EXPLICIT) {
        GLSL_NEED(w, at, "explicit interpolation", 0, 0, "GL_AMD_shader_explicit_vertex_parameter",
                  NULL);
        util_put(w->out, "__explicitInterpAMD ");
    }
}

/* What a block has is written on each member, but for `patch`, which is written on the block. */
void gll_glsl_put_interpolation(glsl_writer *w, const ir_var *var, const ir_member *member)
{
    uint32_t qualifiers = var->qualifiers | (member ? member->qualifiers : 0);
    gll_interpolation kind = member && member->interpolation
                                 ? (gll_interpolation)member->interpolation
                                 : ir_var_extras(var)->interpolation;
    if (var->mode == IR_MODE_OUTPUT)
        gll_glsl_put_qualifiers(w, qualifiers & (IR_PRECISE | IR_INVARIANT));
    if (!ir_is_varying(w->shader->stage, var))
        return;
    if (qualifiers & IR_PATCH) {
        gll_glsl_put_qualifiers(w, member ? 0 : IR_PATCH);
        return;
    }
    if (qualifiers & IR_PER_PRIMITIVE)
        gll_glsl_lacks(w, var->at, "variables for each primitive");
    if (qualifiers & IR_SAMPLE)
        GLSL_NEED(w, var->at, "interpolation at each sample", 400, 320, "GL_ARB_gpu_shader5",
                  "GL_OES_shader_multisample_interpolation");
    put_kind(w, kind, var->at);
    gll_glsl_put_qualifiers(w, qualifiers & (qualifiers & IR_SAMPLE ? IR_SAMPLE : IR_CENTROID));
}
