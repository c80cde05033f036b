/* The built-in inputs and the outputs of fragment stages. */
#include "pipeline/fragment.h"

#include <math.h>

/* Of the built-in outputs, only colours are vectors. Mesa has names of its own for them, such as
 * gl_out_FragData0. */
static bool is_colour(const gll_variable *output)
{
    return output->index == 0 && (!output->built_in || output->rows > 1);
}

const gll_variable *fragment_find_colour(const stage *s)
{
    const gll_variable *colour = NULL;
    for (uint32_t i = 0; i < s->info.variable_count; i++) {
        const gll_variable *output = &s->variables[i];
        if (stage_slot_is(s, output->slot, STAGE_OUTPUTS) && is_colour(output) &&
            (!colour || output->location < colour->location ||
             (output->location == colour->location && output->component > colour->component)))
            colour = output;
    }
    return colour;
}

const uint32_t *fragment_discarded(const stage *s)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (s->slots[i].kind == GLL_SLOT_DISCARDED)
            return s->buffers[i].data;
    return NULL;
}

void fragment_cover_samples(stage *s, size_t invocations)
{
    const gll_variable *mask = stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_SampleMaskIn);
    const gll_variable *position =
        stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_SamplePosition);
    for (size_t i = 0; (mask || position) && i < invocations; i++) {
        stage_put(s, mask, i, (double[]){1}, 1);
        stage_put(s, position, i, (double[]){0.5, 0.5}, 2);
    }
}

void fragment_locate(const stage *s, size_t column, size_t row, size_t height, double coordinate[2])
{
    double centre = s->code.pixel_center_integer ? 0 : 0.5;
    coordinate[0] = (double)column + centre;
    coordinate[1] =
        (s->code.origin_upper_left ? (double)height - 1 - (double)row : (double)row) + centre;
}

pixel pixel_from_colour(const double colour[4])
{
    pixel result;
    for (unsigned i = 0; i < 4; i++)
        result.channels[i] = colour[i] >= 1  ? 255
                             : colour[i] > 0 ? (uint8_t)lrint(colour[i] * 255)
                                             : 0;
    return result;
}

static void get_channels(const stage *s, const gll_variable *output, size_t invocation,
                         double channels[4])
{
    for (unsigned i = 0; i < output->rows && output->component + i < 4; i++) {
        uint64_t bits = scalar_load(output->scalar, stage_address(s, output, invocation, i));
        channels[output->component + i] = (double)scalar_value(output->scalar, bits);
    }
}

pixel fragment_get_pixel(const stage *s, const gll_variable *colour, size_t invocation)
{
    double channels[4] = {0, 0, 0, 1};
    get_channels(s, colour, invocation, channels);
    for (uint32_t i = 0; colour->component > 0 && i < s->info.variable_count; i++) {
        const gll_variable *other = &s->variables[i];
        if (stage_slot_is(s, other->slot, STAGE_OUTPUTS) && other->location == colour->location &&
            other->index == 0)
            get_channels(s, other, invocation, channels);
    }
    return pixel_from_colour(channels);
}
