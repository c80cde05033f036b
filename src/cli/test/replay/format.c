/* Converts texels whose channels are all one kind of scalar. */
#include "cli/test/replay/format.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* clang-format off */
#define FAMILY(suffix, stored, sampled)                                                            \
    {"rgba" suffix, stored, 4, sampled}, {"rg" suffix, stored, 2, sampled},                        \
    {"r" suffix, stored, 1, sampled}

static const texel_format formats[] = {
    FAMILY("8", GLL_UINT8, GLL_FLOAT),       FAMILY("16", GLL_UINT16, GLL_FLOAT),
    FAMILY("8_snorm", GLL_INT8, GLL_FLOAT),  FAMILY("16_snorm", GLL_INT16, GLL_FLOAT),
    FAMILY("16f", GLL_FLOAT16, GLL_FLOAT),   FAMILY("32f", GLL_FLOAT, GLL_FLOAT),
    FAMILY("8i", GLL_INT8, GLL_INT),         FAMILY("8ui", GLL_UINT8, GLL_UINT),
    FAMILY("16i", GLL_INT16, GLL_INT),       FAMILY("16ui", GLL_UINT16, GLL_UINT),
    FAMILY("32i", GLL_INT, GLL_INT),         FAMILY("32ui", GLL_UINT, GLL_UINT),
    {"rgb8", GLL_UINT8, 3, GLL_FLOAT},       {"rgb32f", GLL_FLOAT, 3, GLL_FLOAT},
    {"depth16", GLL_UINT16, 1, GLL_FLOAT},   {"depth32f", GLL_FLOAT, 1, GLL_FLOAT},
};
/* clang-format on */

/* OpenGL lets a driver keep these uncompressed, or with more bits. */
static const char *const substitutes[][2] = {
    {"GL_RGBA", "rgba8"},
    {"GL_RGB", "rgb8"},
    {"GL_COMPRESSED_RGBA", "rgba8"},
    {"GL_R11F_G11F_B10F", "rgb32f"},
};

const texel_format *format_named(const char *name)
{
    for (size_t i = 0; i < sizeof substitutes / sizeof *substitutes; i++)
        if (strcmp(name, substitutes[i][0]) == 0)
            name = substitutes[i][1];
    name += strncmp(name, "GL_", 3) == 0 ? 3 : 0;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

const texel_format *format_widest(gll_scalar sampled)
{
    return format_named(scalar_is_float(sampled) ? "rgba32f"
                        : sampled == GLL_INT     ? "rgba32i"
                                                 : "rgba32ui");
}

/* The stored integer that stands for 1, or 0 if the format is not normalised. */
static double normalised_one(const texel_format *format)
{
    bool is_normalised = format->sampled == GLL_FLOAT && !scalar_is_float(format->stored);
    return is_normalised ? (double)scalar_largest(format->stored) : 0;
}

void format_load(const texel_format *format, const void *texel, double colour[4])
{
    double one = normalised_one(format);
    for (uint32_t i = 0; i < 4; i++)
        colour[i] = i == 3;
    for (uint32_t i = 0; i < format->channels; i++) {
        const char *channel = (const char *)texel + i * scalar_size(format->stored);
        double value = (double)scalar_value(format->stored, scalar_load(format->stored, channel));
        colour[i] = one ? fmax(value / one, -1) : value;
    }
}

void format_store(const texel_format *format, void *texel, const double colour[4])
{
    double one = normalised_one(format);
    for (uint32_t i = 0; i < format->channels; i++) {
        double value = one ? rint(colour[i] * one) : colour[i];
        scalar_store(format->stored, (char *)texel + i * scalar_size(format->stored),
                     scalar_from_value(format->stored, value));
    }
}

void format_convert(const texel_format *from, const void *source, const texel_format *to,
                    void *destination, size_t count)
{
    size_t from_bytes = format_bytes(from), to_bytes = format_bytes(to);
    if (from == to) {
        memcpy(destination, source, count * to_bytes);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const char *in = (const char *)source + i * from_bytes;
        char *out = (char *)destination + i * to_bytes;
        if (i > 0 && memcmp(in, in - from_bytes, from_bytes) == 0) {
            memcpy(out, out - to_bytes, to_bytes);
            continue;
        }
        double colour[4];
        format_load(from, in, colour);
        format_store(to, out, colour);
    }
}
