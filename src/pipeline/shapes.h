/* From the last vertex stage's primitives to the shapes that are painted. */
#ifndef GLL_PIPELINE_SHAPES_H
#define GLL_PIPELINE_SHAPES_H

#include "pipeline/assemble.h"
#include "pipeline/paint.h"

/* A stage, and those of its outputs that steer the rasteriser. Each may be null. */
typedef struct shaper {
    const stage *stage;
    const gll_variable *position;
    const gll_variable *point_size;
    const gll_variable *clip_vertex;
    const gll_variable *clip_distance;
    const gll_variable *cull_distance;
    const gll_variable *layer;
    const gll_variable *viewport_index;
} shaper;

shaper shaper_link(const stage *s);

/* The primitive has no adjacent vertices. */
gll_status shaper_draw(const shaper *s, canvas *c, const primitive *p);

#endif
