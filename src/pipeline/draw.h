/* Draws triangles with a vertex and a fragment stage. */
#ifndef GLL_PIPELINE_DRAW_H
#define GLL_PIPELINE_DRAW_H

#include "pipeline/fragment.h"

typedef enum pipeline_primitive {
    PIPELINE_TRIANGLES,
    PIPELINE_TRIANGLE_STRIP,
    PIPELINE_TRIANGLE_FAN,
    PIPELINE_QUADS,
} pipeline_primitive;

typedef struct pipeline pipeline;

/* The fragment stage is compiled with fragment_tiles.
 *
 * Matches the fragment stage's inputs to the vertex stage's outputs of the same type: by location
 * where both state one, and else by name. `*unmatched` becomes one of the shader's own inputs that
 * is read and has no match, or null. */
pipeline *pipeline_link(stage *vertex, stage *fragment, const gll_variable **unmatched);
void pipeline_free(pipeline *p);

/* Shades `count` vertices, whose inputs are in place, and draws them. `wanted` has a byte for each
 * pixel, or is null for all: where it is 0, a shader that writes no memory need not run. */
gll_status pipeline_draw(pipeline *p, pipeline_primitive primitive, uint32_t count, surface *target,
                         const uint8_t *wanted, gll_error *error);

#endif
