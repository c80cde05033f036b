/* Cuts shapes into tiles. Two shortcuts make tests fast, above all on the interpreter and the
 * simulator: a quad that is not wanted is not shaded, and a shape whose pixels cannot differ is
 * shaded once. */
#include "pipeline/paint.h"

#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

enum { TILE = GLL_MAX_TILE_SIZE };

static stage *fragment_of(const canvas *c)
{
    return c->inputs->faces->to;
}

/* ---- Tiles ---- */

/* The bits of a span's pixels from `x` on: all of them, or those that are set in `wanted`. */
static uint64_t bits_of(raster_range span, uint32_t x, const uint8_t *wanted)
{
    static const uint8_t none[TILE];
    uint32_t first = span.first > x ? span.first : x;
    uint32_t end = span.end < x + TILE ? span.end : x + TILE;
    if (first >= end || (wanted && !memcmp(wanted + first, none, end - first)))
        return 0;
    if (!wanted)
        return UINT64_MAX >> (TILE - (end - first)) << (first - x);
    uint64_t bits = 0;
    for (uint32_t column = first; column < end; column++)
        bits |= (uint64_t)(wanted[column] != 0) << (column - x);
    return bits;
}

/* Of two rows from `y` on. Quads stay whole, since a pixel can tell that its neighbour is a helper.
 */
static uint64_t wanted_quads(const canvas *c, const raster_range spans[2], uint32_t x, size_t y)
{
    if (!c->state->wanted || fragment_of(c)->info.writes_memory)
        return UINT64_MAX;
    uint64_t bits = 0;
    for (unsigned i = 0; i < 2; i++)
        bits |= bits_of(spans[i], x, c->state->wanted + (y + i) * c->state->target.width);
    return ((bits | bits >> 1) & 0x5555555555555555) * 3;
}

/* The tile is cut down to the quads that it covers, which spares the slow targets much. */
static gll_status paint_tile(canvas *c, const raster_shape *shape, const raster_range *spans,
                             gll_tile tile)
{
    uint64_t coverage[TILE], columns = 0, rows = 0, wanted = 0;
    for (uint32_t i = 0; i < tile.height; i++) {
        if (i % 2 == 0)
            wanted = wanted_quads(c, spans + i, tile.x, tile.y + i);
        coverage[i] = bits_of(spans[i], tile.x, NULL) & wanted;
        columns |= coverage[i];
        rows |= (uint64_t)(coverage[i] != 0) << i;
    }
    if (!rows)
        return GLL_OK;
    uint32_t lowest = (uint32_t)__builtin_ctzll(rows), bottom = lowest & ~1u;
    interpolator_set_planes(c->inputs, shape, tile.x + (uint32_t)__builtin_ctzll(coverage[lowest]),
                            tile.y + lowest);

    uint32_t left = (uint32_t)__builtin_ctzll(columns) & ~1u;
    for (uint32_t i = 0; i < tile.height; i++)
        coverage[i] >>= left;
    tile =
        (gll_tile){tile.x + left, tile.y + bottom, TILE - (uint32_t)__builtin_clzll(columns) - left,
                   TILE - (uint32_t)__builtin_clzll(rows) - bottom, .coverage = coverage + bottom};
    return painter_shade(&c->painter, tile, c->error);
}

static gll_status paint_tiles(canvas *c, const raster_shape *shape, uint32_t layer)
{
    gll_status status = GLL_OK;
    if (!c->painter.tiler || c->layer != layer) {
        painter_end(&c->painter);
        c->layer = layer;
        status = painter_begin(&c->painter, fragment_of(c), &c->state->target, layer, c->error);
    }
    for (uint32_t y = shape->rows.first & ~1u; y < shape->rows.end; y += TILE) {
        raster_range spans[TILE] = {{0}};
        gll_tile tile = {shape->columns.first & ~1u, y, .height = 0};
        for (; tile.height < TILE && y + tile.height < shape->rows.end; tile.height++)
            if (y + tile.height >= shape->rows.first)
                spans[tile.height] = raster_span(shape, y + tile.height);
        for (; tile.x < shape->columns.end && status == GLL_OK; tile.x += TILE)
            status = paint_tile(c, shape, spans, tile);
    }
    return status;
}

/* ---- Even shapes ---- */

/* Whether pixels with equal inputs come out equal, and leave no other trace. */
static bool may_be_even(const stage *s)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (s->slots[i].kind == GLL_SLOT_SURFACE && s->slots[i].location < 0)
            return false;
    const gll_variable *coordinate = stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_FragCoord);
    return !s->info.writes_memory && !s->info.uses_quads &&
           (!coordinate || s->slots[coordinate->slot].is_idle_input);
}

/* Shades two pixels of unlike colours, which stay unlike if the shader discards. */
static gll_status probe(canvas *c)
{
    framebuffer target = {.width = 2, .height = 1};
    for (unsigned i = 0; i < GLL_MAX_COLOURS; i++) {
        target.colours[i] = (gll_buffer){c->probes[i], sizeof c->probes[i]};
        memset(c->probes[i], 0, sizeof c->probes[i]);
        c->probes[i][0] = 1;
    }
    for (unsigned record = 0; record < FRAGMENT_RECORDS; record++)
        fragment_set_position(fragment_of(c), record, (gll_position){.inverse_w = 1});
    gll_status status =
        c->prober.tiler ? GLL_OK : painter_begin(&c->prober, fragment_of(c), &target, 0, c->error);
    if (status != GLL_OK)
        return status;
    return painter_shade(&c->prober, (gll_tile){.width = 2, .height = 1}, c->error);
}

static void fill(const raster_shape *shape, uint32_t first_row, gll_buffer memory, size_t width,
                 const void *texel, size_t size)
{
    size_t longest = shape->columns.end - shape->columns.first;
    char *run = must_have(malloc(longest * size));
    texels_fill(run, longest, texel, size);
    for (uint32_t row = first_row; row < shape->rows.end && (row + 1) * width * size <= memory.size;
         row++) {
        raster_range span = raster_span(shape, row);
        if (span.first < span.end)
            memcpy((char *)memory.data + (row * width + span.first) * size, run,
                   (span.end - span.first) * size);
    }
    free(run);
}

static gll_status paint_evenly(canvas *c, const raster_shape *shape, uint32_t layer)
{
    uint32_t row = shape->rows.first;
    for (raster_range span; span = raster_span(shape, row), span.first >= span.end;)
        if (++row == shape->rows.end)
            return GLL_OK;
    gll_status status = probe(c);
    const stage *s = fragment_of(c);
    const framebuffer *target = &c->state->target;
    for (uint32_t i = 0; status == GLL_OK && i < s->info.slot_count; i++) {
        const gll_slot *slot = &s->slots[i];
        const uint8_t *texel = slot->kind == GLL_SLOT_SURFACE ? c->probes[slot->location] : NULL;
        if (texel && !memcmp(texel, texel + slot->stride, slot->stride))
            fill(shape, row, framebuffer_layer(target, target->colours[slot->location], layer),
                 target->width, texel, slot->stride);
    }
    return status;
}

/* ---- Any shape ---- */

gll_status canvas_paint(canvas *c, const raster_shape *shape, const shape_source *source)
{
    interpolator_load(c->inputs, c->state, source);
    if (c->inputs->slope_count == 0 && may_be_even(fragment_of(c)))
        return paint_evenly(c, shape, source->layer);
    return paint_tiles(c, shape, source->layer);
}

void canvas_end(canvas *c)
{
    painter_end(&c->painter);
    painter_end(&c->prober);
}
