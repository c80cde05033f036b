/* Follows the names, types and constants of a source. glslang knows all these too, but its public
 * interface shows no syntax tree, and has no setting for what must differ here. */
#ifndef GLL_SOURCE_GLSLANG_RESOLVE_RESOLVE_H
#define GLL_SOURCE_GLSLANG_RESOLVE_RESOLVE_H

#include "source/glslang/files.h"
#include "source/glslang/resolve/types.h"

/* A variable or a block at the top level. */
typedef struct resolve_global {
    const char *name;
    const scan_token *token; /* for gll_front_go_to */
    const resolve_type *type;
    uint32_t order; /* among all of a stage's, from 0 */
    bool has_binding;
    uint32_t binding; /* 0 if only glslang can tell */
} resolve_global;

typedef struct resolve_rules {
    bool has_older_overloading; /* an int argument converts only to floating point */
    bool has_half_arithmetic;
    bool has_precisions;
} resolve_rules;

/* Gives modernised source in which constants round as they would at run time, and calls choose
 * their overloads by `rules`. Fails if glslang would take too long to write its SPIR-V. What is
 * malformed is left to glslang.
 *
 * Adds to `globals` each variable by its name, and each block as "uniform Name" and the like. */
const char *gll_front_resolve(front_files *files, const char *text, resolve_rules rules,
                              util_map *globals);

#endif
