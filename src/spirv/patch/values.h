/* Takes wide values apart into uvec2, and puts them together again. */
#ifndef GLL_SPIRV_PATCH_VALUES_H
#define GLL_SPIRV_PATCH_VALUES_H

#include "spirv/patch/shapes.h"

/* An index, as an int: some translators multiply it by an int to flatten an array of arrays. */
typedef struct patch_index {
    uint32_t id; /* 0 for none */
    uint32_t value;
    bool is_constant;
} patch_index;

patch_index gll_patch_index(patcher *p, uint32_t id);
patch_index gll_patch_constant_index(patcher *p, uint32_t value);

/* The original type of a value. Fails unless that is a scalar or a vector. */
const ir_type *gll_patch_vector_type(patcher *p, uint32_t id);

/* Of two uvec2, by a bool. */
uint32_t gll_patch_choose(patcher *p, uint32_t condition, uint32_t chosen, uint32_t otherwise);

/* These take the original's type, and work on the new values. */
uint32_t gll_patch_component(patcher *p, const ir_type *type, uint32_t vector, uint32_t index);
uint32_t gll_patch_dynamic_component(patcher *p, const ir_type *type, uint32_t vector,
                                     uint32_t index);
uint32_t gll_patch_join(patcher *p, const ir_type *type, const uint32_t *components);

/* Makes a value the result of an instruction of the input. */
void gll_patch_finish(patcher *p, const uint32_t *instruction, uint32_t value);

/* Copies an instruction with its result type replaced. */
uint32_t *gll_patch_retype(patcher *p, spirv_stream *to, const uint32_t *instruction);

/* Rewrites an instruction that moves wide values without looking at them; false for others. */
bool gll_patch_move_values(patcher *p, const uint32_t *instruction);

/* Emits an OpSwitch on a wide selector, with the merge instruction that precedes it. */
void gll_patch_switch(patcher *p, const uint32_t *merge, const uint32_t *instruction);

/* ---- memory.c: pointers to wide types, and the loads and stores through them ---- */

static inline bool patch_is_chain(SpvOp op)
{
    return op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpPtrAccessChain ||
           op == SpvOpInBoundsPtrAccessChain;
}

void gll_patch_note_variable(patcher *p, const uint32_t *instruction, const patch_shape *shape);

/* Rewrites an access chain, a load, a store or the conversion of an address that involves a wide
 * type; false for others. */
bool gll_patch_access(patcher *p, const uint32_t *instruction);

/* Stores a scalar or a vector through a pointer of the input. */
void gll_patch_store(patcher *p, uint32_t pointer, uint32_t value);

#endif
