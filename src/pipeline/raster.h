/* Which pixels a point, a line or a triangle covers, and how its corners mix there.
 *
 * This works in homogeneous coordinates (Olano and Greer, 1997), where a triangle's edges and its
 * clip distances are all linear functions of the pixel, so that it never needs cutting up. Points
 * and lines are given the same form.
 */
#ifndef GLL_PIPELINE_RASTER_H
#define GLL_PIPELINE_RASTER_H

#include "pipeline/state.h"

enum { RASTER_DISTANCES = 2 + PIPELINE_CLIP_PLANES };

typedef struct raster_vertex {
    double x, y, z, w;                  /* clip coordinates */
    double distances[RASTER_DISTANCES]; /* what is drawn has none below 0 */
} raster_vertex;

typedef struct raster_view {
    viewport port;
    uint32_t width, height; /* of the target */
} raster_view;

/* The function x * column + y * row + constant. */
typedef struct raster_plane {
    double x, y, constant;
} raster_plane;

/* From `first` to before `end`. */
typedef struct raster_range {
    uint32_t first, end;
} raster_range;

/* It covers the pixels of a box at whose centres no bound is negative. */
typedef struct raster_shape {
    raster_range columns, rows;
    raster_plane bounds[3 + RASTER_DISTANCES];
    unsigned bound_count;
    raster_plane weights[3]; /* of each corner, divided by w */
    double z[3];
    double w[3];
} raster_shape;

/* Each is false if the shape can cover nothing. A point's second and third weights are
 * gl_PointCoord, and a line's third is 0. */
bool raster_point(raster_shape *shape, const raster_view *view, const raster_vertex *v,
                  double size);
bool raster_line(raster_shape *shape, const raster_view *view, const raster_vertex *a,
                 const raster_vertex *b);
bool raster_triangle(raster_shape *shape, const raster_view *view, const raster_vertex corners[3],
                     bool fills_box);

bool raster_is_anticlockwise(const raster_view *view, const raster_vertex corners[3]);

/* Empty if first >= end. Triangles that share an edge never share a pixel, nor leave one out. */
raster_range raster_span(const raster_shape *shape, uint32_t row);

typedef struct raster_sample {
    double smooth[3]; /* the corners' weights, with perspective */
    double linear[3]; /* and without */
    double depth;
    double inverse_w;
} raster_sample;

raster_sample raster_sample_at(const raster_shape *shape, uint32_t column, uint32_t row);

/* How a sample changes from one pixel to another, with the smooth weights divided by w. */
raster_sample raster_step(const raster_shape *shape, double columns, double rows);

#endif
