/* Culls a primitive, finds its clip distances, its viewport and its layer, and draws it as its
 * polygon mode says (OpenGL 4.6 with compatibility, sections 13.7, 13.8 and 14.6.4). */
#include "pipeline/shapes.h"

#include <math.h>

enum { LARGEST_POINT = 2048 };

shaper shaper_link(const stage *s)
{
    return (shaper){
        .stage = s,
        .position = stage_find_built_in(s, STAGE_OUTPUTS, GLL_BUILT_IN_Position),
        .point_size = stage_find_built_in(s, STAGE_OUTPUTS, GLL_BUILT_IN_PointSize),
        .clip_vertex = stage_find(s, STAGE_OUTPUTS, "gl_ClipVertex"),
        .clip_distance = stage_find_built_in(s, STAGE_OUTPUTS, GLL_BUILT_IN_ClipDistance),
        .cull_distance = stage_find_built_in(s, STAGE_OUTPUTS, GLL_BUILT_IN_CullDistance),
        .layer = stage_find_built_in(s, STAGE_OUTPUTS, GLL_BUILT_IN_Layer),
        .viewport_index = stage_find_built_in(s, STAGE_OUTPUTS, GLL_BUILT_IN_ViewportIndex),
    };
}

/* A primitive is dropped if one distance is negative at all of its corners. */
static bool is_culled(const shaper *s, const primitive *p)
{
    for (uint32_t plane = 0; s->cull_distance && plane < s->cull_distance->length; plane++) {
        bool is_outside = true;
        for (unsigned i = 0; i < p->size; i++)
            is_outside &= stage_get(s->stage, s->cull_distance, p->vertices[i], plane) < 0;
        if (is_outside)
            return true;
    }
    return false;
}

static double clip_distance(const shaper *s, const draw_state *state, uint32_t vertex,
                            unsigned plane)
{
    if (s->clip_distance && !s->clip_vertex)
        return stage_get(s->stage, s->clip_distance, vertex, plane);
    const gll_variable *point = s->clip_vertex ? s->clip_vertex : s->position;
    double sum = 0;
    for (unsigned i = 0; i < 4; i++)
        sum += state->clip_planes[plane][i] * stage_get(s->stage, point, vertex, i);
    return sum;
}

static raster_vertex load_vertex(const shaper *s, const draw_state *state, uint32_t vertex)
{
    double at[4];
    for (unsigned i = 0; i < 4; i++)
        at[i] = stage_get(s->stage, s->position, vertex, i);
    raster_vertex v = {at[0], at[1], at[2], at[3], {at[3] + at[2], at[3] - at[2]}};
    for (unsigned plane = 0; plane < PIPELINE_CLIP_PLANES; plane++)
        if (state->clip_enables >> plane & 1)
            v.distances[2 + plane] = clip_distance(s, state, vertex, plane);
    return v;
}

/* OpenGL leaves it open what an index out of range does. Here it is 0. */
static uint32_t index_of(const shaper *s, const gll_variable *output, const primitive *p,
                         uint32_t count)
{
    double index = stage_get(s->stage, output, p->provoking, 0);
    return index >= 0 && index < count ? (uint32_t)index : 0;
}

static raster_view view_of(const shaper *s, const draw_state *state, const primitive *p)
{
    const framebuffer *target = &state->target;
    viewport port = state->viewports[index_of(s, s->viewport_index, p, PIPELINE_VIEWPORTS)];
    if (port.width == 0)
        port = (viewport){0, 0, (float)target->width, (float)target->height};
    return (raster_view){port, target->width, target->height};
}

static double size_of(const shaper *s, const draw_state *state, uint32_t vertex)
{
    double size = state->uses_point_size ? stage_get(s->stage, s->point_size, vertex, 0) : 1;
    return fmin(fmax(size, 1), LARGEST_POINT);
}

/* A point or a line, or one for each edge of a triangle. */
static gll_status draw_outline(const shaper *s, canvas *c, const primitive *p,
                               const raster_view *view, const raster_vertex corners[3],
                               shape_source source)
{
    gll_status status = GLL_OK;
    for (unsigned i = 0; i < (p->size == 3 ? 3 : 1) && status == GLL_OK; i++) {
        unsigned next = source.is_point ? i : (i + 1) % 3;
        source.vertices[0] = p->vertices[i];
        source.vertices[1] = source.vertices[2] = p->vertices[next];
        raster_shape shape;
        bool covers = source.is_point ? raster_point(&shape, view, &corners[i],
                                                     size_of(s, c->state, p->vertices[i]))
                                      : raster_line(&shape, view, &corners[i], &corners[next]);
        if (covers && !(p->inner_edges >> i & 1))
            status = canvas_paint(c, &shape, &source);
    }
    return status;
}

gll_status shaper_draw(const shaper *s, canvas *c, const primitive *p)
{
    const draw_state *state = c->state;
    if (is_culled(s, p))
        return GLL_OK;
    raster_view view = view_of(s, state, p);
    raster_vertex corners[3];
    for (unsigned i = 0; i < 3; i++)
        corners[i] = load_vertex(s, state, p->vertices[i % p->size]);
    shape_source source = {
        .vertices = {p->vertices[0], p->vertices[1], p->vertices[2]},
        .provoking = p->provoking,
        .id = p->id,
        .layer = index_of(s, s->layer, p, state->target.layers),
        .is_front = p->size < 3 || raster_is_anticlockwise(&view, corners),
    };
    polygon_mode mode = p->size == 1   ? POLYGON_POINT
                        : p->size == 2 ? POLYGON_LINE
                                       : state->polygon_modes[!source.is_front];
    source.is_point = mode == POLYGON_POINT;
    if (mode == POLYGON_POINT || mode == POLYGON_LINE)
        return draw_outline(s, c, p, &view, corners, source);
    raster_shape shape;
    bool covers = raster_triangle(&shape, &view, corners, mode == POLYGON_FILL_RECTANGLE);
    return covers ? canvas_paint(c, &shape, &source) : GLL_OK;
}
