/* Chooses the rules that a source is compiled by: OpenGL's or Vulkan's, and which versions. */
#include "source/glslang/front_end.h"

static bool is_separate_sampler_or_texture(const scan_token *type)
{
    return gll_scan_is_any(type, "sampler samplerShadow") || scan_starts_with(type, "texture") ||
           scan_starts_with(type, "itexture") || scan_starts_with(type, "utexture");
}

static bool is_vulkan_only(const scan_token *word)
{
    if (scan_starts_with(word, "gl_"))
        return gll_scan_is_any(word, "gl_VertexIndex gl_InstanceIndex gl_ViewIndex");
    if (scan_is(word - 1, "pragma"))
        return scan_is(word, "use_vulkan_memory_model");
    if (!scan_is(word, "layout") || !scan_is(word + 1, "("))
        return false;
    for (word += 2; word->kind != SCAN_END && !gll_scan_is_any(word, ") layout"); word++) {
        if (gll_scan_is_any(word - 1, "( ,") &&
            gll_scan_is_any(word,
                            "set push_constant input_attachment_index buffer_reference scalar"))
            return true;
    }
    return false;
}

bool gll_front_needs_vulkan(const front_end *front, const scan_token *tokens)
{
    if (front->version.number < 140)
        return false;
    util_map structs = {0}; /* OpenGL's shaders may give a struct any name of Vulkan's types */
    scan_for_each (token, tokens) {
        if (scan_is(token - 1, "struct"))
            *scan_entry(front->job->arena, &structs, token) = (void *)token;
        const scan_token *type = token + 1 + gll_scan_is_any(token + 1, "lowp mediump highp");
        if (scan_is(token, "uniform") && is_separate_sampler_or_texture(type) &&
            !scan_is(type + 1, "{") && !scan_find(&structs, type))
            return true;
        if (token->kind == SCAN_WORD && is_vulkan_only(token))
            return true;
    }
    return false;
}

/* From 4.00 on, and with these extensions, an int converts to other integers as well as to float.
 */
bool gll_front_has_older_overloading(const front_end *front)
{
    static const char *const prefixes[] = {
        "GL_AMD_gpu_shader_int16", "GL_ARB_gpu_shader5", "GL_ARB_gpu_shader_int64",
        "GL_EXT_shader_explicit_arithmetic_types", "GL_MESA_shader_integer_functions"};
    util_for_each (extension, &front->extensions) {
        for (size_t i = 0; i < UTIL_COUNT(prefixes); i++) {
            if (strncmp(*extension, prefixes[i], strlen(prefixes[i])) == 0)
                return false;
        }
    }
    return !front->version.es && front->version.number < 400;
}

static bool has_vulkan_memory_model(spirv_words module)
{
    for_each_instruction (words, module) {
        if (op_of(words) == SpvOpMemoryModel)
            return words[2] == SpvMemoryModelVulkan;
    }
    return false;
}

static bool turn_on(bool *setting, bool is_needed)
{
    bool changes = is_needed && !*setting;
    *setting |= is_needed;
    return changes;
}

bool gll_front_widen_rules(glslang_request *request, gll_status status, const char *output,
                           size_t size)
{
    if (status == GLL_OK) {
        spirv_words module = {(const uint32_t *)output, size / sizeof *module.words};
        return turn_on(&request->spirv_1_3, has_vulkan_memory_model(module));
    }
    gll_error error = gll_front_read_log(status, output);
    return turn_on(&request->vulkan,
                   strstr(error.message, "only allowed when using GLSL for Vulkan"));
}
