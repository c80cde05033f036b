/* The GLSL that is to be written. */
#ifndef GLL_SOURCE_LANGUAGE_H
#define GLL_SOURCE_LANGUAGE_H

#include "ir/ir.h"

typedef struct glsl_language {
    const char *name; /* for messages: "webgl2", "GLSL 4.50" */
    unsigned version;
    bool es;
    bool vulkan;
    bool is_target; /* one of the GL targets, which may use no extension */
} glsl_language;

/* Whether it has what came with these versions of desktop GLSL and of ES; 0 stands for none. */
static inline bool glsl_has(const glsl_language *language, unsigned desktop, unsigned es)
{
    unsigned since = language->es ? es : desktop;
    return since && language->version >= since;
}

/* The options' target, or else their version and environment, or else what the shaders need. */
glsl_language gll_glsl_language(gll_job *job, const gll_options *options, ir_shader *const *shaders,
                                size_t count);

/* Whether only OpenGL has such a variable. */
bool gll_glsl_is_opengls(const ir_var *var);

#endif
