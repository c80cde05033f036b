/* The x86 target, as the pipeline sees it. */
#ifndef GLL_BACKEND_X86_X86_H
#define GLL_BACKEND_X86_X86_H

#include "backend/code.h"
#include "backend/dag/dag.h"

/* Fills in a zeroed description. */
void gll_x86_describe(backend_target target, dag_target *description);

/* Writes assembly or an object to `request->out`; without it, maps code that `result` owns. */
backend_code gll_x86_compile(gll_job *job, const dag_program *program,
                             const backend_request *request, util_arena *result);

/* The best target that this processor runs; false if it runs none. */
bool gll_x86_host(backend_target *target);

/* Fails if the processor lacks the target. */
void gll_x86_require_host(gll_job *job, backend_target target);

/* Runs mapped code on this thread. Gives false if the loop budget ran out. */
bool gll_x86_call(const backend_code *code, const ir_launch *launch, void *workspace);

#endif
