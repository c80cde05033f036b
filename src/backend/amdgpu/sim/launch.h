/* Runs a dispatch of a kernel. */
#ifndef GLL_SIM_LAUNCH_H
#define GLL_SIM_LAUNCH_H

#include "backend/amdgpu/sim/instruction.h"
#include "ir/interface.h"

void gll_sim_launch(gll_job *job, const sim_kernel *kernel, const ir_launch *dispatch);

#endif
