/* Tells from a source which rules it needs. */
#include "source/glslang/language.h"

const char *gll_front_version_lines(scan_version version)
{
    return version.es ? "#version 320 es\n" FRONT_LINE_EXTENSION
                      : "#version 460\n" FRONT_LINE_EXTENSION;
}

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

bool gll_front_needs_vulkan(util_arena *arena, scan_version version, const scan_token *tokens)
{
    if (version.number < 140)
        return false;
    util_map structs = {0}; /* OpenGL's shaders may give a struct any name of Vulkan's types */
    scan_for_each (token, tokens) {
        if (scan_is(token - 1, "struct"))
            *scan_entry(arena, &structs, token) = (void *)token;
        const scan_token *type = token + 1 + gll_scan_is_any(token + 1, "lowp mediump highp");
        if (scan_is(token, "uniform") && is_separate_sampler_or_texture(type) &&
            !scan_is(type + 1, "{") && !scan_find(&structs, type))
            return true;
        if (token->kind == SCAN_WORD && is_vulkan_only(token))
            return true;
    }
    return false;
}

static bool has_extension(const front_language *language, const char *prefix)
{
    util_for_each (extension, &language->extensions) {
        if (util_starts_with(*extension, prefix))
            return true;
    }
    return false;
}

resolve_rules gll_front_rules(const front_language *language)
{
    /* From 4.00 on, and with these extensions, an int converts to other integers too. */
    static const char *const converting[] = {
        "GL_AMD_gpu_shader_int16", "GL_ARB_gpu_shader5", "GL_ARB_gpu_shader_int64",
        "GL_EXT_shader_explicit_arithmetic_types", "GL_MESA_shader_integer_functions"};
    resolve_rules rules = {
        .has_older_overloading = !language->version.es && language->version.number < 400,
        .has_precisions = language->version.es,
        .has_half_arithmetic =
            has_extension(language, "GL_AMD_gpu_shader_half_float") ||
            has_extension(language, "GL_EXT_shader_explicit_arithmetic_types_float16")};
    for (size_t i = 0; i < UTIL_COUNT(converting); i++)
        rules.has_older_overloading &= !has_extension(language, converting[i]);
    util_for_each (extension, &language->extensions)
        rules.has_half_arithmetic |= !strcmp(*extension, "GL_EXT_shader_explicit_arithmetic_types");
    return rules;
}
