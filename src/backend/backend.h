/* The back end as the rest of the library sees it: a shader in, machine code out. */
#ifndef GLL_BACKEND_BACKEND_H
#define GLL_BACKEND_BACKEND_H

#include "backend/code.h"
#include "backend/dag/dag.h"
#include "glsl/pass.h"

/* The best x86 target that this processor runs; false if it runs none. */
bool gll_backend_host(backend_target *target);

/* Describes the target, and adds what it lacks to a plan. */
void gll_backend_plan(backend_target target, dag_target *description, lower_plan *plan);

/* Compiles a shader that has its interface, and on which that plan has run, and destroys its arena.
 * The code lives as long as the shader's job. */
backend_code gll_backend_compile(ir_shader *shader, const ir_interface *interface,
                                 const dag_target *description, const backend_request *request);

/* Runs x86 code on this thread. Fails if the processor lacks the target. */
void gll_backend_run(gll_job *job, const backend_code *code, const ir_launch *launch);

/* The two halves of that, for a caller with its own workspace. The call allocates nothing, and
 * gives false if the loop budget ran out. */
void gll_backend_require_host(gll_job *job, const backend_code *code);
bool gll_backend_call(const backend_code *code, const ir_launch *launch, void *workspace);

#endif
