/* Writing the stages of one program together, and telling its host what they need. */
#ifndef GLSL_LOWER_LINK_H
#define GLSL_LOWER_LINK_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gll_link_stage {
    const gll_shader *shader; /* must know its stage */
    const char *file;         /* names it in errors; may be null */
    void *context;            /* what `write` is given with this stage's output */
} gll_link_stage;

typedef struct gll_link_request {
    size_t size;
    const gll_link_stage *stages; /* in any order; a single one is reflected as a lone shader */
    size_t stage_count;
    gll_format format;   /* GLL_FORMAT_SPIRV or GLL_FORMAT_GLSL */
    gll_write_fn *write; /* may be null, if only the reflection is wanted */
    /* If not null, is given JSON that describes each resource, input and output. */
    gll_write_fn *write_reflection;
    void *reflection_context;
} gll_link_request;

/* Lowers copies of the stages as gll_shader_write does, and gives what they share one definition.
 * Varyings match by location, or else by name. Stages that do not fit are GLL_ERROR_INVALID. An
 * error's `file` is its stage's, unless the shader names its own. Nothing is written until every
 * stage has succeeded. */
GLL_API gll_status gll_link(const gll_link_request *request, const gll_options *options,
                            gll_error *error);

enum {
    /* As GL_PROGRAM_SEPARABLE: the program may start and end with any stage. */
    GLL_LINK_SEPARABLE = 1 << 0,
};

/* Checks the stages by OpenGL's rules, which refuse some of what gll_link mends. A program that
 * glLinkProgram must refuse is GLL_ERROR_INVALID. For all the rules to apply, read GLSL with
 * gll_glsl_read and GLL_GLSL_STRICT. */
GLL_API gll_status gll_link_check(const gll_link_stage *stages, size_t stage_count, uint32_t flags,
                                  gll_error *error);

#ifdef __cplusplus
}
#endif

#endif
