/* Clipping, set-up, spans and interpolation weights (OpenGL 4.6, sections 13.7 and 14.4 to 14.6).
 */
#include "pipeline/raster.h"

#include <math.h>

enum { SUBPIXELS = 256 };

/* ---- The window ---- */

typedef struct corner {
    double x, y, w; /* the window position times w, and w */
} corner;

/* Snapping keeps a rounding error from moving an edge across the pixel centres that it meets. */
static double snap(double scaled, double w)
{
    return w > 0 ? nearbyint(scaled / w * SUBPIXELS) / SUBPIXELS * w : scaled;
}

static corner to_window(const raster_view *view, double x, double y, double w)
{
    const viewport *port = &view->port;
    return (corner){snap((x + w) * port->width / 2 + port->x * w, w),
                    snap((y + w) * port->height / 2 + port->y * w, w), w};
}

/* The first of `extent` pixels whose centre is not before a position. */
static uint32_t pixel_from(double position, uint32_t extent)
{
    position -= 0.5;
    if (!(position > 0))
        return 0;
    if (position >= extent)
        return extent;
    return (uint32_t)position + ((uint32_t)position < position);
}

static bool set_box(raster_shape *shape, const raster_view *view, const double low[2],
                    const double high[2])
{
    shape->columns =
        (raster_range){pixel_from(low[0], view->width), pixel_from(high[0], view->width)};
    shape->rows =
        (raster_range){pixel_from(low[1], view->height), pixel_from(high[1], view->height)};
    return shape->columns.first < shape->columns.end && shape->rows.first < shape->rows.end;
}

static void add_scaled(raster_plane *sum, raster_plane plane, double factor)
{
    sum->x += plane.x * factor;
    sum->y += plane.y * factor;
    sum->constant += plane.constant * factor;
}

/* ---- Points and lines ---- */

enum { SIDES = 4 };

/* To the sides of the view volume, and then the vertex's own distances. */
static double distance_of(const raster_vertex *v, unsigned plane)
{
    if (plane >= SIDES)
        return v->distances[plane - SIDES];
    return v->w + (plane % 2 ? 1 : -1) * (plane / 2 ? v->y : v->x);
}

bool raster_point(raster_shape *shape, const raster_view *view, const raster_vertex *v, double size)
{
    for (unsigned plane = 0; plane < SIDES + RASTER_DISTANCES; plane++)
        if (!(distance_of(v, plane) >= 0))
            return false;
    corner c = to_window(view, v->x, v->y, v->w);
    double low[] = {c.x / c.w - size / 2, c.y / c.w - size / 2};
    double high[] = {low[0] + size, low[1] + size}, scale = 1 / (size * c.w);
    *shape = (raster_shape){
        .weights = {{0, 0, 1 / c.w}, {scale, 0, -low[0] * scale}, {0, -scale, high[1] * scale}},
        .z = {v->z, v->z, v->z},
        .w = {v->w, v->w, v->w},
    };
    add_scaled(&shape->weights[0], shape->weights[1], -1);
    add_scaled(&shape->weights[0], shape->weights[2], -1);
    return set_box(shape, view, low, high);
}

/* What is left of a line lies between these fractions of the way from a to b. */
static bool clip_line(const raster_vertex *a, const raster_vertex *b, double kept[2])
{
    kept[0] = 0;
    kept[1] = 1;
    for (unsigned plane = 0; plane < SIDES + RASTER_DISTANCES; plane++) {
        double from = distance_of(a, plane), to = distance_of(b, plane);
        if (from < 0 && to < 0)
            return false;
        if (from < 0)
            kept[0] = fmax(kept[0], from / (from - to));
        if (to < 0)
            kept[1] = fmin(kept[1], from / (from - to));
    }
    return kept[0] < kept[1];
}

/* One pixel in each column that the line crosses, or in each row if it is steep. It has the pixel
 * that it starts in the middle of, and not the one that it ends in. Between two pixels it takes
 * the upper or the right one. Half a subpixel settles each of these ties. */
static bool cover_line(raster_shape *shape, const raster_view *view, const double from[2],
                       const double to[2])
{
    double step[] = {to[0] - from[0], to[1] - from[1]}, low[2], high[2];
    unsigned major = fabs(step[1]) > fabs(step[0]);
    for (unsigned axis = 0; axis < 2; axis++) {
        double shift = step[axis] < 0 ? 0.5 / SUBPIXELS : 0;
        low[axis] = fmin(from[axis], to[axis]) + (axis == major ? shift : -1);
        high[axis] = fmax(from[axis], to[axis]) + (axis == major ? shift : 1);
    }
    double through[] = {from[0], from[1]};
    through[!major] += 0.5 / SUBPIXELS;
    raster_plane across = {-step[1], step[0], step[1] * through[0] - step[0] * through[1]};
    for (shape->bound_count = 0; shape->bound_count < 2; shape->bound_count++) {
        raster_plane *bound = &shape->bounds[shape->bound_count];
        *bound = (raster_plane){.constant = fabs(step[major]) / 2};
        add_scaled(bound, across, shape->bound_count ? 1 : -1);
    }
    return set_box(shape, view, low, high);
}

bool raster_line(raster_shape *shape, const raster_view *view, const raster_vertex *a,
                 const raster_vertex *b)
{
    double kept[2], ends[2][2], w[2];
    if (!clip_line(a, b, kept))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        double t = kept[i];
        w[i] = (1 - t) * a->w + t * b->w;
        corner c = to_window(view, (1 - t) * a->x + t * b->x, (1 - t) * a->y + t * b->y, w[i]);
        ends[i][0] = c.x / c.w;
        ends[i][1] = c.y / c.w;
    }
    double dx = ends[1][0] - ends[0][0], dy = ends[1][1] - ends[0][1], square = dx * dx + dy * dy;
    *shape = (raster_shape){.z = {a->z, b->z}, .w = {a->w, b->w}};
    for (unsigned i = 0; i < 2; i++) {
        raster_plane from_other = {dx, dy, -dx * ends[1 - i][0] - dy * ends[1 - i][1]};
        double scale = (i ? 1 : -1) / (square * w[i]);
        add_scaled(&shape->weights[0], from_other, scale * (1 - kept[i]));
        add_scaled(&shape->weights[1], from_other, scale * kept[i]);
    }
    return square > 0 && isfinite(square + a->z + b->z) &&
           cover_line(shape, view, ends[0], ends[1]);
}

/* ---- Triangles ---- */

/* Swapping the corners negates each term exactly, which is what closes the seams. */
static raster_plane edge_through(corner a, corner b)
{
    return (raster_plane){a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
}

/* Returns the signed area, at the scale that makes the edges' sum 1 / w. */
static double project(const raster_view *view, const raster_vertex vertices[3], corner c[3])
{
    for (unsigned i = 0; i < 3; i++)
        c[i] = to_window(view, vertices[i].x, vertices[i].y, vertices[i].w);
    raster_plane base = edge_through(c[1], c[2]);
    return base.x * c[0].x + base.y * c[0].y + base.constant * c[0].w;
}

bool raster_is_anticlockwise(const raster_view *view, const raster_vertex corners[3])
{
    return project(view, corners, (corner[3]){{0}}) > 0;
}

/* A corner behind the eye has no window position, and leaves only the viewport to bound it. */
static bool box_triangle(raster_shape *shape, const raster_view *view, const corner c[3])
{
    const viewport *port = &view->port;
    double low[] = {port->x, port->y}, high[] = {low[0] + port->width, low[1] + port->height};
    for (unsigned axis = 0; c[0].w > 0 && c[1].w > 0 && c[2].w > 0 && axis < 2; axis++) {
        double at[3];
        for (unsigned i = 0; i < 3; i++)
            at[i] = (axis ? c[i].y : c[i].x) / c[i].w;
        low[axis] = fmax(low[axis], fmin(fmin(at[0], at[1]), at[2]));
        high[axis] = fmin(high[axis], fmax(fmax(at[0], at[1]), at[2]));
    }
    return set_box(shape, view, low, high);
}

bool raster_triangle(raster_shape *shape, const raster_view *view, const raster_vertex corners[3],
                     bool fills_box)
{
    corner c[3];
    double area = project(view, corners, c);
    if (area == 0 || !isfinite(area + corners[0].z + corners[1].z + corners[2].z))
        return false;
    *shape = (raster_shape){0};
    raster_plane edges[3] = {{0}}; /* each faces its corner */
    for (unsigned i = 0; i < 3; i++) {
        add_scaled(&edges[i], edge_through(c[(i + 1) % 3], c[(i + 2) % 3]), area > 0 ? 1 : -1);
        add_scaled(&shape->weights[i], edges[i], 1 / fabs(area));
        shape->z[i] = corners[i].z;
        shape->w[i] = corners[i].w;
        if (!fills_box)
            shape->bounds[shape->bound_count++] = edges[i];
    }
    for (unsigned plane = 0; plane < RASTER_DISTANCES; plane++) {
        raster_plane bound = {0};
        bool cuts = false;
        for (unsigned i = 0; i < 3; i++) {
            add_scaled(&bound, edges[i], corners[i].distances[plane]);
            cuts |= corners[i].distances[plane] < 0;
        }
        if (cuts)
            shape->bounds[shape->bound_count++] = bound;
    }
    return box_triangle(shape, view, c);
}

/* ---- Any shape ---- */

raster_range raster_span(const raster_shape *shape, uint32_t row)
{
    double left = shape->columns.first, right = shape->columns.end, y = row + 0.5;
    for (const raster_plane *bound = shape->bounds; bound < shape->bounds + shape->bound_count;
         bound++) {
        double at_left = bound->y * y + bound->constant;

        /* A centre on an edge belongs to the shape that lies to its right, or above it. */
        if (bound->x > 0) {
            double crossing = -at_left / bound->x;
            left = crossing > left ? crossing : left;
        } else if (bound->x < 0) {
            double crossing = -at_left / bound->x;
            right = crossing < right ? crossing : right;
        } else if (at_left < 0 || (at_left == 0 && bound->y < 0)) {
            return (raster_range){0};
        }
    }
    return (raster_range){pixel_from(left, shape->columns.end),
                          pixel_from(right, shape->columns.end)};
}

/* Each part is linear in the weights, and the smooth ones are still divided by w. */
static raster_sample mix(const raster_shape *shape, double x, double y, double one)
{
    raster_sample sample = {.depth = one / 2};
    for (unsigned i = 0; i < 3; i++) {
        raster_plane weight = shape->weights[i];
        sample.smooth[i] = weight.x * x + weight.y * y + weight.constant * one;
        sample.linear[i] = sample.smooth[i] * shape->w[i];
        sample.depth += sample.smooth[i] * shape->z[i] / 2;
        sample.inverse_w += sample.smooth[i];
    }
    return sample;
}

raster_sample raster_sample_at(const raster_shape *shape, uint32_t column, uint32_t row)
{
    raster_sample sample = mix(shape, column + 0.5, row + 0.5, 1);
    for (unsigned i = 0; i < 3; i++)
        sample.smooth[i] /= sample.inverse_w;
    return sample;
}

raster_sample raster_step(const raster_shape *shape, double columns, double rows)
{
    return mix(shape, columns, rows, 0);
}
