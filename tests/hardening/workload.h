/* A tour of the library that the hardening tests repeat under duress. */
#ifndef GLL_TESTS_WORKLOAD_H
#define GLL_TESTS_WORKLOAD_H

#include "glsl-lower/glsl-lower.h"

/* A gll_write_fn that folds its bytes into a uint64_t. */
bool workload_hash(void *hash, const void *bytes, size_t size);

/* Runs a program on fixed data, and folds all its buffers into `hash`. */
gll_status workload_run(const gll_program *program, uint64_t *hash);

/* Reads, clones, lowers, prints, compiles for `target`, lists and runs; or stops at a failure. */
gll_status workload_shader(const void *bytes, size_t size, const char *passes, const char *target,
                           uint64_t *hash);

/* Links shaders as SPIR-V, as GLSL 4.50 and for WebGL2, each time with the reflection. */
gll_status workload_link(gll_shader *const *shaders, size_t count, uint64_t *hash);

/* Reads the stages that IR text holds, which must be one or two, and links them. */
gll_status workload_stages(const void *bytes, size_t size, uint64_t *hash);

#endif
