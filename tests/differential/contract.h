/* What a random shader and its host agree on. The host learns the rest by reflection, so a saved
 * shader replays from its text alone. */
#ifndef GLL_TESTS_DIFFERENTIAL_CONTRACT_H
#define GLL_TESTS_DIFFERENTIAL_CONTRACT_H

#include <stdint.h>

enum {
    FRAGMENTS = 69, /* no whole number of vectors */
    MOST_INVOCATIONS = 144,
    OBSERVED_WORDS = 192, /* `observed` has this many uints for each invocation */
    ESTIMATES = 4,        /* and `estimates` this many of (value, relative and absolute error) */
};

/* A block or an image in one of these sets is a view of that pool of memory. It starts at the byte
 * that its binding gives, modulo POOL_SHIFTS. */
enum { OWNED_POOL = 1, MAIL_POOL, POOL_END };
enum { POOL_BYTES = 64 * MOST_INVOCATIONS, POOL_SHIFTS = 256 };

/* The group's size picks the dispatch. The first few have one dimension throughout. */
typedef struct grid_shape {
    uint32_t group_size[3];
    uint32_t groups[3];
} grid_shape;

enum { FLAT_GRID_SHAPES = 4 };

static const grid_shape GRID_SHAPES[] = {
    {{64, 1, 1}, {2, 1, 1}}, {{8, 1, 1}, {9, 1, 1}},  {{20, 1, 1}, {4, 1, 1}},
    {{72, 1, 1}, {1, 1, 1}}, {{12, 1, 1}, {2, 2, 2}}, {{8, 8, 1}, {1, 2, 1}},
    {{3, 5, 1}, {3, 2, 1}},  {{1, 6, 1}, {2, 3, 2}},  {{16, 9, 1}, {1, 1, 1}},
    {{2, 2, 1}, {5, 4, 1}},  {{4, 2, 2}, {2, 1, 3}},  {{2, 3, 4}, {1, 2, 2}},
    {{9, 4, 2}, {1, 1, 2}},  {{16, 1, 3}, {2, 1, 1}}, {{1, 1, 7}, {3, 2, 2}},
    {{4, 4, 8}, {1, 1, 1}},  {{1, 1, 1}, {4, 3, 2}},
};

static inline uint32_t volume_of(const uint32_t size[3])
{
    return size[0] * size[1] * size[2];
}

/* An image is named "imageN_...", has N axes, and has two texels for each invocation. */
static const int32_t IMAGE_SIZES[3][3] = {{288, 1, 1}, {18, 16, 1}, {6, 4, 12}};

static inline unsigned image_axes(const char *name)
{
    return (unsigned)(name[5] - '0');
}

/* A texture is named "texture_N". N seeds its state and its texels, and modulo TEXEL_CLASSES says
 * what those hold. */
#define TEXTURE_STEM "texture_"
typedef enum texel_class { TEXELS_FLOAT, TEXELS_INT, TEXELS_UINT, TEXEL_CLASSES } texel_class;
enum { TEXTURES_IN_ARRAY = 3 };

#endif
