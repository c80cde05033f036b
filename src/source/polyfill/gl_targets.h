/* The GL targets: their GLSL versions, and what they lack. */
#ifndef GLL_SOURCE_POLYFILL_GL_TARGETS_H
#define GLL_SOURCE_POLYFILL_GL_TARGETS_H

#include "glsl/pass.h"

typedef struct polyfill_target {
    const char *name;
    unsigned version;
    bool es;
    const char *type_passes; /* remove the types that it lacks */
} polyfill_target;

/* Null for any other name. */
const polyfill_target *gll_find_gl_target(const char *name);

/* Adds the passes that remove what a target lacks, in their portable forms. */
void gll_plan_add_gl_target(gll_job *job, lower_plan *plan, const polyfill_target *target);

/* Adds the lowerings of the built-ins that a version of GLSL lacks, but keeps its types. */
void gll_plan_add_missing_builtins(lower_plan *plan, unsigned version, bool es);

#endif
