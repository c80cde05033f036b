/* Chooses the language. */
#include "source/language.h"

#include "source/polyfill/gl_targets.h"

static const glsl_language versions[] = {
    {"GLSL 3.30", .version = 330},
    {"GLSL 4.00", .version = 400},
    {"GLSL 4.10", .version = 410},
    {"GLSL 4.20", .version = 420},
    {"GLSL 4.30", .version = 430},
    {"GLSL 4.40", .version = 440},
    {"GLSL 4.50", .version = 450},
    {"GLSL 4.60", .version = 460},
    {"GLSL ES 3.00", .version = 300, .es = true},
    {"GLSL ES 3.10", .version = 310, .es = true},
    {"GLSL ES 3.20", .version = 320, .es = true},
};

static glsl_language find_version(gll_job *job, const char *text)
{
    unsigned number = 0, digits = 0;
    for (; digits < 3 && text[digits] >= '0' && text[digits] <= '9'; digits++)
        number = 10 * number + (unsigned)(text[digits] - '0');
    const char *profile = text + digits + (text[digits] == ' ');
    for (size_t i = 0; i < UTIL_COUNT(versions); i++) {
        if (versions[i].version == number && !strcmp(profile, versions[i].es ? "es" : ""))
            return versions[i];
    }
    gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
             "GLSL's version: expected 330 to 460, or 300 es to 320 es, found '%s'", text);
}

static bool is_vulkans(const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    gll_built_in built_in = ir_built_in_of(var);
    return var->qualifiers & IR_PUSH_CONSTANT || ir_var_extras(var)->layout[IR_LAYOUT_SET] > 0 ||
           ir_is_opaque(type, GLL_OPAQUE_SAMPLER) || ir_is_opaque(type, GLL_OPAQUE_TEXTURE) ||
           ir_is_opaque(type, GLL_OPAQUE_SUBPASS_INPUT) || built_in == GLL_BUILT_IN_VertexIndex ||
           built_in == GLL_BUILT_IN_InstanceIndex || built_in == GLL_BUILT_IN_ViewIndex ||
           built_in == GLL_BUILT_IN_DeviceIndex;
}

static bool is_opengls(const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    gll_built_in built_in = ir_built_in_of(var);
    return (var->mode == IR_MODE_UNIFORM && !type->is_block && type->base != IR_OPAQUE) ||
           ir_is_opaque(type, GLL_OPAQUE_COUNTER) || built_in == GLL_BUILT_IN_VertexID ||
           built_in == GLL_BUILT_IN_InstanceID;
}

/* Vulkan has its origin at the upper left, where OpenGL seldom does. */
static bool needs_vulkan(const ir_shader *shader)
{
    if (shader->dialect.version)
        return shader->dialect.vulkan;
    bool is_likely = shader->settings[IR_SETTING_origin_upper_left].is_set &&
                     !shader->settings[IR_SETTING_pixel_center_integer].is_set;
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE)
            continue;
        if (is_vulkans(stmt->var))
            return true;
        is_likely &= !is_opengls(stmt->var);
    }
    return is_likely;
}

glsl_language gll_glsl_language(gll_job *job, const gll_options *options, ir_shader *const *shaders,
                                size_t count)
{
    const polyfill_target *target = gll_find_gl_target(options->target);
    if (target)
        return (glsl_language){target->name, target->version, target->es, .is_target = true};

    glsl_language language =
        find_version(job, options->glsl_version ? options->glsl_version : "450");
    if (options->target_env)
        language.vulkan = !strncmp(options->target_env, "vulkan", strlen("vulkan"));
    for (size_t i = 0; !options->target_env && i < count; i++)
        language.vulkan |= needs_vulkan(shaders[i]);
    if (!language.vulkan)
        return language;

    /* Vulkan has no ES 3.00. */
    if (language.es && language.version < 310)
        language = find_version(job, "310 es");
    language.vulkan = true;
    language.name = gll_arena_format(job->scratch, "Vulkan %s", language.name);
    return language;
}
