/* Each pattern's size, parameters and texels, as piglit's shader_runner is seen to make them. */
#include "cli/test/replay/patterns.h"

#include "cli/test/fail.h"

#include <string.h>

enum { MIPTREE_EXTENT = 8, MIPTREE_LEVELS = 4, FACES = 6 };

/* Red, green, blue and white; then yellow, magenta, cyan and black. */
static const double palette[8][4] = {
    {1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1},
    {1, 1, 0, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {0, 0, 0, 1},
};

/* ---- Shapes ---- */

/* From the extents as OpenGL lists them, in which a row of a 1D array is a layer. */
static gll_texture_layout shape_of(script_target target, const double *n, uint32_t levels)
{
    gll_texture_layout shape = {(uint32_t)n[0], (uint32_t)n[1], 1, .level_count = levels};
    if (target == SCRIPT_1D_ARRAY)
        shape.depth = shape.height;
    if (target == SCRIPT_3D || target == SCRIPT_2D_ARRAY || target == SCRIPT_CUBE_ARRAY)
        shape.depth = (uint32_t)n[2];
    if (target == SCRIPT_CUBE)
        shape.depth = FACES;
    if (texture_dimension(target) == GLL_DIMENSION_1D)
        shape.height = 1;
    return shape;
}

static gll_texture_layout find_shape(const script_command *command, script_target target)
{
    const double *n = command->numbers + 2;
    switch ((script_pattern)command->option) {
    case SCRIPT_MIPTREE:
        return shape_of(target, (double[3]){MIPTREE_EXTENT, MIPTREE_EXTENT}, MIPTREE_LEVELS);
    case SCRIPT_STORAGE: return shape_of(target, n + 1, (uint32_t)n[0]);
    case SCRIPT_CHECKERBOARD:
    case SCRIPT_QUADS: return shape_of(target, n + 1, 1);
    default: break;
    }
    if (command->number_count > 2)
        return shape_of(target, n, 1);
    return shape_of(target, target == SCRIPT_1D ? (double[3]){4} : (double[3]){2, 2, 2}, 1);
}

/* ---- Texels ---- */

typedef struct place {
    uint32_t level, x, y, z;
} place;

static unsigned rgbw_index(const texture *t, place at)
{
    if (texture_is_arrayed(t->target))
        return at.z % 4;
    if (t->target == SCRIPT_1D)
        return at.x;
    return 4 * at.z + 2 * (at.y >= t->layout.height / 2) + (at.x >= t->layout.width / 2);
}

static void stated_colour(const script_command *command, unsigned index, double colour[4])
{
    for (unsigned i = 0; i < 4; i++)
        colour[i] = (double)scalar_value(GLL_FLOAT, command->values[4 * index + i]);
}

static uint32_t square_of(uint32_t position, uint32_t extent)
{
    return extent > 1 ? position / (extent / 2) : 0;
}

static void find_colour(const script_command *command, const texture *t, place at, double colour[4])
{
    const double *n = command->numbers;
    uint32_t width = t->layout.width, height = t->layout.height;
    switch ((script_pattern)command->option) {
    case SCRIPT_RGBW: memcpy(colour, palette[rgbw_index(t, at)], sizeof *palette); break;
    case SCRIPT_MIPTREE: memcpy(colour, palette[at.level], sizeof *palette); break;
    case SCRIPT_CHECKERBOARD:
        stated_colour(command, (square_of(at.x, width) ^ square_of(at.y, height)) & 1, colour);
        break;
    case SCRIPT_QUADS:
        stated_colour(command, at.y / (uint32_t)n[6] % 2 * 2 + at.x / (uint32_t)n[5] % 2, colour);
        break;
    case SCRIPT_INTEGERS:
        memcpy(colour, (double[]){at.x, at.y, n[4], n[5]}, sizeof *palette);
        if (t->format->channels == 1)
            colour[0] = at.x + at.y * n[4] + n[5];
        break;
    default: colour[0] = width > 1 ? (double)at.x / (width - 1) : 0; break;
    }
}

static void fill_level(const script_command *command, texture *t, uint32_t level)
{
    uint32_t extents[3];
    texture_extents(t, level, extents);
    size_t bytes = format_bytes(t->format);
    char *texel = texture_texel(t, level, 0, 0, 0), stored[FORMAT_MOST_BYTES] = {0};
    double last[4] = {0}, colour[4] = {0};
    for (place at = {level, 0, 0, 0}; at.z < extents[2]; at.z++) {
        for (at.y = 0; at.y < extents[1]; at.y++) {
            for (at.x = 0; at.x < extents[0]; at.x++, texel += bytes) {
                find_colour(command, t, at, colour);
                if (colour[0] != last[0] || colour[1] != last[1] || colour[2] != last[2] ||
                    colour[3] != last[3])
                    format_store(t->format, stored, memcpy(last, colour, sizeof last));
                memcpy(texel, stored, bytes);
            }
        }
    }
}

static void fill(const script_command *command, texture *t)
{
    script_pattern pattern = command->option;
    bool has_border = pattern == SCRIPT_CHECKERBOARD || pattern == SCRIPT_QUADS;
    gll_wrap wrap = has_border ? GLL_WRAP_BORDER : GLL_WRAP_CLAMP;
    t->sampler = (gll_sampler){
        .magnify = GLL_FILTER_NEAREST,
        .minify = GLL_FILTER_NEAREST,
        .mipmap = pattern == SCRIPT_MIPTREE ? GLL_MIPMAP_NEAREST : GLL_MIPMAP_NONE,
        .wrap = {wrap, wrap, wrap},
        .compare = GLL_COMPARE_GREATER,
        .border = {has_border, 0, 0, has_border},
    };
    for (uint32_t level = 0; level < t->layout.level_count; level++)
        fill_level(command, t, level);
}

/* ---- Textures ---- */

static bool suits(script_pattern pattern, const texel_format *format)
{
    if (pattern == SCRIPT_INTEGERS)
        return format->sampled != GLL_FLOAT && format->channels != 2;
    return pattern == SCRIPT_STORAGE || format->sampled == GLL_FLOAT;
}

/* What glTexStorage would refuse (OpenGL 4.6, section 8.19); or null. */
static const char *find_fault_in_storage(const script_command *command, script_target target)
{
    static const unsigned extent_counts[SCRIPT_TARGET_COUNT] = {
        [SCRIPT_1D] = 1,   [SCRIPT_2D] = 2,       [SCRIPT_3D] = 3,       [SCRIPT_CUBE] = 2,
        [SCRIPT_RECT] = 2, [SCRIPT_1D_ARRAY] = 2, [SCRIPT_2D_ARRAY] = 3, [SCRIPT_CUBE_ARRAY] = 3,
    };
    if (command->number_count != 3 + extent_counts[target])
        return "the target has another number of extents";
    gll_texture_layout shape = find_shape(command, target);
    if (texture_dimension(target) == GLL_DIMENSION_CUBE &&
        (shape.width != shape.height || shape.depth % FACES != 0))
        return "a cube has six square faces";
    uint32_t levels = shape.level_count;
    gll_texture_pack(&shape, "r8", texture_dimension(target), 0);
    return shape.level_count < levels ? "a texture of this size has fewer levels" : NULL;
}

texture *pattern_make(const script_command *command, uint32_t *unit, gll_error *error)
{
    script_pattern pattern = command->option;
    bool is_storage = pattern == SCRIPT_STORAGE;
    script_target target = (script_target)command->numbers[is_storage];
    *unit = (uint32_t)command->numbers[!is_storage];

    const char *name = pattern == SCRIPT_DEPTH_RAMP ? "depth16" : command->name;
    const texel_format *format = format_named(name ? name : "rgba8");
    if (!format || !suits(pattern, format)) {
        test_fail(error, "the format %s is not supported here", name);
        return NULL;
    }
    const char *fault = is_storage ? find_fault_in_storage(command, target) : NULL;
    if (fault) {
        test_fail(error, "%s", fault);
        return NULL;
    }
    texture *t = texture_create(target, format, find_shape(command, target));
    if (!t)
        test_fail(error, "the texture is larger than %d bytes", SCRIPT_MAX_BUFFER);
    else if (is_storage)
        t->max_level = t->layout.level_count - 1;
    else if (pattern != SCRIPT_JUNK)
        fill(command, t);
    return t;
}
