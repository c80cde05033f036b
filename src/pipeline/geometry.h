/* The geometry stage. */
#ifndef GLL_PIPELINE_GEOMETRY_H
#define GLL_PIPELINE_GEOMETRY_H

#include "pipeline/assemble.h"

/* How many vertices its primitives must have; 0 if it does not say. */
uint32_t geometry_input_size(const stage *s);

/* How many primitives to give it at once, so that its outputs stay small. */
size_t geometry_batch_size(const stage *s);

/* The vertices of the primitives are in its inputs already. */
gll_status geometry_run(stage *s, const draw_state *state, const primitive *items, size_t count,
                        primitive_list *made, gll_error *error);

#endif
