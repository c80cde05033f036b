/* The formats of the textures that a test can make, and their texels as numbers. */
#ifndef GLL_CLI_REPLAY_FORMAT_H
#define GLL_CLI_REPLAY_FORMAT_H

#include "pipeline/scalar.h"

enum { FORMAT_MOST_BYTES = 16 };

typedef struct texel_format {
    const char *name; /* the library's */
    gll_scalar stored;
    uint32_t channels;
    gll_scalar sampled; /* what a shader sees; integers that it sees as floats are normalised */
} texel_format;

/* By the library's name, or by OpenGL's; null if there is none. */
const texel_format *format_named(const char *name);

/* The one that holds every texel that a shader would see as this type. */
const texel_format *format_widest(gll_scalar sampled);

static inline size_t format_bytes(const texel_format *format)
{
    return format->channels * scalar_size(format->stored);
}

/* Channels that the format lacks come from (0, 0, 0, 1). */
void format_load(const texel_format *format, const void *texel, double colour[4]);
void format_store(const texel_format *format, void *texel, const double colour[4]);
void format_convert(const texel_format *from, const void *source, const texel_format *to,
                    void *destination, size_t count);

#endif
