/* The expressions of #if and #line. */
#ifndef GLL_SOURCE_GLSLANG_PREPROCESS_CONDITION_H
#define GLL_SOURCE_GLSLANG_PREPROCESS_CONDITION_H

#include "source/glslang/files.h"

/* Evaluates the one at `*at`, whose macros are expanded, and steps past it. */
int64_t gll_front_evaluate(const front_files *files, scan_version version, const scan_token **at);

#endif
