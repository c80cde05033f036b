/* Writes a tree as GLSL. */
#ifndef GLL_SOURCE_WRITE_WRITE_H
#define GLL_SOURCE_WRITE_WRITE_H

#include "source/language.h"
#include "util/text.h"

/* Refuses by name and line what the language cannot express. `comment` follows the directives. The
 * shader is a working copy, which this may change. */
void gll_glsl_write(ir_shader *shader, const glsl_language *language, const char *comment,
                    util_text *out);

#endif
