/* Pointers to wide types, and the loads and stores through them. */
#ifndef GLL_SPIRV_PATCH_MEMORY_H
#define GLL_SPIRV_PATCH_MEMORY_H

#include "spirv/patch/shapes.h"

void gll_patch_note_variable(patcher *p, const uint32_t *instruction, const patch_shape *shape);

/* Rewrites an access chain, a load or a store that involves a wide type; false for others. */
bool gll_patch_access(patcher *p, const uint32_t *instruction);

/* Stores a scalar or a vector through a pointer of the input. */
void gll_patch_store(patcher *p, uint32_t pointer, uint32_t value);

#endif
