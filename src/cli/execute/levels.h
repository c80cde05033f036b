/* Makes a texture's further levels from its first. */
#ifndef GLL_CLI_LEVELS_H
#define GLL_CLI_LEVELS_H

#include "glsl-lower/texture.h"

/* The texture's format has four channels of 8 bits, and its layout no padding. */
void levels_average(const gll_texture_info *texture, const gll_texture_layout *layout,
                    uint8_t *texels);

#endif
