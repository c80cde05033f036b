/* Operations as calls to recipes. */
#ifndef GLL_SPIRV_PATCH_RECIPES_H
#define GLL_SPIRV_PATCH_RECIPES_H

#include "spirv/patch/patcher.h"

/* An operation that must go becomes a call; for any other instruction the result is false. One that
 * writes through its last operand, as Frexp does, leaves that to the caller and sets `stored`. */
bool gll_patch_operation(patcher *p, const uint32_t *instruction, bool is_wide, uint32_t *stored);

/* Emits a step of the module's current instruction, and under its float modes: an operation on one
 * or two new values that stand for the wide `type`. `name` is for its recipe. */
uint32_t gll_patch_compute(patcher *p, const spirv_operation *operation, const char *name,
                           const ir_type *result, const ir_type *type, uint32_t x, uint32_t y);

/* The same for a core instruction whose result has its operands' type. */
static inline uint32_t patch_compute(patcher *p, SpvOp op, const ir_type *type, uint32_t x,
                                     uint32_t y)
{
    return gll_patch_compute(p, gll_spirv_core_operation(op),
                             spirv_describe(op)->name + strlen("Op"), type, type, x, y);
}

/* Lowers the recipes that were called, and appends them to the code. */
void gll_patch_write_recipes(patcher *p);

#endif
