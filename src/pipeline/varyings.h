/* Which outputs of one stage are which inputs of the next. */
#ifndef GLL_PIPELINE_VARYINGS_H
#define GLL_PIPELINE_VARYINGS_H

#include "pipeline/stage.h"

/* One scalar. The offsets are within an element of each slot. */
typedef struct varying {
    const gll_variable *output;
    const gll_variable *input;
    size_t output_offset;
    size_t input_offset;
} varying;

typedef struct varyings {
    const stage *from;
    stage *to;
    varying *items;
    size_t count;
    const gll_variable *unmatched; /* one of the shader's own inputs that is read, or null */
} varyings;

/* For back faces, gl_Color comes from gl_BackColor. The caller frees the items. */
varyings varyings_match(const stage *from, stage *to, bool is_back);

/* Makes room for so many elements in the inputs that have this rate, and copies them. */
void varyings_copy(const varyings *all, gll_rate rate, size_t count);

static inline uint64_t varying_load(const varyings *all, const varying *v, size_t element)
{
    return scalar_load(v->output->scalar,
                       stage_element(all->from, v->output->slot, element) + v->output_offset);
}

static inline void varying_store(const varyings *all, const varying *v, size_t element,
                                 uint64_t bits)
{
    scalar_store(v->input->scalar,
                 stage_element(all->to, v->input->slot, element) + v->input_offset, bits);
}

#endif
