/* Removing the opaque variables, once no lookup is left. */
#ifndef GLL_GLSL_ABI_SAMPLE_ERASE_H
#define GLL_GLSL_ABI_SAMPLE_ERASE_H

#include "ir/ir.h"

/* Fails if a texture or a sampler is still used. */
void gll_sample_erase_textures(ir_shader *shader, bool with_images);

#endif
