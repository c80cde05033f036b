/* Answers for each predefined macro, and asks glslang about extensions. */
#include "source/glslang/preprocess/answers.h"

#include "source/glslang/calls.h"

enum { MAX_QUESTIONS = 1000 };

bool gll_front_is_absorbed(const scan_token *extension)
{
    return gll_scan_is_any(
        extension, "GL_AMD_conservative_depth GL_ARB_draw_instanced "
                   "GL_ARB_ES3_1_compatibility GL_ARB_arrays_of_arrays GL_ARB_compatibility "
                   "GL_ARB_conservative_depth GL_ARB_cull_distance GL_ARB_draw_buffers "
                   "GL_ARB_fragment_layer_viewport GL_ARB_shader_precision "
                   "GL_ARB_shader_subroutine GL_ARB_shading_language_include "
                   "GL_ARB_texture_query_levels GL_EXT_draw_buffers GL_EXT_texture_array "
                   "GL_MESA_shader_integer_functions");
}

const char *gll_front_stand_in(const scan_token *extension)
{
    if (gll_scan_is_any(extension,
                        "GL_AMD_vertex_shader_layer GL_AMD_vertex_shader_viewport_index"))
        return "GL_ARB_shader_viewport_layer_array";
    return scan_is(extension, "GL_NV_shader_atomic_float") ? "GL_EXT_shader_atomic_float" : NULL;
}

/* glslang has no list to give, but its preprocessor answers for one name. */
static const char *ask_glslang(const front_files *files, const front_language *language,
                               const scan_token *name)
{
    util_arena *arena = files->job->arena;
    const char *text =
        gll_arena_format(arena, "%s#ifdef %.*s\nYES\n#endif\n",
                         gll_front_version_lines(language->version), SCAN_TEXT(name));
    glslang_request request = {GLSLANG_PREPROCESS, files->input->stage, &text,
                               .vulkan = language->vulkan};
    front_outcome answer = gll_front_run(files->job, &request);
    return answer.status == GLL_OK && strstr(answer.output, "YES") ? "1" : "";
}

static bool is_known_to_glslang(const front_files *files, front_language *language,
                                const scan_token *name)
{
    void **entry = scan_entry(files->job->arena, &language->known_extensions, name);
    if (language->known_extensions.count > MAX_QUESTIONS)
        gll_front_fail(files, GLL_ERROR_LIMIT,
                       "the source names more than the limit of %d extensions", MAX_QUESTIONS);
    if (!*entry)
        *entry = (void *)ask_glslang(files, language, name);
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
static bool is_for_spirv(const front_files *files)
{
    return !(files->input->flags & (GLL_GLSL_KEEP_BOOLS | GLL_GLSL_FOR_GLSL));
}

static bool is_defined_as_one(const front_files *files, front_language *language,
                              const scan_token *name)
{
    scan_version version = language->version;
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
        return (language->vulkan || is_for_spirv(files)) &&
               is_known_to_glslang(files, language, name);
    if (gll_front_is_absorbed(name) || gll_front_stand_in(name))
        return !version.es || scan_starts_with(name, "GL_EXT_") ||
               scan_starts_with(name, "GL_MESA_");
    /* An extension's name, unlike an enumerant's, has lower case in it. */
    return has_lower_case(name) && is_known_to_glslang(files, language, name);
}

const char *gll_front_predefined(const front_files *files, front_language *language,
                                 const scan_token *name)
{
    if (scan_is(name, "__LINE__"))
        return gll_arena_format(files->job->arena, "%u", files->position.line);
    if (scan_is(name, "__FILE__"))
        return gll_arena_format(files->job->arena, "%d", files->position.source_number);
    if (scan_is(name, "__VERSION__"))
        return gll_arena_format(files->job->arena, "%u", language->version.number);
    if (scan_is(name, "VULKAN"))
        return language->vulkan ? "100" : NULL;
    if (scan_is(name, "GL_SPIRV"))
        return is_for_spirv(files) && !language->vulkan ? "100" : NULL;
    return scan_starts_with(name, "GL_") && is_defined_as_one(files, language, name) ? "1" : NULL;
}
