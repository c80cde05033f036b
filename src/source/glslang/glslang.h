/* The C face of glslang. Nothing here unwinds. */
#ifndef GLL_SOURCE_GLSLANG_GLSLANG_H
#define GLL_SOURCE_GLSLANG_GLSLANG_H

#include "glsl-lower/shader.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum glslang_task {
    GLSLANG_PREPROCESS, /* gives the first text, preprocessed */
    GLSLANG_COMPILE,    /* gives SPIR-V */
    GLSLANG_CHECK,      /* by Vulkan's rules, or a driver's for the text's version; gives nothing */
} glslang_task;

typedef struct glslang_request {
    glslang_task task;
    gll_stage stage;
    const char *const *texts;
    size_t text_count;
    bool vulkan;
    bool spirv_1_3;
    bool emit_lines;
} glslang_request;

/* Sets `*output` to the result or, after a failure, to glslang's log. It is terminated and comes
 * from malloc; it is null only with GLL_ERROR_OUT_OF_MEMORY. */
gll_status gll_glslang_run(const glslang_request *request, char **output, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
