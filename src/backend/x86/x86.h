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

/* Runs mapped code on this thread. Fails if the processor lacks its target. */
void gll_x86_run(gll_job *job, const backend_code *code, const ir_launch *launch);

#endif
