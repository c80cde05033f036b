/* Splits the copies of arrays and structs that GLSL cannot make whole. */
#ifndef GLL_SOURCE_WRITE_COPIES_H
#define GLL_SOURCE_WRITE_COPIES_H

#include "source/write/reach.h"
#include "source/write/writer.h"

/* Returns whether there were any. */
bool gll_glsl_split_copies(glsl_writer *w, const glsl_reach *reach, ir_function *function);

#endif
