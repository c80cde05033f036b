/* What `run` does for a geometry or a tessellation shader, which reads primitives. */
#ifndef GLL_CLI_PRIMITIVES_H
#define GLL_CLI_PRIMITIVES_H

#include "pipeline/stage.h"

static inline bool primitives_are_read(const stage *s)
{
    return s->info.primitive_invocations > 0 || s->info.stage == GLL_STAGE_TESS_EVALUATION;
}

/* How many vertices each primitive has, once they are laid out. */
uint32_t primitives_vertex_count(const stage *s);

/* Sizes the inputs and outputs, and numbers primitives that share no vertices. All the invocations
 * of an evaluation shader have one patch. Returns false if a buffer would be too large. */
bool primitives_lay_out(stage *s, uint32_t invocations, uint32_t patch_size);

/* After a run, leaves in a geometry shader's outputs only the vertices that it emitted. */
void primitives_close_gaps(stage *s);

/* Prints for a geometry shader how many vertices each invocation emitted, and how they join. */
void primitives_print_emitted(const stage *s);

#endif
