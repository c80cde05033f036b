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

/* A corner behind the eye has no window position, and leaves the rows unbounded. */
static void bound_rows(raster_triangle *triangle, const corner c[3], uint32_t height)
{
    double lowest = height;
    double highest = 0;
    for (unsigned i = 0; i < 3; i++) {
        lowest = fmin(lowest, c[i].w > 0 ? c[i].y / c[i].w : 0);
        highest = fmax(highest, c[i].w > 0 ? c[i].y / c[i].w : height);
    }
    triangle->first_row = (uint32_t)fmax(floor(lowest), 0);
    triangle->end_row = (uint32_t)fmin(ceil(highest), height);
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
    bound_rows(triangle, c, height);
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

raster_sample raster_sample_at(const raster_triangle *triangle, uint32_t column, uint32_t row)
{
    double edges[3];
    for (unsigned i = 0; i < 3; i++)
        edges[i] = value_at(triangle->planes[i], column + 0.5, row + 0.5);
    double sum = edges[0] + edges[1] + edges[2];

    raster_sample sample = {.depth = 0.5, .inverse_w = sum / triangle->area};
    for (unsigned i = 0; i < 3; i++) {
        sample.smooth[i] = edges[i] / sum;
        sample.linear[i] = edges[i] * triangle->w[i] / triangle->area;
        sample.depth += edges[i] * triangle->z[i] / triangle->area / 2;
    }
    return sample;
}
