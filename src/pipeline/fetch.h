/* Vertex fetch. */
#ifndef GLL_PIPELINE_FETCH_H
#define GLL_PIPELINE_FETCH_H

#include "pipeline/state.h"

/* Fills the inputs of `count` invocations. `vertices` are counted from the call's first. */
void fetch_vertices(stage *s, const draw_call *call, uint32_t instance, const uint32_t *vertices,
                    size_t count);

#endif
