/* A texture object, as OpenGL has it: texels in levels, and the parameters for reading them. */
#ifndef GLL_CLI_REPLAY_TEXTURE_H
#define GLL_CLI_REPLAY_TEXTURE_H

#include "cli/test/replay/format.h"
#include "cli/test/script/command.h"

typedef struct texture {
    unsigned holders;
    script_target target;
    const texel_format *format;
    gll_texture_layout layout; /* its levels lie end to end */
    gll_buffer texels;

    gll_sampler sampler;
    uint32_t base_level;
    uint32_t max_level;
    char swizzle[4];
    unsigned depth_mode;
} texture;

/* Zeros, with OpenGL's first parameters and no holder; or null if it is too large. `shape` has the
 * size and the count of levels. */
texture *texture_create(script_target target, const texel_format *format, gll_texture_layout shape);

/* Lets go of what `*holder` has, which is freed if it was the last, and takes `t`, or null. */
void texture_hold(texture **holder, texture *t);

gll_dimension texture_dimension(script_target target);
bool texture_is_arrayed(script_target target);

/* The width, the height, and the slices, layers or faces of a level. */
void texture_extents(const texture *t, uint32_t level, uint32_t extents[3]);
char *texture_texel(const texture *t, uint32_t level, uint32_t x, uint32_t y, uint32_t z);

void texture_set_parameter(texture *t, const script_command *command);

/* The levels that a sampler reads; all zeros if the texture is incomplete. */
gll_texture_layout texture_sampled_levels(const texture *t);

/* Its swizzle after its depth mode, as in gll_texture_state. */
void texture_swizzle(const texture *t, char swizzle[5]);

#endif
