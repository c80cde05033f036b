/* The layouts of textures: making a tight one, and checking those that a host gives. */
#include "ir/format.h"
#include "ir/interface.h"

#include <stdio.h>

typedef struct extent {
    uint64_t row_bytes;
    uint32_t rows;
    uint32_t layers;
} extent;

static uint32_t halved(uint32_t size, uint32_t times)
{
    return UTIL_MAX(size >> times, 1u);
}

static extent extent_of(const gll_texture_layout *layout, const ir_format *format,
                        gll_dimension dimension, uint32_t level)
{
    return (extent){
        (uint64_t)halved(layout->width, level) * layout->samples * ir_texel_bytes(format),
        halved(layout->height, level),
        halved(layout->depth, dimension == GLL_DIMENSION_3D ? level : 0),
    };
}

static uint32_t most_levels(const gll_texture_layout *layout, gll_dimension dimension)
{
    if (dimension == GLL_DIMENSION_BUFFER || dimension == GLL_DIMENSION_RECT || layout->samples > 1)
        return 1;
    uint32_t depth = dimension == GLL_DIMENSION_3D ? layout->depth : 1;
    return (uint32_t)util_highest_bit(layout->width | layout->height | depth) + 1;
}

static bool is_too_large(const gll_texture_layout *layout, gll_dimension dimension)
{
    uint32_t width = dimension == GLL_DIMENSION_BUFFER ? 1 : layout->width;
    return UTIL_MAX(UTIL_MAX(width, layout->height), UTIL_MAX(layout->depth, layout->samples)) >
           GLL_MAX_TEXTURE_SIZE;
}

size_t gll_texture_pack(gll_texture_layout *layout, const char *format, gll_dimension dimension,
                        size_t offset)
{
    const ir_format *row = format ? gll_ir_find_texture_format(format) : NULL;
    if (!layout || !row || offset > GLL_MAX_BUFFER_SIZE || is_too_large(layout, dimension))
        return 0;
    layout->width += !layout->width;
    layout->height += !layout->height;
    layout->depth += !layout->depth;
    layout->samples += !layout->samples;
    layout->level_count += !layout->level_count;
    layout->level_count = UTIL_MIN(layout->level_count, most_levels(layout, dimension));

    uint64_t end = util_align_up(offset, ir_texel_unit(row));
    for (uint32_t level = 0; level < layout->level_count; level++) {
        extent e = extent_of(layout, row, dimension, level);
        uint64_t layer_bytes = UTIL_MIN(e.row_bytes, UINT32_MAX) * e.rows;
        layout->levels[level] =
            (gll_texture_level){(uint32_t)end, (uint32_t)e.row_bytes, (uint32_t)layer_bytes};
        end += layer_bytes * e.layers;
        if (end > GLL_MAX_BUFFER_SIZE)
            return 0;
    }
    return (size_t)end;
}

/* ---- Checking ---- */

static const char *find_fault_in_shape(const gll_texture_info *texture,
                                       const gll_texture_layout *layout)
{
    gll_dimension dimension = texture->dimension;
    if (!layout->width || !layout->height || !layout->depth || !layout->samples ||
        !layout->level_count)
        return "its width, height, depth, samples and level_count must be 1 or more";
    if (is_too_large(layout, dimension))
        return "it is larger than GLL_MAX_TEXTURE_SIZE";
    if (layout->height > 1 && (dimension == GLL_DIMENSION_1D || dimension == GLL_DIMENSION_BUFFER))
        return "it has one dimension, so its height must be 1";
    if (layout->samples > 1 && !texture->is_multisampled)
        return "it is not multisampled, so it must have 1 sample";
    if (layout->level_count > most_levels(layout, dimension))
        return "it has more levels than its size and its kind allow";
    if (dimension != GLL_DIMENSION_CUBE)
        return layout->depth > 1 && dimension != GLL_DIMENSION_3D && !texture->is_arrayed
                   ? "it has no layers, so its depth must be 1"
                   : NULL;
    if (layout->width != layout->height)
        return "the faces of a cube must be square";
    if (texture->is_arrayed ? layout->depth % 6 != 0 : layout->depth != 6)
        return "its depth must count 6 faces for each cube";
    return NULL;
}

static void check_layout(gll_job *job, const gll_texture_info *texture, size_t element,
                         const gll_texture_layout *layout, size_t bytes)
{
    const char *name = texture->name, *fault = find_fault_in_shape(texture, layout);
    char suffix[32] = "";
    if (texture->length != 1)
        snprintf(suffix, sizeof suffix, "[%zu]", element);
    if (fault)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the texture '%s%s': %s", name, suffix,
                 fault);

    const ir_format *format = gll_ir_find_texture_format(texture->format);
    for (uint32_t i = 0; i < layout->level_count; i++) {
        gll_texture_level level = layout->levels[i];
        extent e = extent_of(layout, format, texture->dimension, i);
        if ((level.offset | level.row_pitch | level.layer_pitch) % ir_texel_unit(format))
            gll_fail(
                job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                "the texture '%s%s': the offset and pitches of level %u must be multiples of %u",
                name, suffix, i, ir_texel_unit(format));
        uint64_t layer_bytes = (uint64_t)level.row_pitch * (e.rows - 1) + e.row_bytes;
        if ((e.rows > 1 && level.row_pitch < e.row_bytes) ||
            (e.layers > 1 && level.layer_pitch < e.row_bytes))
            gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                     "the texture '%s%s': a pitch of level %u is less than a row's %llu bytes",
                     name, suffix, i, (unsigned long long)e.row_bytes);
        uint64_t end = level.offset + (uint64_t)level.layer_pitch * (e.layers - 1) + layer_bytes;
        if (end > bytes)
            gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                     "the texture '%s%s': level %u ends at byte %llu, but its buffer has %zu", name,
                     suffix, i, (unsigned long long)end, bytes);
    }
}

void gll_ir_check_textures(gll_job *job, const ir_interface *interface, const gll_buffer *buffers)
{
    util_for_each (texture, &interface->textures) {
        if (texture->kind == GLL_OPAQUE_SAMPLER)
            continue;
        gll_buffer layouts = buffers[texture->layout_slot];
        gll_texture_layout layout;
        if (layouts.size % sizeof layout)
            gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                     "the layouts of '%s' have %zu bytes, which is no multiple of %zu",
                     texture->name, layouts.size, sizeof layout);
        for (size_t i = 0; i < layouts.size / sizeof layout; i++) {
            memcpy(&layout, (const char *)layouts.data + i * sizeof layout, sizeof layout);
            if (layout.width | layout.height | layout.depth | layout.samples | layout.level_count)
                check_layout(job, texture, i, &layout, buffers[texture->texel_slot].size);
        }
    }
}
