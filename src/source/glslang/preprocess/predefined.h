/* The macros that the language defines: those of its version, its rules and its extensions. */
#ifndef GLL_SOURCE_GLSLANG_PREPROCESS_PREDEFINED_H
#define GLL_SOURCE_GLSLANG_PREPROCESS_PREDEFINED_H

#include "source/glslang/language.h"

/* The body of the macro that the language defines by this name, or null. */
const char *gll_front_predefined(const front_files *files, front_language *language,
                                 const scan_token *name);

/* Whether glslang has an extension only as part of the language. */
bool gll_front_is_absorbed(const scan_token *extension);

#endif
