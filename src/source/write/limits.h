/* The driver's limits, such as gl_MaxDrawBuffers. */
#ifndef GLL_SOURCE_WRITE_LIMITS_H
#define GLL_SOURCE_WRITE_LIMITS_H

#include "source/write/writer.h"

/* An expression for it that can stand wherever a name can. Fails if the language has none. */
const char *gll_glsl_spell_limit(glsl_writer *w, const char *name, gll_location at);

#endif
