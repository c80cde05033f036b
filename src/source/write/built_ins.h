/* The variables that the driver declares. */
#ifndef GLL_SOURCE_WRITE_BUILT_INS_H
#define GLL_SOURCE_WRITE_BUILT_INS_H

#include "source/write/reach.h"
#include "source/write/writer.h"

/* Also says so of gl_in and gl_out, whatever their names are. */
bool gll_glsl_is_built_in(const ir_var *var);

/* Gives those that are used GLSL's names and types, and requires what has them. */
void gll_glsl_adopt_built_ins(glsl_writer *w, glsl_reach *reach);

#endif
