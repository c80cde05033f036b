/* Hands tiles to a fragment stage, on the processor or the simulator. */
#include "pipeline/fragment.h"

#include "glsl-lower/simulator.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

const gll_tile_state fragment_tiles = {
    .size = sizeof fragment_tiles, .colours = {"rgba8"}, .skips_to_first_output = true};

void texels_fill(void *texels, size_t count, const void *texel, size_t size)
{
    enum { CACHED_BYTES = 8 << 10 }; /* the part that is copied from stays in the nearest cache */
    memcpy(texels, texel, size);
    for (size_t done = size, step = size, total = count * size; done < total; done += step) {
        step = done <= CACHED_BYTES ? done : step;
        memcpy((char *)texels + done, texels, total - done < step ? total - done : step);
    }
}

framebuffer framebuffer_of(const surface *s)
{
    return (framebuffer){s->width, s->height,
                         .colours = {{s->pixels, sizeof(pixel) * s->width * s->height}}};
}

const gll_slot *fragment_find_colour(const stage *s)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (s->slots[i].kind == GLL_SLOT_SURFACE)
            return &s->slots[i];
    return NULL;
}

static char *planes_of(const stage *s)
{
    uint32_t slot = 0;
    while (s->slots[slot].kind != GLL_SLOT_INPUT || s->slots[slot].is_idle_input)
        slot++;
    return s->buffers[slot].data;
}

void fragment_set_position(stage *s, unsigned record, gll_position position)
{
    memcpy(planes_of(s) + (size_t)record * s->info.plane_bytes, &position, sizeof position);
}

gll_buffer framebuffer_layer(const framebuffer *target, gll_buffer all, uint32_t layer)
{
    size_t size = target->layers ? all.size / target->layers : all.size;
    return all.data ? (gll_buffer){(char *)all.data + layer * size, size} : all;
}

gll_status painter_begin(painter *p, const stage *s, const framebuffer *target, uint32_t layer,
                         gll_error *error)
{
    gll_draw draw = {
        .size = sizeof draw,
        .width = target->width,
        .height = target->height,
        .buffers = s->buffers,
        .buffer_count = s->info.slot_count,
        .loop_budget = s->code.loop_budget,
    };
    for (unsigned i = 0; i < GLL_MAX_COLOURS; i++)
        draw.colours[i].memory = framebuffer_layer(target, target->colours[i], layer);
    draw.depth.memory = framebuffer_layer(target, target->depth, layer);
    *p = (painter){s, .workspace = must_have(malloc(s->info.workspace_bytes))};
    gll_buffer workspace = {p->workspace, s->info.workspace_bytes};
    return gll_tiler_start(s->code.program, &draw, workspace, &p->tiler, error);
}

void painter_end(painter *p)
{
    free(p->workspace);
    *p = (painter){0};
}

gll_status painter_shade(const painter *p, gll_tile tile, gll_error *error)
{
    const stage_code *code = &p->stage->code;
    tile.planes = planes_of(p->stage);
    if (!code->is_simulated)
        return gll_tiler_shade(p->tiler, &tile, error);
    gll_dispatch dispatch = {.size = sizeof dispatch};
    gll_status status = gll_tiler_get_dispatch(p->tiler, &tile, &dispatch, error);
    return status == GLL_OK ? gll_simulator_run(code->program, &dispatch, error) : status;
}
