/* A stage reads a texture where it lies, if it can. But the elements of an array with a varying
 * index share one buffer and one format, and an image that states no format has 32-bit channels.
 * Those get copies, which are written back if the stage may have changed them. */
#include "cli/test/replay/sampling.h"

#include "cli/test/fail.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

/* What one slot of texels shows. */
typedef struct view {
    gll_texture_info info;
    bool has_layouts; /* a plain image has none */
    size_t count;
    declared_uniform **elements;
    texture **textures; /* of the elements; null where the unit has none that suits */
} view;

static texture *texture_for(const gll_texture_info *info, const texture_units *units, uint32_t unit)
{
    if (unit >= SCRIPT_BINDINGS || info->is_multisampled)
        return NULL;
    if (info->kind == GLL_OPAQUE_IMAGE)
        return units->images[unit];
    for (script_target target = 0; target < SCRIPT_TARGET_COUNT; target++) {
        texture *t = units->bound[unit][target];
        if (t && texture_dimension(target) == info->dimension &&
            texture_is_arrayed(target) == info->is_arrayed && texture_sampled_levels(t).width)
            return t;
    }
    return NULL;
}

static view open_view(gll_texture_info info, bool has_layouts, const declared_list *list,
                      const texture_units *units)
{
    view w = {info, has_layouts, 0, must_allocate(list->count, sizeof(declared_uniform *)),
              must_allocate(list->count, sizeof(texture *))};
    for (size_t i = 0; i < list->count && w.count < info.length; i++) {
        declared_uniform *u = &list->items[i];
        if (u->is_opaque && (!strcmp(u->new_name, info.name) || !strcmp(u->stem, info.name))) {
            w.elements[w.count] = u;
            w.textures[w.count++] = texture_for(&info, units, u->unit);
        }
    }
    return w;
}

/* Returns whether any call did. */
static bool for_each_view(variants *v, gll_stage kind, const texture_units *units,
                          bool visit(stage *, const view *))
{
    stage *s = &v->stages[kind];
    bool result = false;
    for (uint32_t i = 0; i < s->info.texture_count + s->info.slot_count; i++) {
        gll_texture_info info = {.size = sizeof info};
        bool has_layouts = i < s->info.texture_count;
        uint32_t slot = i - s->info.texture_count;
        if (has_layouts)
            gll_program_get_texture(s->code.program, i, &info);
        else if (s->slots[slot].kind == GLL_SLOT_IMAGE)
            info = (gll_texture_info){.name = s->slots[slot].name,
                                      .kind = GLL_OPAQUE_IMAGE,
                                      .length = 1,
                                      .format = s->slots[slot].image_format,
                                      .texel_slot = slot};
        if (!info.format)
            continue;
        view w = open_view(info, has_layouts, &v->declared[kind], units);
        result |= visit(s, &w);
        free(w.elements);
        free(w.textures);
    }
    return result;
}

/* ---- Before compiling ---- */

static const texel_format *common_format(const view *w)
{
    const texel_format *format = NULL;
    for (size_t i = 0; i < w->count; i++) {
        const texture *t = w->textures[i];
        if (t && format && t->format != format)
            return format_widest(w->info.sampled);
        format = t ? t->format : format;
    }
    return format;
}

static bool read_alike(const texture_reading *a, const texture_reading *b)
{
    const gll_sampler *x = &a->sampler, *y = &b->sampler;
    bool is_same = a->format == b->format && !strcmp(a->swizzle, b->swizzle) &&
                   x->magnify == y->magnify && x->minify == y->minify && x->mipmap == y->mipmap &&
                   x->compare == y->compare && x->lod_bias == y->lod_bias;
    for (unsigned i = 0; i < 4; i++)
        is_same &= x->border[i] == y->border[i] && x->wrap[i % 3] == y->wrap[i % 3];
    return is_same;
}

/* Returns whether a reading has changed. */
static bool choose_readings(stage *s, const view *w)
{
    (void)s;
    const texel_format *format = common_format(w);
    bool has_changed = false;
    for (size_t i = 0; w->info.kind != GLL_OPAQUE_IMAGE && i < w->count; i++) {
        texture_reading reading = {0};
        if (w->textures[i]) {
            reading = (texture_reading){format->name, .sampler = w->textures[i]->sampler};
            texture_swizzle(w->textures[i], reading.swizzle);
        }
        has_changed |= !read_alike(&reading, &w->elements[i]->reading);
        w->elements[i]->reading = reading;
    }
    return has_changed;
}

static bool is_unknown(stage *s, const view *w)
{
    (void)s;
    return w->count == 0;
}

bool sampling_prepare(variants *v, gll_stage kind, const texture_units *units, gll_error *error)
{
    if (v->program.is_rewritten && for_each_view(v, kind, units, is_unknown))
        return test_fail(error, "the rewritten shader has a texture that the source lacks");
    return !for_each_view(v, kind, units, choose_readings) || variants_compile(v, kind, error);
}

/* ---- Around running ---- */

static size_t count_texels(const texture *t)
{
    return t->texels.size / format_bytes(t->format);
}

/* The format of the stage's copy, or null if it needs none. One that tests cannot make, such as
 * rgb10_a2, is an image's, which sees the bits of its texture. */
static const texel_format *format_of_copy(const view *w)
{
    const texel_format *format = format_named(w->info.format);
    bool is_direct = w->count == 1 && w->textures[0] &&
                     (!format || format_bytes(format) == format_bytes(w->textures[0]->format));
    return is_direct ? NULL : format;
}

/* Elements that show one texture share its copy. Returns the size of all. */
static size_t place_copies(const view *w, const texel_format *format, size_t *offsets)
{
    size_t size = 0;
    for (size_t i = 0; i < w->count; i++) {
        size_t first = 0;
        while (w->textures[first] != w->textures[i])
            first++;
        offsets[i] = first < i ? offsets[first] : size;
        if (first == i && w->textures[i])
            size += count_texels(w->textures[i]) * format_bytes(format);
    }
    return size;
}

/* Where the levels lie in a copy at `offset`, whose texels have this size. */
static gll_texture_layout layout_of(const view *w, const texture *t, size_t offset, size_t bytes)
{
    gll_texture_layout layout = t->layout;
    layout.level_count = 1;
    if (w->info.kind != GLL_OPAQUE_IMAGE)
        layout = texture_sampled_levels(t);
    size_t own = format_bytes(t->format);
    for (gll_texture_level *l = layout.levels; l < layout.levels + layout.level_count; l++)
        *l = (gll_texture_level){(uint32_t)(offset + l->offset / own * bytes),
                                 (uint32_t)(l->row_pitch / own * bytes),
                                 (uint32_t)(l->layer_pitch / own * bytes)};
    return layout;
}

static void tell_size(stage *s, const view *w, size_t index, size_t offset, size_t bytes)
{
    const texture *t = w->textures[index];
    gll_texture_layout layout = t ? layout_of(w, t, offset, bytes) : (gll_texture_layout){0};
    if (w->has_layouts)
        ((gll_texture_layout *)s->buffers[w->info.layout_slot].data)[index] = layout;
    else
        stage_set_image_size(s, w->info.texel_slot,
                             (uint32_t[]){layout.width, layout.height, layout.depth});
}

static bool lend(stage *s, const view *w)
{
    uint32_t slot = w->info.texel_slot;
    if (w->has_layouts)
        stage_resize(s, w->info.layout_slot, w->count * sizeof(gll_texture_layout));
    const texel_format *format = format_of_copy(w);
    if (!format && w->count == 1 && w->textures[0]) {
        s->buffers[slot] = w->textures[0]->texels;
        tell_size(s, w, 0, 0, format_bytes(w->textures[0]->format));
    }
    if (!format)
        return true;

    size_t *offsets = must_allocate(w->count, sizeof *offsets);
    stage_resize(s, slot, place_copies(w, format, offsets));
    for (size_t i = 0; i < w->count; i++) {
        const texture *t = w->textures[i];
        if (t)
            format_convert(t->format, t->texels.data, format,
                           (char *)s->buffers[slot].data + offsets[i], count_texels(t));
        tell_size(s, w, i, offsets[i], format_bytes(format));
    }
    if (s->slots[slot].is_written)
        stage_remember(s, slot);
    free(offsets);
    return true;
}

/* Only the texels that have changed, since another image may have a copy of the same texture. */
static void write_back(texture *t, const texel_format *format, const char *copy, const char *was)
{
    size_t bytes = format_bytes(format), own = format_bytes(t->format);
    for (size_t i = 0, count = count_texels(t); i < count; i++)
        if (memcmp(copy + i * bytes, was + i * bytes, bytes) != 0)
            format_convert(format, copy + i * bytes, t->format, (char *)t->texels.data + i * own,
                           1);
}

static bool take_back(stage *s, const view *w)
{
    uint32_t slot = w->info.texel_slot;
    const texel_format *format = format_of_copy(w);
    if (!format)
        s->buffers[slot] = (gll_buffer){0};
    if (!format || !s->slots[slot].is_written)
        return true;

    size_t *offsets = must_allocate(w->count, sizeof *offsets);
    place_copies(w, format, offsets);
    for (size_t i = 0; i < w->count; i++) {
        if (w->textures[i])
            write_back(w->textures[i], format, (char *)s->buffers[slot].data + offsets[i],
                       (char *)s->remembered[slot] + offsets[i]);
    }
    free(offsets);
    return true;
}

void sampling_lend(variants *v, gll_stage kind, const texture_units *units)
{
    for_each_view(v, kind, units, lend);
}

void sampling_take_back(variants *v, gll_stage kind, const texture_units *units)
{
    for_each_view(v, kind, units, take_back);
}
