/* The passes that remove from code what a version of GLSL cannot say. */
#ifndef GLL_SOURCE_PREPARE_PREPARE_H
#define GLL_SOURCE_PREPARE_PREPARE_H

#include "source/language.h"

void gll_glsl_prepare(ir_shader *shader, const glsl_language *language);

#endif
