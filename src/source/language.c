/* Chooses the language. */
#include "source/language.h"

#include "source/polyfill/gl_targets.h"
#include "util/text.h"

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

/* Or the newest that there is. */
static glsl_language at_least(uint32_t version, bool es)
{
    glsl_language found = {0};
    for (size_t i = 0; i < UTIL_COUNT(versions) && (!found.name || found.version < version); i++)
        found = versions[i].es == es ? versions[i] : found;
    return found;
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

bool gll_glsl_is_opengls(const ir_var *var)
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
        is_likely &= !gll_glsl_is_opengls(stmt->var);
    }
    return is_likely;
}

/* The newest among the stages' own, if all have one and of the same language; or else 4.50. */
static glsl_language own_version(ir_shader *const *shaders, size_t count)
{
    gll_dialect newest = shaders[0]->dialect;
    for (size_t i = 0; i < count; i++) {
        gll_dialect dialect = shaders[i]->dialect;
        if (!dialect.version || dialect.es != newest.es)
            return at_least(450, false);
        newest.version = UTIL_MAX(newest.version, dialect.version);
    }
    return at_least(newest.version, newest.es);
}

glsl_language gll_glsl_language(gll_job *job, const gll_options *options, ir_shader *const *shaders,
                                size_t count)
{
    const polyfill_target *target = gll_find_gl_target(options->target);
    if (target)
        return (glsl_language){target->name, target->version, target->es, .is_target = true};

    const char *version = options->glsl_version, *environment = options->target_env;
    glsl_language language = version ? find_version(job, version) : own_version(shaders, count);
    bool vulkan = environment && util_starts_with(environment, "vulkan");
    bool has_bindings = glsl_has(&language, 420, 310); /* without which Vulkan cannot do */
    if (vulkan && version && !has_bindings)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "GLSL for Vulkan needs version 420 or 310 es at least, not %s", version);
    for (size_t i = 0; !environment && (has_bindings || !version) && i < count; i++)
        vulkan |= needs_vulkan(shaders[i]);
    if (!vulkan)
        return language;

    if (!has_bindings)
        language = at_least(language.es ? 310 : 450, language.es);
    language.vulkan = true;
    language.name = UTIL_JOIN(job->scratch, "Vulkan ", language.name);
    return language;
}
