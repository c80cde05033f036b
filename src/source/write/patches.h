/* The outputs of a tessellation control shader. */
#ifndef GLL_SOURCE_WRITE_PATCHES_H
#define GLL_SOURCE_WRITE_PATCHES_H

#include "source/write/writer.h"

/* Makes the bare gl_InvocationID the index of each vertex that is written, or fails. The built-ins
 * must have GLSL's types. */
void gll_glsl_index_own_vertex(glsl_writer *w);

#endif
