/* The macros that the language defines: those of its version, its rules and its extensions. */
#include "source/glslang/front_end.h"

enum { MAX_QUESTIONS = 1000 };

bool gll_front_is_absorbed(const scan_token *extension)
{
    return gll_scan_is_any(
        extension, "GL_ARB_ES3_1_compatibility GL_ARB_arrays_of_arrays GL_ARB_compatibility "
                   "GL_ARB_conservative_depth GL_ARB_cull_distance GL_ARB_draw_buffers "
                   "GL_ARB_fragment_layer_viewport GL_ARB_shader_precision "
                   "GL_ARB_shader_subroutine GL_ARB_shading_language_include "
                   "GL_ARB_texture_query_levels GL_EXT_draw_buffers GL_EXT_texture_array "
                   "GL_MESA_shader_integer_functions");
}

const char *gll_front_version_lines(scan_version version)
{
    return version.es ? "#version 320 es\n" FRONT_LINE_EXTENSION
                      : "#version 460\n" FRONT_LINE_EXTENSION;
}

/* glslang has no list to give, but its preprocessor answers for one name. */
static const char *ask_glslang(front_end *front, const scan_token *name)
{
    util_arena *arena = front->job->arena;
    const char *text = gll_arena_format(arena, "%s#ifdef %.*s\nYES\n#endif\n",
                                        gll_front_version_lines(front->version), SCAN_TEXT(name));
    glslang_request request = front->request;
    request.task = GLSLANG_PREPROCESS;
    request.texts = &text;
    char *output;
    size_t size;
    gll_status status = gll_front_run(front->job, &request, &output, &size);
    return status == GLL_OK && strstr(output, "YES") ? "1" : "";
}

static bool is_known_to_glslang(front_end *front, const scan_token *name)
{
    void **entry = scan_entry(front->job->arena, &front->known_extensions, name);
    if (front->known_extensions.count > MAX_QUESTIONS)
        gll_front_fail(front, GLL_ERROR_LIMIT,
                       "the source names more than the limit of %d extensions", MAX_QUESTIONS);
    if (!*entry)
        *entry = (void *)ask_glslang(front, name);
    return *(const char *)*entry;
}

static bool has_lower_case(const scan_token *name)
{
    for (uint32_t i = 0; i < name->length; i++) {
        if (name->text[i] >= 'a' && name->text[i] <= 'z')
            return true;
    }
    return false;
}

static bool is_compatibility(scan_version version)
{
    return version.directive && scan_is(version.directive + 3, "compatibility");
}

/* Only a module that leaves this library is SPIR-V as far as the shader can tell. */
static bool is_for_spirv(const front_end *front)
{
    return front->request.vulkan || !(front->input.flags & GLL_GLSL_KEEP_BOOLS);
}

static bool is_defined_as_one(front_end *front, const scan_token *name)
{
    scan_version version = front->version;
    bool has_profiles = !version.es && version.number >= 150;
    if (scan_is(name, "GL_ES"))
        return version.es;
    if (scan_is(name, "GL_FRAGMENT_PRECISION_HIGH"))
        return version.es || version.number >= 130;
    if (scan_is(name, "GL_core_profile"))
        return has_profiles && !is_compatibility(version);
    if (scan_is(name, "GL_compatibility_profile"))
        return has_profiles && is_compatibility(version);
    if (gll_scan_is_any(name, "GL_VERTEX_SHADER GL_TESSELLATION_CONTROL_SHADER GL_GEOMETRY_SHADER "
                              "GL_TESSELLATION_EVALUATION_SHADER GL_FRAGMENT_SHADER "
                              "GL_COMPUTE_SHADER"))
        return is_for_spirv(front) && is_known_to_glslang(front, name);
    if (gll_front_is_absorbed(name))
        return !version.es || !scan_starts_with(name, "GL_ARB_");
    /* An extension's name, unlike an enumerant's, has lower case in it. */
    return has_lower_case(name) && is_known_to_glslang(front, name);
}

const char *gll_front_predefined(front_end *front, const scan_token *name)
{
    if (scan_is(name, "__LINE__"))
        return gll_arena_format(front->job->arena, "%u", front->place.line);
    if (scan_is(name, "__FILE__"))
        return gll_arena_format(front->job->arena, "%d", front->place.source_number);
    if (scan_is(name, "__VERSION__"))
        return gll_arena_format(front->job->arena, "%u", front->version.number);
    if (scan_is(name, "VULKAN"))
        return front->request.vulkan ? "100" : NULL;
    if (scan_is(name, "GL_SPIRV"))
        return is_for_spirv(front) && !front->request.vulkan ? "100" : NULL;
    return scan_starts_with(name, "GL_") && is_defined_as_one(front, name) ? "1" : NULL;
}
