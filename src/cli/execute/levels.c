/* Each texel of a level is the mean of the part of the level before that it covers. Where a size
 * is odd, two texels share one:
 *
 *     | a | b | c | d | e |   becomes   | (a + b + c/2) / 2.5 | (c/2 + d + e) / 2.5 |
 */
#include "cli/execute/levels.h"

#include <math.h>
#include <string.h>

/* ---- What is averaged: light for sRGB, and else the number itself ---- */

typedef struct coding {
    bool is_srgb;
    float values[4][256]; /* by channel and byte */
} coding;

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
            c->values[channel][byte] = c->is_srgb && channel < 3 ? light_of(number) : number;
        }
    }
}

/* ---- Averaging ---- */

/* The texels that one covers along an axis. */
typedef struct span {
    size_t first;
    unsigned count;
    float weights[3];
} span;

static uint32_t halved(uint32_t size, uint32_t times)
{
    return size >> times ? size >> times : 1;
}

static span span_of(size_t position, uint32_t size_before)
{
    if (size_before == 1)
        return (span){position, 1, {1}};
    if (size_before % 2 == 0)
        return (span){2 * position, 2, {0.5f, 0.5f}};
    float size = (float)halved(size_before, 1), at = (float)position, whole = (float)size_before;
    return (span){2 * position, 3, {(size - at) / whole, size / whole, (at + 1) / whole}};
}

static size_t offset_of(gll_texture_level level, size_t x, size_t y, size_t z)
{
    return level.offset + z * level.layer_pitch + y * level.row_pitch + 4 * x;
}

static void average(const coding *c, const uint8_t *texels, gll_texture_level before,
                    const span spans[3], uint8_t mean[4])
{
    float sums[4] = {0};
    for (unsigned z = 0; z < spans[2].count; z++) {
        for (unsigned y = 0; y < spans[1].count; y++) {
            const uint8_t *row =
                texels + offset_of(before, spans[0].first, spans[1].first + y, spans[2].first + z);
            float weight = spans[1].weights[y] * spans[2].weights[z];
            for (unsigned i = 0; i < 4 * spans[0].count; i++)
                sums[i % 4] += weight * spans[0].weights[i / 4] * c->values[i % 4][row[i]];
        }
    }
    for (unsigned i = 0; i < 4; i++)
        mean[i] = (uint8_t)lrintf(c->is_srgb && i < 3 ? byte_of(sums[i]) : sums[i]);
}

void levels_average(const gll_texture_info *texture, const gll_texture_layout *layout,
                    uint8_t *texels)
{
    coding c;
    choose_coding(texture, &c);
    bool has_slices = texture->dimension == GLL_DIMENSION_3D; /* layers and faces stay apart */
    for (uint32_t level = 1; level < layout->level_count; level++) {
        span spans[3];
        for (size_t z = 0; z < halved(layout->depth, has_slices ? level : 0); z++) {
            spans[2] = span_of(z, has_slices ? halved(layout->depth, level - 1) : 1);
            for (size_t y = 0; y < halved(layout->height, level); y++) {
                spans[1] = span_of(y, halved(layout->height, level - 1));
                for (size_t x = 0; x < halved(layout->width, level); x++) {
                    spans[0] = span_of(x, halved(layout->width, level - 1));
                    average(&c, texels, layout->levels[level - 1], spans,
                            texels + offset_of(layout->levels[level], x, y, z));
                }
            }
        }
    }
}
