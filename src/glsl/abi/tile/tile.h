/* The pixel loop: what a fragment shader needs around it to shade the tiles of a picture. */
#ifndef GLL_GLSL_ABI_TILE_TILE_H
#define GLL_GLSL_ABI_TILE_TILE_H

#include "glsl/abi/passes.h"
#include "ir/format.h"

/* A gll_tile_state that has been checked. */
typedef struct tile_state {
    const ir_format *formats[IR_SURFACE_COUNT]; /* null for a surface that is not there */
    gll_compare depth_test;
    bool keeps_depth;
    bool is_top_down;
    bool skips_to_first_output;
} tile_state;

/* state.c. Also gives the interface its tiling and the size of its groups. */
tile_state gll_abi_choose_tiling(const ir_shader *shader, const gll_tile_state *state,
                                 ir_interface *interface);

/* tile.c. The inputs must have been laid out and reflected. */
void gll_abi_lower_tile(ir_shader *shader, const abi_usage *usage, const tile_state *state,
                        ir_interface *interface);

#endif
