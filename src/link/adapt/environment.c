/* Whose rules a program's SPIR-V follows. */
#include "link/adapt/adapt.h"

/* OpenGL's modules may state set 0 too, but only they have loose uniforms and counters. */
static bool is_like_vulkans(const link_program *program)
{
    bool has_sets = false;
    link_for_each_stage (stage, program) {
        if (stage->shader->dialect.version)
            return false;
        ir_for_each_stmt (stmt, &stage->shader->body) {
            if (stmt->kind == IR_DECLARE && gll_glsl_is_opengls(stmt->var))
                return false;
            has_sets |= stmt->kind == IR_DECLARE && link_has(stmt->var, IR_LAYOUT_SET);
        }
    }
    return has_sets;
}

glsl_language gll_link_spirv_rules(link_program *program, const gll_options *options)
{
    ir_shader **shaders = UTIL_NEW_ARRAY(program->arena, ir_shader *, program->count);
    for (size_t i = 0; i < program->count; i++)
        shaders[i] = program->stages[i].shader;
    gll_options environment = {.size = sizeof environment, .target_env = options->target_env};
    bool vulkan = gll_glsl_language(program->job, &environment, shaders, program->count).vulkan ||
                  (!options->target_env && is_like_vulkans(program));
    return (glsl_language){.name = vulkan ? "Vulkan" : "OpenGL", .version = 460, .vulkan = vulkan};
}
