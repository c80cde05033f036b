/* Shading the pixels of a picture, tile by tile. docs/tiles.md has an example.
 *
 * With gll_options.tiles, a fragment shader is compiled together with the loop around it, which
 * interpolates its inputs, tests depth and packs its colours. A driver starts a gll_tiler for each
 * thread of a draw, and hands it each primitive's tiles.
 *
 * Row y of a picture is row y of its memory, and the centre of a pixel is (x + 0.5, y + 0.5).
 */
#ifndef GLSL_LOWER_TILE_H
#define GLSL_LOWER_TILE_H

#include "texture.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GLL_MAX_COLOURS 8
#define GLL_MAX_TILE_SIZE 64

/* ---- When compiling ---- */

/* Formats are those of textures. An output without one is dropped. */
struct gll_tile_state {
    size_t size;
    const char *colours[GLL_MAX_COLOURS]; /* by location; gl_FragColor goes to all */
    const char *depth;                    /* "depth32f" and the like; null for no depth test */
    gll_compare depth_test;               /* a pixel is drawn if `new OP old` holds */
    bool keeps_depth;                     /* depth is tested, and not written */
    bool is_top_down;                     /* row 0 is the top one, as in Vulkan */
    bool skips_to_first_output;           /* colours[0] is for the lowest location that is there */
};

/* ---- For each draw ---- */

typedef struct gll_surface {
    gll_buffer memory;
    uint32_t pitch; /* bytes from one row to the next, as a texture's; 0 if rows have no padding */
} gll_surface;

typedef struct gll_draw {
    size_t size;
    uint32_t width; /* of the picture, up to GLL_MAX_TEXTURE_SIZE */
    uint32_t height;
    gll_surface colours[GLL_MAX_COLOURS];
    gll_surface depth;
    const gll_buffer *buffers; /* by slot; those of inputs, tiles and surfaces are ignored */
    size_t buffer_count;
    uint32_t loop_budget; /* as in gll_dispatch */
} gll_draw;

/* One thread's state. It lies in the caller's workspace, and needs no freeing. */
typedef struct gll_tiler gll_tiler;

/* Checks a draw. The workspace has gll_program_info.workspace_bytes, at any alignment. It, the
 * program and the buffers' memory must stay while the tiler is used; `draw` and its array need not.
 */
GLL_API gll_status gll_tiler_start(const gll_program *program, const gll_draw *draw,
                                   gll_buffer workspace, gll_tiler **tiler, gll_error *error);

/* ---- For each tile ---- */

/* A primitive's planes are three records, each of gll_program_info.plane_bytes: the values at one
 * point, their steps along x, and their steps along y. Each record starts with this struct, and has
 * each input at its gll_variable's offset. At (dx, dy) from that point:
 *
 *     a flat input, an integer or a double  first
 *     z, inverse_w and a noperspective one  first + second * dx + third * dy
 *     a smooth one                          first + (second * dx + third * dy) / inverse_w
 *
 * So a smooth input's steps are those of (value - first) / w. */
typedef struct gll_position {
    float x, y; /* the point, best a corner of the primitive; only the first record's are read */
    float z, inverse_w;
} gll_position;

/* What lies outside the picture is cut off. Quads start at the tile's corner. */
typedef struct gll_tile {
    uint32_t x, y;
    uint32_t width, height;   /* up to GLL_MAX_TILE_SIZE */
    const uint64_t *coverage; /* a word for each row, with bit 0 for column x; null for all */
    const void *planes;
} gll_tile;

/* Runs on the calling thread. On x86 it allocates nothing, and writes `error` only on failure. */
GLL_API gll_status gll_tiler_shade(gll_tiler *tiler, const gll_tile *tile, gll_error *error);

/* For a GPU or the simulator: the dispatch that shades a tile, good until the tiler's next call. */
GLL_API gll_status gll_tiler_get_dispatch(gll_tiler *tiler, const gll_tile *tile,
                                          gll_dispatch *dispatch, gll_error *error);

#ifdef __cplusplus
}
#endif

#endif
