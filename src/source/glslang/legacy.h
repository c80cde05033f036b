/* Old GLSL in the words that glslang takes. */
#ifndef GLL_SOURCE_GLSLANG_LEGACY_H
#define GLL_SOURCE_GLSLANG_LEGACY_H

#include "glsl-lower/shader.h"
#include "source/scan.h"

/* Lets glslang take a member named `length`, and changes nothing else. */
const char *gll_front_rename_length(util_arena *arena, const char *text);

/* Gives preprocessed source in the newest version's words, below the declarations that it needs. */
const char *gll_front_modernize(util_arena *arena, gll_stage stage, scan_version version,
                                const char *text, const scan_token *tokens);

#endif
