/* Turns the outputs at a shape's corners into planes (OpenGL 4.6, sections 13.5 and 14.6.1). */
#include "pipeline/interpolate.h"

#include "pipeline/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct slope {
    varying place;
    double corners[3];
} slope;

static const gll_variable *find_read(const stage *s, gll_built_in built_in)
{
    const gll_variable *input = stage_find_built_in(s, STAGE_INPUTS, built_in);
    return input && !s->slots[input->slot].is_idle_input ? input : NULL;
}

interpolator interpolator_link(const stage *from, stage *fragment)
{
    interpolator in = {
        .faces = {varyings_match(from, fragment, false), varyings_match(from, fragment, true)},
        .front_facing = find_read(fragment, GLL_BUILT_IN_FrontFacing),
        .primitive_id = find_read(fragment, GLL_BUILT_IN_PrimitiveID),
        .point_coordinate = find_read(fragment, GLL_BUILT_IN_PointCoord),
    };
    in.slopes = must_allocate(in.faces[0].count + in.faces[1].count + 2, sizeof *in.slopes);
    stage_reserve(fragment, FRAGMENT_RECORDS);
    return in;
}

void interpolator_free(interpolator *in)
{
    free(in->faces[0].items);
    free(in->faces[1].items);
    free(in->slopes);
}

static bool is_colour(const varying *v)
{
    return v->input->built_in == GLL_BUILT_IN_Color ||
           v->input->built_in == GLL_BUILT_IN_SecondaryColor;
}

/* A colour follows the shade model unless a shader says how to interpolate it. */
static bool is_flat(const varying *v, const draw_state *state)
{
    gll_interpolation stated = v->input->interpolation;
    if (is_colour(v) && !stated)
        stated = v->output->interpolation;
    return stated == GLL_INTERPOLATION_FLAT || (is_colour(v) && !stated && state->shades_flat) ||
           !scalar_is_float(v->input->scalar) || v->input->scalar == GLL_DOUBLE;
}

static uint64_t load(const varyings *all, const varying *v, uint32_t vertex)
{
    uint64_t bits = varying_load(all, v, vertex);
    if (!is_colour(v))
        return bits;
    gll_scalar scalar = v->output->scalar;
    return scalar_from_value(scalar, fmin(fmax((double)scalar_value(scalar, bits), 0), 1));
}

void interpolator_load(interpolator *in, const draw_state *state, const shape_source *source)
{
    const varyings *all = &in->faces[state->is_two_sided && !source->is_front];
    stage_put(all->to, in->front_facing, FRAGMENT_VALUES, &(double){source->is_front}, 1);
    stage_put(all->to, in->primitive_id, FRAGMENT_VALUES, &(double){source->id}, 1);
    in->slope_count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const varying *v = &all->items[i];
        bool takes_provoking = is_flat(v, state);
        uint64_t bits[3];
        for (unsigned j = 0; j < 3; j++)
            bits[j] = load(all, v, takes_provoking ? source->provoking : source->vertices[j]);
        if (bits[0] == bits[1] && bits[0] == bits[2]) {
            for (unsigned record = 0; record < FRAGMENT_RECORDS; record++)
                varying_store(all, v, record, record == FRAGMENT_VALUES ? bits[0] : 0);
            continue;
        }
        slope *added = &in->slopes[in->slope_count++];
        added->place = *v;
        for (unsigned j = 0; j < 3; j++)
            added->corners[j] = (double)scalar_value(v->output->scalar, bits[j]);
    }
    const gll_variable *sprite = source->is_point ? in->point_coordinate : NULL;
    for (unsigned axis = 0; sprite && axis < 2 && axis < sprite->rows; axis++)
        in->slopes[in->slope_count++] =
            (slope){{.input = sprite, .input_offset = variable_offset(sprite, axis)},
                    {0, axis == 0, axis == 1}};
}

static double weigh(const slope *s, const raster_sample *sample, double origin)
{
    bool is_linear = s->place.input->interpolation == GLL_INTERPOLATION_NOPERSPECTIVE;
    const double *weights = is_linear ? sample->linear : sample->smooth;
    double sum = 0;
    for (unsigned i = 0; i < 3; i++)
        sum += weights[i] * (s->corners[i] - origin);
    return sum;
}

void interpolator_set_planes(const interpolator *in, const raster_shape *shape, uint32_t column,
                             uint32_t row)
{
    const raster_sample samples[FRAGMENT_RECORDS] = {
        raster_sample_at(shape, column, row), raster_step(shape, 1, 0), raster_step(shape, 0, 1)};
    for (unsigned record = 0; record < FRAGMENT_RECORDS; record++) {
        const raster_sample *sample = &samples[record];
        fragment_set_position(in->faces->to, record,
                              (gll_position){(float)column + 0.5f, (float)row + 0.5f,
                                             (float)sample->depth, (float)sample->inverse_w});
        for (const slope *s = in->slopes; s < in->slopes + in->slope_count; s++) {
            double origin = record == FRAGMENT_VALUES ? 0 : weigh(s, samples, 0);
            varying_store(in->faces, &s->place, record,
                          scalar_from_value(s->place.input->scalar, weigh(s, sample, origin)));
        }
    }
}
