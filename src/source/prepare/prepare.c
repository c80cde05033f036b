/* The order of the passes. */
#include "source/prepare/prepare.h"

#include "source/prepare/passes.h"

void gll_glsl_prepare(ir_shader *shader, const glsl_language *language)
{
    gll_prepare_mediump(shader); /* it changes which types the operations have */
    gll_prepare_operations(shader, language);
    gll_prepare_initializers(shader);
    gll_prepare_constants(shader, language);
    gll_prepare_arrays(shader, language); /* it computes indices */
    gll_prepare_indices(shader, language);
    gll_prepare_demote(shader, language);
}
