/* The textures that a shader uses, each with the blocks that stand for it. */
#ifndef GLL_GLSL_ABI_SAMPLE_BUFFERS_H
#define GLL_GLSL_ABI_SAMPLE_BUFFERS_H

#include "glsl/abi/sample/references.h"
#include "glsl/abi/sample/sample.h"
#include "util/map.h"

/* Start with a plan, and zeros. */
typedef struct sample_buffers {
    const lower_plan *plan;
    bool has_intrinsics; /* lookups may use those on lanes and on bytes */
    sample_textures textures;
    util_map by_path;
    const ir_type *layout_type;
    ir_block declarations; /* for the caller to put into the shader */
} sample_buffers;

/* Lists it and declares its blocks, the first time. */
const sample_texture *gll_sample_texture(sample_buffers *buffers, ir_builder *b,
                                         const sample_reference *reference);

/* The state that holds for all of a reference, but for the elements that have their own. */
const gll_texture_state *gll_sample_state_of(const sample_buffers *buffers, ir_builder *b,
                                             const sample_reference *reference);

#endif
