/* What a fragment stage is told of its pixel, and the colour that it gives. */
#ifndef GLL_PIPELINE_FRAGMENT_H
#define GLL_PIPELINE_FRAGMENT_H

#include "pipeline/stage.h"

/* The fragment's colour: the output with the lowest location, and of several that share that, the
 * one with the last components. Null if there is none. */
const gll_variable *fragment_find_colour(const stage *s);

/* The flags of the fragments that were discarded, or null if none can be. */
const uint32_t *fragment_discarded(const stage *s);

/* Tells the first fragments that their pixel's one sample, at its centre, is covered. */
void fragment_cover_samples(stage *s, size_t invocations);

/* The x and y of gl_FragCoord, as the shader qualifies it, for a row that counts from below. */
void fragment_locate(const stage *s, size_t column, size_t row, size_t height,
                     double coordinate[2]);

/* A colour as a window with 8 bits for each channel keeps it. */
typedef struct pixel {
    uint8_t channels[4];
} pixel;

pixel pixel_from_colour(const double colour[4]);
pixel fragment_get_pixel(const stage *s, const gll_variable *colour, size_t invocation);

#endif
