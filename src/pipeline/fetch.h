/* Vertex fetch. */
#ifndef GLL_PIPELINE_FETCH_H
#define GLL_PIPELINE_FETCH_H

#include "pipeline/state.h"

/* Some vertices in a row, counted from the call's first. */
typedef struct fetch_batch {
    uint32_t instance;
    uint32_t first;
    uint32_t count;
    bool starts_with_zero; /* vertex 0, which fans and loops come back to, stands for `first` */
} fetch_batch;

/* Fills the inputs of an invocation for each. */
void fetch_vertices(stage *s, const draw_call *call, fetch_batch batch);

#endif
