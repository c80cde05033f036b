/* The [require] section: what the test runner offers, as an OpenGL implementation would say it. */
#include "cli/test/script/reader.h"
#include "pipeline/tessellator.h"

#include <string.h>

/* Longer phrases come before those that they start with. */
static const struct {
    const char *phrase;
    double value;
} quantities[] = {
    {"GLSL ES", 3.20},
    {"GLSL", 4.60},
    {"GL ES", 3.2},
    {"GL CORE", 4.6},
    {"GL COMPAT", 4.6},
    {"GL", 4.6},
    {"GL_MAX_VARYING_COMPONENTS", 128},
    {"GL_MAX_VERTEX_ATTRIBS", SCRIPT_MAX_COLUMNS},
    {"GL_MAX_VERTEX_UNIFORM_COMPONENTS", 1 << 16},
    {"GL_MAX_FRAGMENT_UNIFORM_COMPONENTS", 1 << 16},
    {"GL_MAX_VERTEX_OUTPUT_COMPONENTS", 128},
    {"GL_MAX_VERTEX_ATOMIC_COUNTERS", SCRIPT_MAX_EXTENT},
    {"GL_MAX_FRAGMENT_ATOMIC_COUNTERS", SCRIPT_MAX_EXTENT},
    {"GL_MAX_VERTEX_ATOMIC_COUNTER_BUFFERS", SCRIPT_BINDINGS},
    {"GL_MAX_TESS_CONTROL_ATOMIC_COUNTER_BUFFERS", SCRIPT_BINDINGS},
    {"GL_MAX_TESS_EVALUATION_ATOMIC_COUNTER_BUFFERS", SCRIPT_BINDINGS},
    {"GL_MAX_GEOMETRY_ATOMIC_COUNTER_BUFFERS", SCRIPT_BINDINGS},
    {"GL_MAX_FRAGMENT_ATOMIC_COUNTER_BUFFERS", SCRIPT_BINDINGS},
    {"GL_MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS", SCRIPT_BINDINGS},
    {"GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS", SCRIPT_BINDINGS},
    {"GL_MAX_TESS_CONTROL_SHADER_STORAGE_BLOCKS", SCRIPT_BINDINGS},
    {"GL_MAX_TESS_EVALUATION_SHADER_STORAGE_BLOCKS", SCRIPT_BINDINGS},
    {"GL_MAX_GEOMETRY_SHADER_STORAGE_BLOCKS", SCRIPT_BINDINGS},
    {"GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS", SCRIPT_BINDINGS},
    {"GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS", SCRIPT_BINDINGS},
    {"GL_MAX_GEOMETRY_OUTPUT_VERTICES", 1024},
    {"GL_MAX_GEOMETRY_SHADER_INVOCATIONS", 32},
    {"GL_MAX_VERTEX_STREAMS", PIPELINE_STREAMS},
    {"GL_MAX_PATCH_VERTICES", PIPELINE_PATCH_VERTICES},
    {"GL_MAX_TESS_GEN_LEVEL", TESS_MAX_LEVEL},
    {"GL_MAX_TRANSFORM_FEEDBACK_BUFFERS", PIPELINE_FEEDBACK_BUFFERS},
    {"GL_MAX_CLIP_DISTANCES", PIPELINE_CLIP_PLANES},
    {"GL_MAX_VIEWPORTS", PIPELINE_VIEWPORTS},
    {"GL_MAX_DRAW_BUFFERS", GLL_MAX_COLOURS},
    {"GL_MAX_TEXTURE_SIZE", SCRIPT_MAX_EXTENT},
    {"GL_MAX_SAMPLES", 0},
    {"GL_NUM_PROGRAM_BINARY_FORMATS", 0},
};

static const char *const extensions[] = {
    "GL_AMD_conservative_depth",
    "GL_AMD_gpu_shader_half_float",
    "GL_AMD_gpu_shader_int16",
    "GL_AMD_shader_trinary_minmax",
    "GL_AMD_vertex_shader_layer",
    "GL_AMD_vertex_shader_viewport_index",
    "GL_ARB_ES2_compatibility",
    "GL_ARB_ES3_compatibility",
    "GL_ARB_arrays_of_arrays",
    "GL_ARB_compute_shader",
    "GL_ARB_conservative_depth",
    "GL_ARB_cull_distance",
    "GL_ARB_derivative_control",
    "GL_ARB_draw_buffers",
    "GL_ARB_draw_instanced",
    "GL_ARB_enhanced_layouts",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_explicit_uniform_location",
    "GL_ARB_fragment_coord_conventions",
    "GL_ARB_fragment_layer_viewport",
    "GL_ARB_gl_spirv",
    "GL_ARB_gpu_shader5",
    "GL_ARB_gpu_shader_fp64",
    "GL_ARB_gpu_shader_int64",
    "GL_ARB_separate_shader_objects",
    "GL_ARB_shader_atomic_counter_ops",
    "GL_ARB_shader_atomic_counters",
    "GL_ARB_shader_ballot",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_group_vote",
    "GL_ARB_shader_image_load_store",
    "GL_ARB_shader_image_size",
    "GL_ARB_shader_precision",
    "GL_ARB_shader_storage_buffer_object",
    "GL_ARB_shader_subroutine",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_shader_viewport_layer_array",
    "GL_ARB_shading_language_420pack",
    "GL_ARB_shading_language_include",
    "GL_ARB_shading_language_packing",
    "GL_ARB_tessellation_shader",
    "GL_ARB_texture_cube_map_array",
    "GL_ARB_texture_gather",
    "GL_ARB_texture_query_levels",
    "GL_ARB_texture_query_lod",
    "GL_ARB_texture_rectangle",
    "GL_ARB_texture_rg",
    "GL_ARB_texture_storage",
    "GL_ARB_transform_feedback3",
    "GL_ARB_uniform_buffer_object",
    "GL_ARB_vertex_attrib_64bit",
    "GL_ARB_viewport_array",
    "GL_EXT_demote_to_helper_invocation",
    "GL_EXT_geometry_shader",
    "GL_EXT_provoking_vertex",
    "GL_EXT_shader_image_load_formatted",
    "GL_EXT_shader_integer_mix",
    "GL_EXT_shader_io_blocks",
    "GL_EXT_tessellation_shader",
    "GL_EXT_texture_array",
    "GL_INTEL_shader_integer_functions2",
    "GL_MESA_shader_integer_functions",
    "GL_NV_compute_shader_derivatives",
    "GL_NV_fill_rectangle",
    "GL_NV_shader_atomic_float",
    "GL_OES_geometry_shader",
    "GL_OES_shader_io_blocks",
    "GL_OES_tessellation_shader",
};

static bool lacks(script_reader *r)
{
    return script_fail(r, GLL_ERROR_UNSUPPORTED, "the test requires %.*s", r->text_length, r->text);
}

static bool is_unknown(script_reader *r)
{
    return script_fail(r, GLL_ERROR_INVALID, "unknown requirement '%.*s'", r->text_length, r->text);
}

static bool read_size(script_reader *r)
{
    double width, height;
    if (!script_take_integer(r, 1, SCRIPT_MAX_EXTENT, &width) ||
        !script_take_integer(r, 1, SCRIPT_MAX_EXTENT, &height))
        return false;
    r->script->width = (uint32_t)width;
    r->script->height = (uint32_t)height;
    return true;
}

static bool check_quantity(script_reader *r, const char *name, double offered)
{
    unsigned comparison;
    double required;
    if (!script_take_comparison(r, &comparison) || !script_take_number(r, &required))
        return false;
    if (strncmp(name, "GLSL", 4) == 0 && comparison & SCRIPT_EQUAL && required <= offered)
        r->script->glsl_version = required > 0 ? (uint32_t)(required * 100 + 0.5) : 0;
    r->script->is_es |= strstr(name, " ES") != NULL;
    r->script->is_compatibility |= strcmp(name, "GL COMPAT") == 0;
    return script_holds(comparison, offered, required) || lacks(r);
}

/* Some tests leave the prefix GL_ out. */
static bool check_extension(script_reader *r)
{
    const char *name = script_take_word(r);
    bool must_be_absent = *name == '!';
    name += must_be_absent;
    if (strncmp(name, "GL_", 3) == 0)
        name += 3;
    else if (strncmp(name, "ARB_", 4) != 0)
        return is_unknown(r);
    bool is_present = false;
    for (size_t i = 0; i < SCRIPT_COUNT(extensions); i++)
        is_present |= strcmp(name, extensions[i] + 3) == 0;
    return is_present != must_be_absent || lacks(r);
}

static bool skip_comment(script_reader *r)
{
    if (!r->is_in_comment && strncmp(r->words[0], "/*", 2) != 0)
        return false;
    r->is_in_comment = !strstr(r->words[r->word_count - 1], "*/");
    return true;
}

bool script_read_requirement(script_reader *r)
{
    /* The window always has depths, and `rlimit` caps the memory of piglit's own runner. */
    if (skip_comment(r) || script_take_phrase(r, "depthbuffer") || script_take_phrase(r, "rlimit"))
        return true;
    if (script_take_phrase(r, "SHADER CACHE"))
        return lacks(r);
    if (script_take_phrase(r, "SPIRV YES") || script_take_phrase(r, "SPIRV ONLY"))
        return r->script->wants_spirv = true;
    if (script_take_phrase(r, "SIZE"))
        return read_size(r);
    if (script_take_phrase(r, "SSO ENABLED"))
        return r->script->is_separable = true;
    if (script_take_phrase(r, "SEPARABLE PROGRAM ENABLED"))
        return r->script->is_open_ended = true;

    script_take_phrase(r, "require");
    bool is_integer = script_take_phrase(r, "INT");
    for (size_t i = 0; i < SCRIPT_COUNT(quantities); i++)
        if (script_take_phrase(r, quantities[i].phrase))
            return check_quantity(r, quantities[i].phrase, quantities[i].value);
    return is_integer ? is_unknown(r) : check_extension(r);
}
