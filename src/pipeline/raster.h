/* Which pixels a triangle covers, and how its corners mix there.
 *
 * This works in homogeneous coordinates (Olano and Greer, 1997), where the edges and the near and
 * far planes are all linear functions of the pixel, so that nothing needs clipping.
 */
#ifndef GLL_PIPELINE_RASTER_H
#define GLL_PIPELINE_RASTER_H

#include <stdbool.h>
#include <stdint.h>

/* The function x * column + y * row + constant, which is positive inside. */
typedef struct raster_plane {
    double x, y, constant;
} raster_plane;

enum { RASTER_EDGES = 3, RASTER_PLANES = 5 };

typedef struct raster_triangle {
    raster_plane planes[RASTER_PLANES]; /* the edge facing each corner, then near and far */
    double z[3];
    double w[3];
    double area;   /* scales the edges' sum to 1 / w */
    bool is_front; /* its corners run anticlockwise */
    uint32_t width;
    uint32_t first_row, end_row; /* it covers nothing outside these */
    uint32_t first_column, end_column;
} raster_triangle;

typedef struct raster_sample {
    double smooth[3]; /* the corners' weights, with perspective */
    double linear[3]; /* and without */
    double depth;
    double inverse_w;
} raster_sample;

/* `corners` are clip coordinates. False if the triangle can cover nothing. */
bool raster_set_up(raster_triangle *triangle, const float *const corners[3], uint32_t width,
                   uint32_t height);

/* The pixels of a row, from `*first` to before `*end`; false if none. Triangles that share an
 * edge never share a pixel, nor leave one out. */
bool raster_span(const raster_triangle *triangle, uint32_t row, uint32_t *first, uint32_t *end);

raster_sample raster_sample_at(const raster_triangle *triangle, uint32_t column, uint32_t row);

/* How a sample changes from one pixel to another, with the smooth weights divided by w. */
raster_sample raster_step(const raster_triangle *triangle, double columns, double rows);

#endif
