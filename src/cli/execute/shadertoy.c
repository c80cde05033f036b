/* The types of Shadertoy's channels, and the values of its uniforms. */
#include "cli/execute/shadertoy.h"

#include "cli/execute/texels.h"
#include "pipeline/fragment.h"

#include <string.h>

int shadertoy_channel(const char *name)
{
    static const char *const NAMES[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
    for (int channel = 0; channel < SHADERTOY_CHANNELS; channel++)
        if (!strcmp(name, NAMES[channel]))
            return channel;
    return -1;
}

/* The adapters try 2-D first, and then a cube, as 1 file and 6 files would have it. */
const char *shadertoy_definition(int channel, const char *files)
{
    static const char *const SLICES[] = {"GLL_CHANNEL0=sampler3D", "GLL_CHANNEL1=sampler3D",
                                         "GLL_CHANNEL2=sampler3D", "GLL_CHANNEL3=sampler3D"};
    uint32_t count = texels_count_files(files);
    return count == 1 || count == 6 ? NULL : SLICES[channel];
}

bool shadertoy_is(const stage *s)
{
    const gll_slot *colour = fragment_find_colour(s);
    return colour && !strcmp(colour->name, "shadertoy_colour");
}

void shadertoy_set_rates(stage *s)
{
    stage_put(s, stage_find(s, STAGE_UNIFORMS, "iTimeDelta"), 0, &(double){1.0 / 60}, 1);
    stage_put(s, stage_find(s, STAGE_UNIFORMS, "iFrameRate"), 0, &(double){60}, 1);
    stage_put(s, stage_find(s, STAGE_UNIFORMS, "iSampleRate"), 0, &(double){44100}, 1);
}

void shadertoy_set_resolution(stage *s, int channel, const uint32_t extents[3])
{
    const gll_variable *resolutions = stage_find(s, STAGE_UNIFORMS, "iChannelResolution");
    if (!resolutions || (uint32_t)channel >= resolutions->length)
        return;
    gll_variable element = *resolutions;
    element.offset += (uint32_t)channel * element.array_stride;
    stage_put(s, &element, 0, (double[]){extents[0], extents[1], extents[2]}, 3);
}
