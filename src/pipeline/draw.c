/* Assembles triangles, interpolates their varyings, and shades fragments in batches. Fragments with
 * the same inputs as the one before share its invocation, unless the shader writes memory. */
#include "pipeline/draw.h"

#include "pipeline/memory.h"
#include "pipeline/raster.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_INVOCATIONS = 1024, BATCH_SPANS = 4096 };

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

/* Neighbouring pixels that get the colour of one invocation. */
typedef struct span {
    uint32_t first;
    uint32_t count;
    uint32_t invocation;
} span;

struct pipeline {
    stage *vertex;
    stage *fragment;
    const gll_variable *position;
    const gll_variable *cull_distance;
    const gll_variable *coordinate;
    const gll_variable *front_facing;
    const gll_variable *primitive_id;
    const gll_variable *colour;
    varying *varyings;
    size_t varying_count;

    /* The draw in hand. */
    surface *target;
    const uint8_t *wanted;
    gll_error *error;
    gll_status status;
    uint32_t primitive;
    uint32_t invocation_count;
    uint32_t span_count;
    span spans[BATCH_SPANS];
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

pipeline *pipeline_link(stage *vertex, stage *fragment, const gll_variable **unmatched)
{
    pipeline *p = must_allocate(1, sizeof *p);
    p->varyings = must_allocate(0, sizeof *p->varyings);
    p->vertex = vertex;
    p->fragment = fragment;
    p->position = stage_find_built_in(vertex, STAGE_OUTPUTS, GLL_BUILT_IN_Position);
    p->cull_distance = stage_find_built_in(vertex, STAGE_OUTPUTS, GLL_BUILT_IN_CullDistance);
    p->coordinate = stage_find_built_in(fragment, STAGE_INPUTS, GLL_BUILT_IN_FragCoord);
    p->front_facing = stage_find_built_in(fragment, STAGE_INPUTS, GLL_BUILT_IN_FrontFacing);
    p->primitive_id = stage_find_built_in(fragment, STAGE_INPUTS, GLL_BUILT_IN_PrimitiveID);
    p->colour = fragment_find_colour(fragment);
    *unmatched = NULL;
    for (uint32_t i = 0; i < fragment->info.variable_count; i++) {
        const gll_variable *input = &fragment->variables[i];
        if (stage_slot_is(fragment, input->slot, STAGE_INPUTS) && !link_input(p, input) &&
            !input->built_in && !fragment->slots[input->slot].is_idle_input)
            *unmatched = input;
    }

    stage_reserve(fragment, BATCH_INVOCATIONS);
    fragment_cover_samples(fragment, BATCH_INVOCATIONS);
    return p;
}

void pipeline_free(pipeline *p)
{
    if (p)
        free(p->varyings);
    free(p);
}

/* ---- Fragments ---- */

void pixels_fill(pixel *pixels, size_t count, pixel colour)
{
    pixels[0] = colour;
    for (size_t done = 1; done < count; done *= 2)
        memcpy(pixels + done, pixels, (count - done < done ? count - done : done) * sizeof colour);
}

static void shade_batch(pipeline *p)
{
    if (p->invocation_count > 0 && p->status == GLL_OK)
        p->status =
            stage_run(p->fragment, (gll_dispatch){.invocations = p->invocation_count}, p->error);

    const uint32_t *discarded = fragment_discarded(p->fragment);
    pixel colour = {{0}};
    for (const span *s = p->spans; p->colour && s < p->spans + p->span_count; s++) {
        if (s == p->spans || s->invocation != s[-1].invocation)
            colour = fragment_get_pixel(p->fragment, p->colour, s->invocation);
        if (!discarded || !discarded[s->invocation])
            pixels_fill(p->target->pixels + s->first, s->count, colour);
    }
    p->invocation_count = p->span_count = 0;
}

static uint64_t interpolate(const varying *v, const raster_sample *sample)
{
    if (v->is_constant)
        return v->bits;
    bool is_linear = v->to->interpolation == GLL_INTERPOLATION_NOPERSPECTIVE;
    const double *weights = is_linear ? sample->linear : sample->smooth;
    return scalar_from_value(v->to->scalar, weights[0] * v->corners[0] +
                                                weights[1] * v->corners[1] +
                                                weights[2] * v->corners[2]);
}

static bool repeats_previous(const stage *fragment, uint32_t invocation)
{
    for (uint32_t i = 0; i < fragment->info.slot_count; i++) {
        if (!stage_slot_is(fragment, i, STAGE_INPUTS))
            continue;
        size_t stride = fragment->slots[i].stride;
        const char *value = (char *)fragment->buffers[i].data + invocation * stride;
        if (memcmp(value - stride, value, stride) != 0)
            return false;
    }
    return true;
}

/* Shades `count` pixels of a row as the first of them. */
static void add_fragment(pipeline *p, const raster_triangle *triangle, uint32_t column,
                         uint32_t row, uint32_t count)
{
    if (p->invocation_count == BATCH_INVOCATIONS || p->span_count == BATCH_SPANS)
        shade_batch(p);
    uint32_t invocation = p->invocation_count;
    raster_sample sample = raster_sample_at(triangle, column, row);
    double coordinate[] = {0, 0, sample.depth, sample.inverse_w};
    fragment_locate(p->fragment, column, row, p->target->height, coordinate);
    stage_put(p->fragment, p->coordinate, invocation, coordinate, 4);
    stage_put(p->fragment, p->front_facing, invocation, &(double){triangle->is_front}, 1);
    stage_put(p->fragment, p->primitive_id, invocation, &(double){p->primitive}, 1);
    for (const varying *v = p->varyings; v < p->varyings + p->varying_count; v++)
        scalar_store(v->to->scalar, stage_address(p->fragment, v->to, invocation, v->scalar),
                     interpolate(v, &sample));

    if (invocation == 0 || p->fragment->info.writes_memory ||
        !repeats_previous(p->fragment, invocation))
        p->invocation_count++;
    p->spans[p->span_count++] =
        (span){row * p->target->width + column, count, p->invocation_count - 1};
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
    if (is_culled(p, vertices) ||
        !raster_set_up(&triangle, corners, p->target->width, p->target->height))
        return;
    bool is_even = load_corners(p, vertices) && !p->coordinate && !p->fragment->info.writes_memory;
    bool has_invocation = false;

    for (uint32_t row = triangle.first_row; row < triangle.end_row; row++) {
        uint32_t column, end;
        if (!raster_span(&triangle, row, &column, &end))
            continue;
        uint32_t start = row * p->target->width;
        if (!is_even) {
            for (; column < end; column++)
                if (!p->wanted || p->wanted[start + column])
                    add_fragment(p, &triangle, column, row, 1);
        } else if (has_invocation && p->span_count < BATCH_SPANS) {
            p->spans[p->span_count++] =
                (span){start + column, end - column, p->invocation_count - 1};
        } else {
            add_fragment(p, &triangle, column, row, end - column);
            has_invocation = true;
        }
    }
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

gll_status pipeline_draw(pipeline *p, pipeline_primitive primitive, uint32_t count, surface *target,
                         const uint8_t *wanted, gll_error *error)
{
    if (count == 0)
        return GLL_OK;
    p->target = target;
    p->wanted = p->fragment->info.writes_memory ? NULL : wanted;
    p->error = error;
    p->status = stage_run(p->vertex, (gll_dispatch){.invocations = count}, error);
    if (p->position && p->position->scalar == GLL_FLOAT && p->position->rows == 4)
        draw_primitives(p, primitive, count);
    shade_batch(p);
    return p->status;
}
