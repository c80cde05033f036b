/* The pass `sample`, as the other ABI passes see it. sample.c shows what it does. */
#ifndef GLL_GLSL_ABI_SAMPLE_SAMPLE_H
#define GLL_GLSL_ABI_SAMPLE_SAMPLE_H

#include "glsl-lower/texture.h"
#include "glsl/pass.h"
#include "ir/format.h"

/* A texture or a lone sampler in use, and the storage blocks that now stand for it. */
typedef struct sample_texture {
    gll_texture_info info; /* without its slots */
    const ir_format *format;
    const char *swizzle;
    ir_var *texels; /* both null for a lone sampler */
    ir_var *layouts;
    bool reads_pairs; /* a linear filter has a short way for where it meets no edge */
    bool is_rough;    /* it has a byte for each channel, and fast math may filter it as roughly */
} sample_texture;

typedef UTIL_ARRAY(sample_texture *) sample_textures;

/* Runs the pass, here also on the images that need a layout: those that are multisampled or in
 * arrays. The list is in the job's scratch arena, in the order of first use. */
sample_textures gll_abi_lower_textures(ir_shader *shader, const lower_plan *plan);

#endif
