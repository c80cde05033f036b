/* Chooses the language. */
#include "source/language.h"

#include "source/polyfill/gl_targets.h"

glsl_language gll_glsl_language(gll_job *job, const gll_options *options, ir_shader *const *shaders,
                                size_t count)
{
    (void)job, (void)shaders, (void)count;
    const polyfill_target *target = options->target ? gll_find_gl_target(options->target) : NULL;
    if (target)
        return (glsl_language){target->name, target->version, target->es, .is_target = true};
    return (glsl_language){.name = "GLSL 4.50", .version = 450};
}
