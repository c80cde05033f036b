/* What the steps share that give a stage's interface its order and its numbers. */
#ifndef GLL_SOURCE_GLSLANG_MEND_INTERFACE_H
#define GLL_SOURCE_GLSLANG_MEND_INTERFACE_H

#include "source/glslang/resolve/resolve.h"
#include "spirv/read/stream.h"

typedef struct mend_variable {
    const uint32_t *at;
    const resolve_global *global; /* null if no source declares it */
    uint64_t rank;
} mend_variable;

typedef UTIL_ARRAY(mend_variable) mend_variables;

typedef enum mend_order { MEND_AS_DECLARED, MEND_FOR_NUMBERING } mend_order;

/* The global variables in the order of their declarations, and then the built-ins. For numbering,
 * uniforms that are used come first, and among those the ones that state a binding. */
mend_variables gll_mend_list_variables(spirv_module *module, const util_map *globals,
                                       mend_order order);

typedef struct mend_range {
    uint64_t start;
    uint64_t end;
} mend_range;

/* The locations or bindings that are taken, by their starts. */
typedef UTIL_ARRAY(mend_range) mend_numbers;

void gll_mend_take(util_arena *arena, mend_numbers *taken, uint64_t start, uint64_t count);

/* Takes the first run that is free, and returns its start. */
uint32_t gll_mend_take_free(util_arena *arena, mend_numbers *taken, uint64_t count);

/* Of an OpTypeArray, where specialisation constants have their defaults. If it takes operations on
 * those, the source's type knows the result. That may be null, here and below. */
uint32_t gll_mend_array_length(const spirv_module *module, const uint32_t *array,
                               const resolve_type *declared);

static inline const resolve_type *mend_declared_type(const mend_variable *variable)
{
    return variable->global ? variable->global->type : NULL;
}

#endif
