/* Random formats, samplers, layouts and texels. */
#include "textures.h"

#include "glsl-lower/texture.h"
#include "ir/format.h"
#include "numbers.h"

#include <stdlib.h>

static uint32_t number_of(const char *name)
{
    return (uint32_t)strtoul(name + strlen(TEXTURE_STEM), NULL, 10);
}

/* ---- When compiling ---- */

static const char *random_format(random_source *source, texel_class class)
{
    static const char *const NAMES[] = {
#define IR_FORMAT(name, ...) #name,
#define IR_TEXTURE_FORMAT IR_FORMAT
#include "ir/formats.def"
#undef IR_TEXTURE_FORMAT
#undef IR_FORMAT
    };
    static const ir_base BASES[TEXEL_CLASSES] = {IR_FLOAT, IR_INT, IR_UINT};
    if (random_below(source, 3) == 0)
        return NULL; /* four bytes, which have faster paths */
    for (;;) {
        const char *name = NAMES[random_below(source, UTIL_COUNT(NAMES))];
        const ir_format *format = gll_ir_find_texture_format(name);
        if (format && ir_colour_base(format) == BASES[class] && format->widths[0] <= 32)
            return name;
    }
}

/* Its numbers are short, for the sake of relaxed shaders. */
static gll_sampler random_sampler(random_source *source)
{
    gll_sampler sampler = {0};
    sampler.magnify = random_below(source, 4) == 0 ? GLL_FILTER_NEAREST : GLL_FILTER_LINEAR;
    sampler.minify = random_below(source, 4) == 0 ? GLL_FILTER_NEAREST : GLL_FILTER_LINEAR;
    sampler.mipmap = (gll_mipmap)random_below(source, GLL_MIPMAP_NONE + 1);
    sampler.compare = (gll_compare)random_below(source, GLL_COMPARE_NEVER + 1);
    if (random_below(source, 4) == 0)
        return sampler;
    for (unsigned axis = 0; axis < 3; axis++)
        sampler.wrap[axis] = (gll_wrap)random_below(source, GLL_WRAP_MIRROR_CLAMP + 1);
    for (unsigned channel = 0; channel < 4; channel++)
        sampler.border[channel] = random_below(source, 12) / 4.0 - 1;
    sampler.clamps_lod = random_below(source, 4) == 0;
    sampler.min_lod = (float)random_below(source, 6) / 4;
    sampler.max_lod = sampler.min_lod + (float)random_below(source, 8) / 4;
    sampler.lod_bias = (float)random_below(source, 3) / 2 - 0.5f;
    return sampler;
}

void textures_choose_states(util_arena *arena, const char *text, gll_options *options)
{
    static const char *const SWIZZLES[8] = {"bgra", "g01r"};
    UTIL_ARRAY(gll_texture_state) states = {0};
    for (const char *name = text; (name = strstr(name + 1, " " TEXTURE_STEM));) {
        uint32_t number = number_of(name + 1);
        random_source source = {number};
        gll_texture_state state = {.size = sizeof state};
        state.name = gll_arena_format(arena, TEXTURE_STEM "%u", number);
        state.format = random_format(&source, number % TEXEL_CLASSES);
        state.swizzle = SWIZZLES[random_below(&source, UTIL_COUNT(SWIZZLES))];
        state.sampler = random_sampler(&source);
        util_push(arena, &states, state);
    }
    options->textures = states.items;
    options->texture_count = states.count;
}

/* ---- When running ---- */

static uint32_t random_extent(random_source *source)
{
    return random_below(source, 2) ? 1u << random_below(source, 5) : 1 + random_below(source, 13);
}

static gll_texture_layout random_layout(random_source *source, const gll_texture_info *texture)
{
    gll_dimension dimension = texture->dimension;
    gll_texture_layout layout = {.width = random_extent(source), .depth = 1};
    if (dimension != GLL_DIMENSION_1D && dimension != GLL_DIMENSION_BUFFER)
        layout.height = dimension == GLL_DIMENSION_CUBE ? layout.width : random_extent(source);
    if (dimension == GLL_DIMENSION_3D || texture->is_arrayed)
        layout.depth += random_below(source, 4);
    layout.depth *= dimension == GLL_DIMENSION_CUBE ? 6 : 1;
    if (texture->is_multisampled)
        layout.samples = 1u << random_below(source, 3);
    else
        layout.level_count = 1 + random_below(source, 8);
    return layout;
}

/* One texture in sixteen is not given. */
static void fill_texture(util_arena *arena, const gll_texture_info *texture, gll_buffer *buffers)
{
    random_source source = {~(uint64_t)number_of(texture->name) + texture->element};
    gll_texture_layout *layouts = UTIL_NEW_ARRAY(arena, gll_texture_layout, texture->length);
    size_t size = 0;
    for (uint32_t i = 0; i < texture->length; i++) {
        if (random_below(&source, 16) == 0)
            continue;
        layouts[i] = random_layout(&source, texture);
        size = gll_texture_pack(&layouts[i], texture->format, texture->dimension, size);
    }
    uint32_t *words = UTIL_NEW_ARRAY(arena, uint32_t, size / 4 + 1);
    for (size_t i = 0; i <= size / 4; i++)
        words[i] = (uint32_t)(i % 4 ? random_bits(&source) : random_scalar(&source, IR_FLOAT));
    buffers[texture->texel_slot] = (gll_buffer){words, util_align_up(size, 4)};
    buffers[texture->layout_slot] = (gll_buffer){layouts, texture->length * sizeof *layouts};
}

void textures_fill(util_arena *arena, const shader_memory *memory)
{
    gll_texture_info texture = {.size = sizeof texture};
    for (uint32_t i = 0; gll_program_get_texture(memory->program, i, &texture) == GLL_OK; i++)
        fill_texture(arena, &texture, memory->buffers);
}
