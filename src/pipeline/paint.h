/* Gets a fragment stage to colour the pixels of a shape, with as few invocations as will do. */
#ifndef GLL_PIPELINE_PAINT_H
#define GLL_PIPELINE_PAINT_H

#include "pipeline/interpolate.h"

/* One draw's painting. It starts with only the first three members set. */
typedef struct canvas {
    const draw_state *state;
    interpolator *inputs;
    gll_error *error;

    painter painter; /* begun when it is first needed */
    uint32_t layer;  /* the painter's */
    painter prober;  /* paints the probes, and not the target */
    uint8_t probes[GLL_MAX_COLOURS][2 * 16];
} canvas;

gll_status canvas_paint(canvas *c, const raster_shape *shape, const shape_source *source);
void canvas_end(canvas *c);

#endif
