/* What the preprocessor has to ask: what the language defines, what a condition comes to, and where
 * a header lies. */
#ifndef GLL_SOURCE_GLSLANG_PREPROCESS_ANSWERS_H
#define GLL_SOURCE_GLSLANG_PREPROCESS_ANSWERS_H

#include "source/glslang/language.h"

/* predefined.c. The body of the macro that the language defines by this name, or null. */
const char *gll_front_predefined(const front_files *files, front_language *language,
                                 const scan_token *name);

/* Whether glslang has an extension only as part of the language. */
bool gll_front_is_absorbed(const scan_token *extension);

/* The extension of glslang's that offers all that this one does, if glslang lacks this one. */
const char *gll_front_stand_in(const scan_token *extension);

/* condition.c. Evaluates the expression at `*at`, whose macros are expanded, and steps past it. */
int64_t gll_front_evaluate(const front_files *files, scan_version version, const scan_token **at);

/* include.c. Finds a header for a source: beside the file `includer` unless that is null, and then
 * in the input's folders. One file always gives the same result. */
front_file *gll_front_find_header(front_files *files, const char *name, const char *includer,
                                  const char *source, const char **path);

#endif
