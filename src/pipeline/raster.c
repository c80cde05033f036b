/* Triangle set-up, spans and interpolation weights. Pixels are sampled at their centres. */
#include "pipeline/raster.h"

#include <math.h>

enum { SUBPIXELS = 256 };

typedef struct corner {
    double x, y, w; /* the window position times w, and w */
} corner;

/* Snapping keeps a rounding error from moving an edge across the pixel centres that it meets. */
static double to_window(float clip, float w, uint32_t extent)
{
    double scaled = ((double)clip + w) * extent / 2;
    return w > 0 ? nearbyint(scaled / w * SUBPIXELS) / SUBPIXELS * w : scaled;
}

/* Swapping the corners negates each term exactly, which is what closes the seams. */
static raster_plane edge_through(corner a, corner b)
{
    return (raster_plane){a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
}

static void add_scaled(raster_plane *sum, raster_plane plane, double factor)
{
    sum->x += plane.x * factor;
    sum->y += plane.y * factor;
    sum->constant += plane.constant * factor;
}

static double value_at(raster_plane plane, double x, double y)
{
    return plane.x * x + plane.y * y + plane.constant;
}

/* Along x, or else y. A corner behind the eye has no window position, and leaves it unbounded. */
static void bound(const corner c[3], bool along_x, uint32_t extent, uint32_t *first, uint32_t *end)
{
    double lowest = extent;
    double highest = 0;
    for (unsigned i = 0; i < 3; i++) {
        double position = (along_x ? c[i].x : c[i].y) / c[i].w;
        lowest = fmin(lowest, c[i].w > 0 ? position : 0);
        highest = fmax(highest, c[i].w > 0 ? position : extent);
    }
    *first = (uint32_t)fmax(floor(lowest), 0);
    *end = (uint32_t)fmin(ceil(highest), extent);
}

bool raster_set_up(raster_triangle *triangle, const float *const corners[3], uint32_t width,
                   uint32_t height)
{
    *triangle = (raster_triangle){.width = width};
    corner c[3];
    for (unsigned i = 0; i < 3; i++) {
        const float *clip = corners[i];
        c[i] = (corner){to_window(clip[0], clip[3], width), to_window(clip[1], clip[3], height),
                        clip[3]};
        triangle->z[i] = clip[2];
        triangle->w[i] = clip[3];
    }
    bound(c, true, width, &triangle->first_column, &triangle->end_column);
    bound(c, false, height, &triangle->first_row, &triangle->end_row);
    raster_plane base = edge_through(c[1], c[2]);
    double area = base.x * c[0].x + base.y * c[0].y + base.constant * c[0].w;
    triangle->is_front = area > 0;
    triangle->area = fabs(area);

    raster_plane *planes = triangle->planes;
    for (unsigned i = 0; i < 3; i++) {
        add_scaled(&planes[i], edge_through(c[(i + 1) % 3], c[(i + 2) % 3]), area > 0 ? 1 : -1);
        add_scaled(&planes[RASTER_EDGES], planes[i], triangle->w[i] + triangle->z[i]);
        add_scaled(&planes[RASTER_EDGES + 1], planes[i], triangle->w[i] - triangle->z[i]);
    }
    return area != 0 && isfinite(area + triangle->z[0] + triangle->z[1] + triangle->z[2]);
}

bool raster_span(const raster_triangle *triangle, uint32_t row, uint32_t *first, uint32_t *end)
{
    double left = 0;
    double right = triangle->width;
    for (unsigned i = 0; i < RASTER_PLANES; i++) {
        raster_plane plane = triangle->planes[i];
        double at_left = value_at(plane, 0, row + 0.5);

        /* A centre on an edge belongs to the triangle that lies to its right, or above it. */
        if (plane.x == 0) {
            if (at_left < 0 || (at_left == 0 && plane.y < 0))
                return false;
            continue;
        }
        double boundary = -at_left / plane.x - 0.5;
        if (plane.x > 0 && boundary > left)
            left = boundary;
        if (plane.x < 0 && boundary < right)
            right = boundary;
    }
    if (!(left < right))
        return false;
    *first = (uint32_t)ceil(left);
    *end = (uint32_t)ceil(right);
    return *first < *end;
}

/* Each part is linear in the edges' values, and the smooth weights are still divided by w. */
static raster_sample mix_edges(const raster_triangle *triangle, double x, double y, double one)
{
    raster_sample sample = {.depth = one / 2};
    for (unsigned i = 0; i < 3; i++) {
        raster_plane edge = triangle->planes[i];
        sample.smooth[i] = (edge.x * x + edge.y * y + edge.constant * one) / triangle->area;
        sample.linear[i] = sample.smooth[i] * triangle->w[i];
        sample.depth += sample.smooth[i] * triangle->z[i] / 2;
        sample.inverse_w += sample.smooth[i];
    }
    return sample;
}

raster_sample raster_sample_at(const raster_triangle *triangle, uint32_t column, uint32_t row)
{
    raster_sample sample = mix_edges(triangle, column + 0.5, row + 0.5, 1);
    for (unsigned i = 0; i < 3; i++)
        sample.smooth[i] /= sample.inverse_w;
    return sample;
}

raster_sample raster_step(const raster_triangle *triangle, double columns, double rows)
{
    return mix_edges(triangle, columns, rows, 0);
}
