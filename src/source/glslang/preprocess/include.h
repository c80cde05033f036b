/* The files that #include names. */
#ifndef GLL_SOURCE_GLSLANG_PREPROCESS_INCLUDE_H
#define GLL_SOURCE_GLSLANG_PREPROCESS_INCLUDE_H

#include "source/glslang/files.h"

/* Finds a header for a source: beside the file `includer` unless that is null, and then in the
 * input's folders. One file always gives the same result. */
front_file *gll_front_find_header(front_files *files, const char *name, const char *includer,
                                  const char *source, const char **path);

#endif
