/* What a shader says of its stage as a whole. */
#ifndef GLL_SOURCE_WRITE_STAGE_H
#define GLL_SOURCE_WRITE_STAGE_H

#include "source/write/reach.h"
#include "source/write/writer.h"

/* Requires the stage, and writes the lines such as `layout(triangles) in;`. */
void gll_glsl_put_stage(glsl_writer *w, const glsl_reach *reach);

/* Declares anew the built-ins that have a length or a qualifier of the shader's own. */
void gll_glsl_redeclare_built_ins(glsl_writer *w, const glsl_reach *reach);

#endif
