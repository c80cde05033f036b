/* The order in which a call evaluates its `out` arguments. */
#ifndef GLL_SOURCE_GLSLANG_ARGUMENTS_H
#define GLL_SOURCE_GLSLANG_ARGUMENTS_H

#include "spirv/read/module.h"

/* Whether glslang has made a temporary, as it does for an `out` argument of another type. */
bool gll_front_converts_arguments(const spirv_module *module);

/* Takes the preprocessed sources of a stage that has compiled. Gives those in which no conversion
 * can delay an index, or null if that needs no change. */
const char **gll_front_order_arguments(util_arena *arena, const char *const *code, size_t count);

#endif
