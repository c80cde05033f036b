/* What the pass `unroll` can tell of loops, for those who leave them rolled. */
#ifndef GLL_GLSL_SHAPE_UNROLL_H
#define GLL_GLSL_SHAPE_UNROLL_H

#include "ir/ir.h"
#include "util/map.h"

/* The loops that are sure to end within so many trips. The keys are their statements' addresses,
 * and the map is in the job's scratch arena. */
util_map gll_find_short_loops(ir_shader *shader, uint32_t most_trips);

#endif
