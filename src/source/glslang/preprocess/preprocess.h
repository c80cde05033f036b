/* GLSL's preprocessor. */
#ifndef GLL_SOURCE_GLSLANG_PREPROCESS_PREPROCESS_H
#define GLL_SOURCE_GLSLANG_PREPROCESS_PREPROCESS_H

#include "source/glslang/language.h"

/* Gives the text of a source with no directive left but #line, #extension and #pragma. It starts
 * with a #line, and each of those has a number and a file. Adds to the language's extensions. */
const char *gll_front_preprocess(front_files *files, front_language *language,
                                 const front_file *source, uint32_t path);

#endif
