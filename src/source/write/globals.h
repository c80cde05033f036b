/* The globals that only the shader sees, and its specialisation constants. */
#ifndef GLL_SOURCE_WRITE_GLOBALS_H
#define GLL_SOURCE_WRITE_GLOBALS_H

#include "source/write/reach.h"
#include "source/write/writer.h"

void gll_glsl_put_globals(glsl_writer *w, const glsl_reach *reach);

#endif
