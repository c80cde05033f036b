/* What a tiler keeps in its caller's workspace. */
#ifndef GLL_API_TILER_H
#define GLL_API_TILER_H

#include "api/api.h"

#include <stdalign.h>

/* The code's own workspace follows the buffers. */
struct gll_tiler {
    const gll_program *program;
    uint32_t picture_width;
    ir_tile tile;
    ir_launch launch;
    uint64_t full_coverage[GLL_MAX_TILE_SIZE];
    gll_buffer buffers[];
};

static inline size_t api_tiler_bytes(const gll_program *program)
{
    return alignof(gll_tiler) - 1 + sizeof(gll_tiler) +
           program->interface->slots.count * sizeof(gll_buffer) + program->code.workspace_bytes;
}

#endif
