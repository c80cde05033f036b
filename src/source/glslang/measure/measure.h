/* glslang puts no limit on its time, its memory or its recursion. These refuse preprocessed source
 * that would take too much of any. */
#ifndef GLL_SOURCE_GLSLANG_MEASURE_MEASURE_H
#define GLL_SOURCE_GLSLANG_MEASURE_MEASURE_H

#include "source/glslang/files.h"

void gll_front_check_nesting(front_files *files, const scan_token *tokens);
void gll_front_check_counts(front_files *files, const scan_token *tokens);

/* Also adds each bool member of a struct to `bool_members`, as "struct.member". */
void gll_front_check_aggregates(front_files *files, const scan_token *tokens,
                                util_map *bool_members);

#endif
