/* How a shader meets its caller. These passes turn all that a stage can name into buffers and
 * plain code, so the interpreter and the back ends share one layout and know nothing of stages. */
#ifndef GLL_GLSL_ABI_ABI_H
#define GLL_GLSL_ABI_ABI_H

#include "glsl/pass.h"
#include "ir/interface.h"

/* Refuses by name whatever main reaches that no target runs. Then runs the plan, and brings the
 * shader into the form that interface.h describes. The interface lives as long as the job.
 * `tiles` may be null. */
const ir_interface *gll_abi_lower(ir_shader *shader, const lower_plan *plan, uint32_t subgroup_size,
                                  const gll_tile_state *tiles);

#endif
