/* The passes of gll_glsl_prepare. Each finds out cheaply whether it has anything to do. */
#ifndef GLL_SOURCE_PREPARE_PASSES_H
#define GLL_SOURCE_PREPARE_PASSES_H

#include "source/language.h"

void gll_prepare_mediump(ir_shader *shader);
void gll_prepare_operations(ir_shader *shader, const glsl_language *language);
void gll_prepare_initializers(ir_shader *shader);
void gll_prepare_constants(ir_shader *shader, const glsl_language *language);
void gll_prepare_arrays(ir_shader *shader, const glsl_language *language);
void gll_prepare_indices(ir_shader *shader, const glsl_language *language);
void gll_prepare_demote(ir_shader *shader, const glsl_language *language);

#endif
