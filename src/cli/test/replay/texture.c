/* Keeps a texture's levels and parameters (OpenGL 4.6, sections 8.10 and 8.17). */
#include "cli/test/replay/texture.h"

#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

gll_dimension texture_dimension(script_target target)
{
    static const gll_dimension dimensions[SCRIPT_TARGET_COUNT] = {
        [SCRIPT_1D] = GLL_DIMENSION_1D,     [SCRIPT_1D_ARRAY] = GLL_DIMENSION_1D,
        [SCRIPT_2D] = GLL_DIMENSION_2D,     [SCRIPT_2D_ARRAY] = GLL_DIMENSION_2D,
        [SCRIPT_CUBE] = GLL_DIMENSION_CUBE, [SCRIPT_CUBE_ARRAY] = GLL_DIMENSION_CUBE,
        [SCRIPT_3D] = GLL_DIMENSION_3D,     [SCRIPT_RECT] = GLL_DIMENSION_RECT,
    };
    return dimensions[target];
}

bool texture_is_arrayed(script_target target)
{
    return target >= SCRIPT_1D_ARRAY;
}

texture *texture_create(script_target target, const texel_format *format, gll_texture_layout shape)
{
    size_t size = gll_texture_pack(&shape, format->name, texture_dimension(target), 0);
    if (size == 0 || size > SCRIPT_MAX_BUFFER)
        return NULL;
    texture *t = must_allocate(1, sizeof *t);
    *t = (texture){
        .target = target,
        .format = format,
        .layout = shape,
        .texels = {must_allocate(size, 1), size},
        .sampler.minify = GLL_FILTER_NEAREST,
        .max_level = GLL_MAX_TEXTURE_LEVELS,
        .swizzle = {'r', 'g', 'b', 'a'},
    };
    return t;
}

void texture_hold(texture **holder, texture *t)
{
    texture *old = *holder;
    *holder = t;
    if (t)
        t->holders++;
    if (old && --old->holders == 0) {
        free(old->texels.data);
        free(old);
    }
}

static uint32_t halve(uint32_t extent, uint32_t times)
{
    return extent >> times ? extent >> times : 1;
}

void texture_extents(const texture *t, uint32_t level, uint32_t extents[3])
{
    extents[0] = halve(t->layout.width, level);
    extents[1] = halve(t->layout.height, level);
    extents[2] = halve(t->layout.depth, t->target == SCRIPT_3D ? level : 0);
}

char *texture_texel(const texture *t, uint32_t level, uint32_t x, uint32_t y, uint32_t z)
{
    const gll_texture_level *l = &t->layout.levels[level];
    return (char *)t->texels.data + l->offset + (size_t)z * l->layer_pitch +
           (size_t)y * l->row_pitch + x * format_bytes(t->format);
}

void texture_set_parameter(texture *t, const script_command *command)
{
    const double *numbers = command->numbers + 1;
    gll_sampler *sampler = &t->sampler;
    script_parameter parameter = command->option;
    switch (parameter) {
    case SCRIPT_MINIFY:
        sampler->minify = (unsigned)*numbers % 2;
        sampler->mipmap = (unsigned)*numbers / 2;
        break;
    case SCRIPT_MAGNIFY: sampler->magnify = (gll_filter)*numbers; break;
    case SCRIPT_COMPARE: sampler->compare = (gll_compare)*numbers; break;
    case SCRIPT_DEPTH_MODE: t->depth_mode = (unsigned)*numbers; break;
    case SCRIPT_LOD_BIAS: sampler->lod_bias = (float)*numbers; break;
    case SCRIPT_BASE_LEVEL: t->base_level = (uint32_t)*numbers; break;
    case SCRIPT_MAX_LEVEL: t->max_level = (uint32_t)*numbers; break;
    case SCRIPT_BORDER: memcpy(sampler->border, numbers, sizeof sampler->border); break;
    case SCRIPT_WRAP_S:
    case SCRIPT_WRAP_T:
    case SCRIPT_WRAP_R: sampler->wrap[parameter - SCRIPT_WRAP_S] = (gll_wrap)*numbers; break;
    default: t->swizzle[parameter - SCRIPT_SWIZZLE_R] = (char)*numbers; break;
    }
}

/* The last level that a complete chain has. */
static uint32_t last_level(const texture *t)
{
    uint32_t extents = t->layout.width | t->layout.height, level = 0;
    extents |= t->target == SCRIPT_3D ? t->layout.depth : 0;
    while (extents >> level > 1 && level < t->max_level)
        level++;
    return level;
}

gll_texture_layout texture_sampled_levels(const texture *t)
{
    uint32_t base = t->base_level, last = last_level(t), count = t->layout.level_count;
    if (base >= count || (t->sampler.mipmap != GLL_MIPMAP_NONE && (last >= count || base > last)))
        return (gll_texture_layout){0};

    uint32_t extents[3];
    texture_extents(t, base, extents);
    gll_texture_layout levels = {extents[0], extents[1], extents[2], .samples = 1};
    for (uint32_t i = base; i == base || (i <= last && i < count); i++)
        levels.levels[levels.level_count++] = t->layout.levels[i];
    return levels;
}

void texture_swizzle(const texture *t, char swizzle[5])
{
    static const char channels[] = "rgba";
    static const char *const depth_modes[] = {
        [SCRIPT_LUMINANCE] = "rrr1",
        [SCRIPT_INTENSITY] = "rrrr",
        [SCRIPT_ALPHA] = "000r",
        [SCRIPT_RED] = "r001",
    };
    const char *seen = strstr(t->format->name, "depth") ? depth_modes[t->depth_mode] : channels;
    for (unsigned i = 0; i < 4; i++)
        swizzle[i] = seen[strchr(channels, t->swizzle[i]) - channels];
    swizzle[4] = '\0';
}
