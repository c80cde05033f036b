/* Draws with the stages of a program. docs/pipeline.md says what lies between them. */
#ifndef GLL_PIPELINE_DRAW_H
#define GLL_PIPELINE_DRAW_H

#include "pipeline/state.h"

enum {
    PIPELINE_VERTEX,
    PIPELINE_CONTROL,
    PIPELINE_EVALUATION,
    PIPELINE_GEOMETRY,
    PIPELINE_FRAGMENT,
    PIPELINE_STAGES,
};

typedef struct pipeline pipeline;

/* Any stage but the vertex stage may be null or zeroed. The fragment stage is compiled for tiles.
 * The stages stay the caller's, who fills their uniforms and memory; their inputs and outputs are
 * the pipeline's. Linking is cheap: do it again when a stage has been compiled anew.
 *
 * Matches each stage's inputs to the outputs of the same type in the stage before: by location
 * where both state one, and else by name. `*unmatched` becomes one of the shaders' own inputs that
 * is read and has no match, or null. */
pipeline *pipeline_link(stage *const stages[PIPELINE_STAGES], const gll_variable **unmatched);
void pipeline_free(pipeline *p);

/* Fails with GLL_ERROR_INVALID, and draws nothing, where OpenGL gives GL_INVALID_OPERATION: if the
 * primitive does not suit the stages. */
gll_status pipeline_draw(pipeline *p, const draw_state *state, const draw_call *call,
                         gll_error *error);

#endif
