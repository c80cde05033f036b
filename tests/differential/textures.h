/* The host's side of a random shader's textures. All follows from the number in each one's name. */
#ifndef GLL_TESTS_DIFFERENTIAL_TEXTURES_H
#define GLL_TESTS_DIFFERENTIAL_TEXTURES_H

#include "memory.h"

/* Gives the options a random format and sampler for each texture that the text names. */
void textures_choose_states(util_arena *arena, const char *text, gll_options *options);

/* Gives each texture buffers with a random layout and random texels. */
void textures_fill(util_arena *arena, const shader_memory *memory);

#endif
