/* The tessellation stages, and the tessellator between them. */
#ifndef GLL_PIPELINE_PATCHES_H
#define GLL_PIPELINE_PATCHES_H

#include "pipeline/assemble.h"
#include "pipeline/tessellator.h"
#include "pipeline/varyings.h"

typedef struct patch_stages {
    varyings to_control; /* zeroed if there is no control stage */
    varyings to_evaluation;
    tess_mode mode;
    tess_mesh *mesh;
} patch_stages;

/* `control` may be null. Zeroed stages may be freed. */
patch_stages patches_link(const stage *vertex, stage *control, stage *evaluation);
void patches_free(patch_stages *p);

/* Takes `count` patches that lie end to end in the vertex stage's outputs. */
gll_status patches_control(patch_stages *p, const draw_state *state, uint32_t first_id,
                           uint32_t count, gll_error *error);

/* Then turns one of those into primitives. */
gll_status patches_evaluate(patch_stages *p, const draw_state *state, uint32_t first_id,
                            uint32_t patch, primitive_list *made, gll_error *error);

#endif
