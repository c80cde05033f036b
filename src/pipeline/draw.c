/* Assembles triangles, cuts them into tiles, and gives the fragment stage each one's planes. */
#include "pipeline/draw.h"

#include "pipeline/fetch.h"
#include "pipeline/memory.h"
#include "pipeline/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = GLL_MAX_TILE_SIZE };

/* One scalar on its way from the vertices to the fragments. */
typedef struct varying {
    const gll_variable *from;
    const gll_variable *to;
    size_t scalar;
    bool is_clamped;

    /* For the triangle in hand. */
    bool is_constant;
    uint64_t bits; /* of the provoking vertex */
    double corners[3];
} varying;

struct pipeline {
    stage *vertex;
    stage *fragment;
    const gll_variable *position;
    const gll_variable *cull_distance;
    const gll_variable *front_facing;
    const gll_variable *primitive_id;
    bool may_be_even; /* pixels with equal varyings cannot differ in anything else */
    varying *varyings;
    size_t varying_count;

    /* The draw in hand. */
    const framebuffer *target;
    const uint8_t *wanted;
    gll_error *error;
    gll_status status;
    uint32_t primitive;
    painter painter;
    painter prober; /* paints the probes, and not the target */
    pixel probes[2];
};

/* ---- Linking ---- */

static bool feeds(const gll_variable *output, const gll_variable *input)
{
    if (output->location >= 0 && input->location >= 0)
        return output->location == input->location && output->component == input->component;
    switch (input->built_in) {
    case GLL_BUILT_IN_Color: return output->built_in == GLL_BUILT_IN_FrontColor;
    case GLL_BUILT_IN_SecondaryColor: return output->built_in == GLL_BUILT_IN_FrontSecondaryColor;
    default: return strcmp(output->name, input->name) == 0;
    }
}

/* Each stage sizes a built-in array by its own use of it. */
static bool have_one_type(const gll_variable *a, const gll_variable *b)
{
    return a->scalar == b->scalar && a->rows == b->rows && a->columns == b->columns &&
           (a->length == b->length || a->built_in);
}

static const gll_variable *find_source(const stage *vertex, const gll_variable *input)
{
    for (uint32_t i = 0; i < vertex->info.variable_count; i++) {
        const gll_variable *output = &vertex->variables[i];
        if (stage_slot_is(vertex, output->slot, STAGE_OUTPUTS) && feeds(output, input) &&
            have_one_type(output, input))
            return output;
    }
    return NULL;
}

static bool link_input(pipeline *p, const gll_variable *to)
{
    const gll_variable *from = find_source(p->vertex, to);
    if (!from)
        return false;
    size_t written = variable_components(from) * from->length;
    size_t read = variable_components(to) * to->length;
    size_t count = written < read ? written : read;

    p->varyings = must_reallocate(p->varyings, p->varying_count + count, sizeof *p->varyings);
    bool is_clamped = from->built_in == GLL_BUILT_IN_FrontColor ||
                      from->built_in == GLL_BUILT_IN_FrontSecondaryColor;
    for (size_t i = 0; i < count; i++)
        p->varyings[p->varying_count++] = (varying){from, to, i, .is_clamped = is_clamped};
    return true;
}

pipeline *pipeline_link(stage *const stages[PIPELINE_STAGES], const gll_variable **unmatched)
{
    stage *vertex = stages[PIPELINE_VERTEX], *fragment = stages[PIPELINE_FRAGMENT];
    pipeline *p = must_allocate(1, sizeof *p);
    p->varyings = must_allocate(0, sizeof *p->varyings);
    p->vertex = vertex;
    p->fragment = fragment;
    p->position = stage_find_built_in(vertex, STAGE_OUTPUTS, GLL_BUILT_IN_Position);
    p->cull_distance = stage_find_built_in(vertex, STAGE_OUTPUTS, GLL_BUILT_IN_CullDistance);
    p->front_facing = stage_find_built_in(fragment, STAGE_INPUTS, GLL_BUILT_IN_FrontFacing);
    p->primitive_id = stage_find_built_in(fragment, STAGE_INPUTS, GLL_BUILT_IN_PrimitiveID);
    const gll_variable *coordinate =
        stage_find_built_in(fragment, STAGE_INPUTS, GLL_BUILT_IN_FragCoord);
    p->may_be_even = !fragment->info.writes_memory && !fragment->info.uses_quads &&
                     (!coordinate || fragment->slots[coordinate->slot].is_idle_input);
    *unmatched = NULL;
    for (uint32_t i = 0; i < fragment->info.variable_count; i++) {
        const gll_variable *input = &fragment->variables[i];
        if (stage_slot_is(fragment, input->slot, STAGE_INPUTS) && !link_input(p, input) &&
            !input->built_in && !fragment->slots[input->slot].is_idle_input)
            *unmatched = input;
    }

    stage_reserve(fragment, FRAGMENT_RECORDS);
    return p;
}

void pipeline_free(pipeline *p)
{
    if (p)
        free(p->varyings);
    free(p);
}

/* ---- Planes ---- */

static double weigh(const varying *v, const raster_sample *sample, double origin)
{
    bool is_linear = v->to->interpolation == GLL_INTERPOLATION_NOPERSPECTIVE;
    const double *weights = is_linear ? sample->linear : sample->smooth;
    double sum = 0;
    for (unsigned i = 0; i < 3; i++)
        sum += weights[i] * (v->corners[i] - origin);
    return sum;
}

/* They start from a pixel that the triangle covers, since a corner may lie behind the eye. */
static void set_planes(pipeline *p, const raster_triangle *triangle, uint32_t column, uint32_t row)
{
    const raster_sample samples[FRAGMENT_RECORDS] = {raster_sample_at(triangle, column, row),
                                                     raster_step(triangle, 1, 0),
                                                     raster_step(triangle, 0, 1)};
    stage *s = p->fragment;
    stage_put(s, p->front_facing, FRAGMENT_VALUES, &(double){triangle->is_front}, 1);
    stage_put(s, p->primitive_id, FRAGMENT_VALUES, &(double){p->primitive}, 1);
    for (unsigned record = 0; record < FRAGMENT_RECORDS; record++) {
        const raster_sample *sample = &samples[record];
        bool is_step = record != FRAGMENT_VALUES;
        fragment_set_position(s, record,
                              (gll_position){(float)column + 0.5f, (float)row + 0.5f,
                                             (float)sample->depth, (float)sample->inverse_w});
        for (const varying *v = p->varyings; v < p->varyings + p->varying_count; v++) {
            uint64_t bits = is_step ? 0 : v->bits;
            if (!v->is_constant)
                bits = scalar_from_value(v->to->scalar,
                                         weigh(v, sample, is_step ? weigh(v, samples, 0) : 0));
            scalar_store(v->to->scalar, stage_address(s, v->to, record, v->scalar), bits);
        }
    }
}

/* ---- Tiles ---- */

/* The bits of the pixels from `x` on that are covered and wanted. */
static uint64_t cover_row(const pipeline *p, const raster_triangle *triangle, uint32_t x,
                          uint32_t row)
{
    uint32_t first, end;
    if (row >= triangle->end_row || !raster_span(triangle, row, &first, &end))
        return 0;
    const uint8_t *wanted = p->wanted ? p->wanted + (size_t)row * p->target->width : NULL;
    uint64_t bits = 0;
    for (uint32_t column = first > x ? first : x; column < end && column < x + TILE; column++)
        bits |= (uint64_t)(!wanted || wanted[column]) << (column - x);
    return bits;
}

/* The tile is cut down to the quads that it covers, which spares the slow targets much. */
static void draw_tile(pipeline *p, const raster_triangle *triangle, uint32_t x, uint32_t y)
{
    uint64_t coverage[TILE], columns = 0, rows = 0;
    for (uint32_t i = 0; i < TILE; i++) {
        coverage[i] = cover_row(p, triangle, x, y + i);
        columns |= coverage[i];
        rows |= (uint64_t)(coverage[i] != 0) << i;
    }
    if (!rows || p->status != GLL_OK)
        return;
    uint32_t lowest = (uint32_t)__builtin_ctzll(rows), bottom = lowest & ~1u;
    set_planes(p, triangle, x + (uint32_t)__builtin_ctzll(coverage[lowest]), y + lowest);

    uint32_t left = (uint32_t)__builtin_ctzll(columns) & ~1u;
    for (uint32_t i = 0; i < TILE; i++)
        coverage[i] >>= left;
    gll_tile tile = {x + left, y + bottom, TILE - (uint32_t)__builtin_clzll(columns) - left,
                     TILE - (uint32_t)__builtin_clzll(rows) - bottom,
                     .coverage = coverage + bottom};
    p->status = painter_shade(&p->painter, tile, p->error);
}

/* Shades two pixels of unlike colours, which stay unlike if the shader discards. */
static bool probe(pipeline *p, const raster_triangle *triangle, uint32_t column, uint32_t row)
{
    p->probes[0] = (pixel){{0}};
    p->probes[1] = (pixel){{1}};
    set_planes(p, triangle, column, row);
    for (unsigned record = 0; record < FRAGMENT_RECORDS; record++)
        fragment_set_position(p->fragment, record, (gll_position){.inverse_w = 1});
    p->status = painter_shade(&p->prober, (gll_tile){.width = 2, .height = 1}, p->error);
    return p->status == GLL_OK && !memcmp(&p->probes[0], &p->probes[1], sizeof(pixel));
}

/* For a triangle whose pixels all come out the same. */
static void fill_evenly(pipeline *p, const raster_triangle *triangle)
{
    bool has_colour = false;
    for (uint32_t row = triangle->first_row, first, end; row < triangle->end_row; row++) {
        if (!raster_span(triangle, row, &first, &end))
            continue;
        if (!has_colour && !probe(p, triangle, first, row))
            return;
        has_colour = true;
        pixels_fill((pixel *)p->target->colours[0].data + (size_t)row * p->target->width + first,
                    end - first, p->probes[0]);
    }
}

/* ---- Triangles ---- */

/* Returns whether every fragment of the triangle has the same varyings. */
static bool load_corners(pipeline *p, const uint32_t vertices[3])
{
    bool all_constant = true;
    for (varying *v = p->varyings; v < p->varyings + p->varying_count; v++) {
        gll_scalar scalar = v->from->scalar;
        for (unsigned i = 0; i < 3; i++) {
            v->bits =
                scalar_load(scalar, stage_address(p->vertex, v->from, vertices[i], v->scalar));
            v->corners[i] = (double)scalar_value(scalar, v->bits);
            if (v->is_clamped) {
                v->corners[i] = fmin(fmax(v->corners[i], 0), 1);
                v->bits = scalar_from_value(scalar, v->corners[i]);
            }
        }
        v->is_constant = !scalar_is_float(v->to->scalar) ||
                         v->to->interpolation == GLL_INTERPOLATION_FLAT ||
                         v->from->interpolation == GLL_INTERPOLATION_FLAT ||
                         (v->corners[0] == v->corners[2] && v->corners[1] == v->corners[2]);
        all_constant &= v->is_constant;
    }
    return all_constant;
}

/* A triangle is dropped if one distance is negative at all of its corners. */
static bool is_culled(const pipeline *p, const uint32_t vertices[3])
{
    const gll_variable *distance = p->cull_distance;
    for (uint32_t plane = 0; distance && plane < distance->length; plane++) {
        bool is_outside = true;
        for (unsigned i = 0; i < 3; i++)
            is_outside &=
                *(const float *)stage_address(p->vertex, distance, vertices[i], plane) < 0;
        if (is_outside)
            return true;
    }
    return false;
}

/* The last vertex is the provoking one. */
static void draw_triangle(pipeline *p, const uint32_t vertices[3])
{
    const float *corners[3];
    for (unsigned i = 0; i < 3; i++)
        corners[i] = (const float *)stage_address(p->vertex, p->position, vertices[i], 0);
    raster_triangle triangle;
    if (p->status != GLL_OK || is_culled(p, vertices) ||
        !raster_set_up(&triangle, corners, p->target->width, p->target->height))
        return;
    if (load_corners(p, vertices) && p->may_be_even) {
        fill_evenly(p, &triangle);
        return;
    }
    for (uint32_t y = triangle.first_row & ~1u; y < triangle.end_row; y += TILE)
        for (uint32_t x = triangle.first_column & ~1u; x < triangle.end_column; x += TILE)
            draw_tile(p, &triangle, x, y);
}

static void draw_primitives(pipeline *p, pipeline_primitive primitive, uint32_t count)
{
    for (uint32_t last = 2; last < count && p->status == GLL_OK; last++) {
        p->primitive = primitive == PIPELINE_TRIANGLES ? last / 3
                       : primitive == PIPELINE_QUADS   ? last / 4
                                                       : last - 2;
        if (primitive == PIPELINE_TRIANGLE_FAN) {
            draw_triangle(p, (uint32_t[]){0, last - 1, last});
        } else if (primitive == PIPELINE_TRIANGLE_STRIP) {
            draw_triangle(p, (uint32_t[]){last - 2 + last % 2, last - 1 - last % 2, last});
        } else if (primitive == PIPELINE_TRIANGLES && last % 3 == 2) {
            draw_triangle(p, (uint32_t[]){last - 2, last - 1, last});
        } else if (primitive == PIPELINE_QUADS && last % 4 == 3) {
            draw_triangle(p, (uint32_t[]){last - 3, last - 2, last});
            draw_triangle(p, (uint32_t[]){last - 2, last - 1, last});
        }
    }
}

gll_status pipeline_draw(pipeline *p, const draw_state *state, const draw_call *call,
                         gll_error *error)
{
    uint32_t count = call->count;
    const framebuffer *target = &state->target;
    if (count == 0)
        return GLL_OK;
    p->target = target;
    p->wanted = p->fragment->info.writes_memory ? NULL : state->wanted;
    p->error = error;
    uint32_t *vertices = must_allocate(count, sizeof *vertices);
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = i;
    stage_reserve(p->vertex, count);
    fetch_vertices(p->vertex, call, 0, vertices, count);
    free(vertices);
    framebuffer probes = framebuffer_of(&(surface){2, 1, p->probes});
    p->status = stage_run(p->vertex, (gll_dispatch){.invocations = count}, error);
    if (p->status == GLL_OK)
        p->status = painter_begin(&p->painter, p->fragment, target, 0, error);
    if (p->status == GLL_OK)
        p->status = painter_begin(&p->prober, p->fragment, &probes, 0, error);
    if (p->position && p->position->scalar == GLL_FLOAT && p->position->rows == 4)
        draw_primitives(p, call->primitive, count);
    painter_end(&p->painter);
    painter_end(&p->prober);
    return p->status;
}
