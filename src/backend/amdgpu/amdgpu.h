/* The AMDGPU target, as the back end's pipeline sees it. docs/amdgpu.md has the conventions. */
#ifndef GLL_BACKEND_AMDGPU_AMDGPU_H
#define GLL_BACKEND_AMDGPU_AMDGPU_H

#include "backend/code.h"
#include "backend/dag/dag.h"

/* Fills in a zeroed description. */
void gll_gcn_describe(backend_target target, dag_target *description);

/* Works in the job's scratch arena, and puts the code in `result`. */
backend_code gll_gcn_compile(gll_job *job, const dag_program *program,
                             const backend_request *request, util_arena *result);

#endif
