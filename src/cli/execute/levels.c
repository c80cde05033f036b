/* Each texel of a level is the mean of those around its centre in the level before. Along an odd
 * size the centres drift, and the nearer texel counts for more:
 *
 *     | a | b | c | d | e |   becomes   | (a + 3 b) / 4 | (3 d + e) / 4 |
 *
 * That is what llvmpipe's glGenerateMipmap does, but its rounding differs: a level of Mesa 22 is
 * half a step brighter than the one before, and one of Mesa 26 no brighter. We lie midway, so that
 * pictures are close to both: halves go up along a row, and to even at the end.
 */
#include "cli/execute/levels.h"

#include <math.h>
#include <string.h>

/* ---- What is averaged: light for sRGB, and else the number itself ---- */

typedef struct coding {
    bool is_srgb;
    float values[4][256]; /* by channel and byte */
} coding;

static bool is_light(const coding *c, unsigned channel)
{
    return c->is_srgb && channel < 3;
}

static float light_of(float byte)
{
    float share = byte / 255;
    return share <= 0.04045f ? share / 12.92f : powf((share + 0.055f) / 1.055f, 2.4f);
}

static float byte_of(float light)
{
    return 255 * (light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f);
}

static void choose_coding(const gll_texture_info *texture, coding *c)
{
    c->is_srgb = strcmp(texture->format, "srgb8_alpha8") == 0;
    for (unsigned channel = 0; channel < 4; channel++) {
        for (int byte = 0; byte < 256; byte++) {
            float number = (float)(texture->sampled == GLL_INT && byte > 127 ? byte - 256 : byte);
            c->values[channel][byte] = is_light(c, channel) ? light_of(number) : number;
        }
    }
}

/* ---- Averaging ---- */

/* The two texels that are averaged along an axis, as offsets in bytes. */
typedef struct span {
    size_t ends[2];
    float share; /* of the second */
} span;

static uint32_t halved(uint32_t size, uint32_t times)
{
    return size >> times ? size >> times : 1;
}

static span span_of(size_t position, uint32_t size_before, size_t pitch)
{
    if (size_before == 1)
        return (span){{position * pitch, position * pitch}, 0};
    double centre = ((double)position + 0.5) * size_before / halved(size_before, 1) - 0.5;
    size_t first = (size_t)centre;
    return (span){{first * pitch, (first + 1) * pitch}, (float)(centre - (double)first)};
}

/* Of one channel, along the first `axes` axes. */
static float mean(const coding *c, unsigned channel, const uint8_t *bytes, const span *spans,
                  unsigned axes)
{
    if (axes-- == 0)
        return c->values[channel][bytes[channel]];
    float from = mean(c, channel, bytes + spans[axes].ends[0], spans, axes);
    if (spans[axes].share == 0)
        return from;
    float to = mean(c, channel, bytes + spans[axes].ends[1], spans, axes);
    float value = from + (to - from) * spans[axes].share;
    return axes == 0 && !is_light(c, channel) ? floorf(value + 0.5f) : value;
}

static void average_level(const coding *c, const gll_texture_layout *layout, uint32_t number,
                          bool has_slices, uint8_t *texels)
{
    gll_texture_level before = layout->levels[number - 1];
    uint8_t *next = texels + layout->levels[number].offset;
    span spans[3];
    for (size_t z = 0; z < halved(layout->depth, has_slices ? number : 0); z++) {
        spans[2] =
            span_of(z, has_slices ? halved(layout->depth, number - 1) : 1, before.layer_pitch);
        for (size_t y = 0; y < halved(layout->height, number); y++) {
            spans[1] = span_of(y, halved(layout->height, number - 1), before.row_pitch);
            for (size_t x = 0; x < halved(layout->width, number); x++) {
                spans[0] = span_of(x, halved(layout->width, number - 1), 4);
                for (unsigned channel = 0; channel < 4; channel++) {
                    float value = mean(c, channel, texels + before.offset, spans, 3);
                    *next++ = (uint8_t)lrintf(is_light(c, channel) ? byte_of(value) : value);
                }
            }
        }
    }
}

void levels_average(const gll_texture_info *texture, const gll_texture_layout *layout,
                    uint8_t *texels)
{
    coding c;
    choose_coding(texture, &c);
    for (uint32_t number = 1; number < layout->level_count; number++)
        average_level(&c, layout, number, texture->dimension == GLL_DIMENSION_3D, texels);
}
