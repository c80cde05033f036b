/* The back end as the rest of the library sees it: a shader in, machine code out. */
#ifndef GLL_BACKEND_BACKEND_H
#define GLL_BACKEND_BACKEND_H

#include "glsl/pass.h"
#include "ir/interface.h"
#include "util/text.h"

typedef enum backend_target {
    BACKEND_SSE2,
    BACKEND_SSE4_1,
    BACKEND_AVX2,
    BACKEND_GFX6,
    BACKEND_GFX8,
    BACKEND_GFX9,
} backend_target;

typedef struct backend_request {
    backend_target target;
    uint32_t flags; /* GLL_RELAXED, GLL_SELF_CHECK */
    uint32_t register_limit;
    util_text *out;    /* null to get code that can be run */
    gll_format format; /* what `out` gets: GLL_FORMAT_DAG, _ASSEMBLY or _OBJECT */
} backend_request;

typedef struct backend_code {
    backend_target target;
    const uint8_t *bytes;
    size_t size;
    uint32_t instructions;
    uint32_t vector_registers;
    uint32_t scalar_registers;
    uint32_t spills;
    uint32_t scratch_bytes;
    const void *launch; /* what the target's launcher needs besides */
} backend_code;

/* The best x86 target that this processor runs; false if it runs none. */
bool gll_backend_host(backend_target *target);

/* Adds what the target lacks to a plan. */
void gll_backend_plan(backend_target target, lower_plan *plan);

/* Compiles a shader that has its interface, and on which that plan has run. Works in the shader's
 * job; the result is in `arena`. */
backend_code gll_backend_compile(ir_shader *shader, const ir_interface *interface,
                                 const backend_request *request, util_arena *arena);

/* Runs x86 code on this thread. Fails if the processor lacks the target. */
void gll_backend_run(gll_job *job, const backend_code *code, const ir_interface *interface,
                     const ir_launch *launch);

#endif
