/* Writes a tree as SPIR-V. */
#ifndef GLL_SPIRV_WRITE_WRITE_H
#define GLL_SPIRV_WRITE_WRITE_H

#include "glsl/pass.h"
#include "util/text.h"

/* For the options' `target_env`, or else for the API of the shader's dialect, which linking has
 * settled. The shader has a stage, and is a working copy that this may change. */
void gll_spirv_write(ir_shader *shader, const gll_options *options, util_text *out);

/* Adds the operations that SPIR-V lacks. The writer removes any that are left, but without regard
 * to what else a caller's plan has removed. */
void gll_spirv_plan_for_writer(lower_plan *plan);

/* Fails with GLL_ERROR_ARGUMENT unless `name` is null or may be a `target_env`. */
void gll_spirv_check_environment(gll_job *job, const char *name);

/* Whether a module has the version of that environment, and nothing that only the other API has. */
bool gll_spirv_is_for(gll_job *job, const void *bytes, size_t size, const char *name);

#endif
