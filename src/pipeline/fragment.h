/* Runs a fragment stage on the tiles of a picture. */
#ifndef GLL_PIPELINE_FRAGMENT_H
#define GLL_PIPELINE_FRAGMENT_H

#include "glsl-lower/tile.h"
#include "pipeline/stage.h"

/* A colour as a window with 8 bits for each channel keeps it. */
typedef struct pixel {
    uint8_t channels[4];
} pixel;

/* Rows run from the bottom up. */
typedef struct surface {
    uint32_t width;
    uint32_t height;
    pixel *pixels;
} surface;

/* `count` is at least 1. */
void texels_fill(void *texels, size_t count, const void *texel, size_t size);

/* What is drawn to. The formats are those that the fragment stage was compiled with, and what that
 * has no format for is ignored. Each buffer holds rows from the bottom up, and then layers, with no
 * padding. */
typedef struct framebuffer {
    uint32_t width;
    uint32_t height;
    uint32_t layers; /* 0 if it is not layered, so that gl_Layer has no effect */
    gll_buffer colours[GLL_MAX_COLOURS];
    gll_buffer depth;
} framebuffer;

framebuffer framebuffer_of(const surface *s);

/* One layer of one of its buffers. */
gll_buffer framebuffer_layer(const framebuffer *target, gll_buffer all, uint32_t layer);

/* What a fragment stage is compiled with to draw on one surface: its output with the lowest
 * location goes to a surface. */
extern const gll_tile_state fragment_tiles;

/* That surface's slot, or null if the shader writes no colour. */
const gll_slot *fragment_find_colour(const stage *s);

/* The stage holds its planes as if each record were an invocation's inputs. */
enum { FRAGMENT_VALUES, FRAGMENT_STEPS_X, FRAGMENT_STEPS_Y, FRAGMENT_RECORDS };
void fragment_set_position(stage *s, unsigned record, gll_position position);

/* One thread's part in a draw. */
typedef struct painter {
    const struct stage *stage;
    void *workspace;
    gll_tiler *tiler;
} painter;

/* The stage's buffers must stay where they are until painter_end, which a failure needs too. */
gll_status painter_begin(painter *p, const stage *s, const framebuffer *target, uint32_t layer,
                         gll_error *error);
void painter_end(painter *p);

/* With the stage's planes as they are now. */
gll_status painter_shade(const painter *p, gll_tile tile, gll_error *error);

#endif
