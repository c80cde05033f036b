/* Drivers inline every call, and their time grows faster than the code. So once a module would hold
 * many copies of long recipes, calls of one recipe that do not depend on each other share a loop.
 * This works on the output, a block at a time:
 *
 *     sharing.c   chooses the blocks, and gathers their calls
 *     locals.c    first takes local variables out of the way
 *     loops.c     writes the function that makes several calls with one copy of the recipe
 */
#ifndef GLL_SPIRV_PATCH_SHARING_H
#define GLL_SPIRV_PATCH_SHARING_H

#include "spirv/patch/patcher.h"

/* The output as it was before sharing. It is no more valid than the input. */
typedef struct patch_listing {
    const uint32_t *code, *end;
    const uint32_t **definitions; /* by id */
    uint32_t bound;
} patch_listing;

/* Takes any number. Null unless an `op` defines it. */
static inline const uint32_t *patch_listed(const patch_listing *listing, uint32_t id, SpvOp op)
{
    const uint32_t *definition = id < listing->bound ? listing->definitions[id] : NULL;
    return definition && spirv_op(definition) == op ? definition : NULL;
}

/* ---- locals.c ---- */

typedef struct patch_locals patch_locals;
patch_locals *gll_patch_find_locals(patcher *p, const patch_listing *listing);

/* Emits a run of the listing's instructions that lies within one block. */
void gll_patch_bypass_locals(patch_locals *locals, const uint32_t *first, const uint32_t *end);

/* ---- loops.c ---- */

enum { PATCH_MOST_SHARED_CALLS = 8 };

/* Emits what gives the results of these calls of one recipe, whose result has the type of its first
 * parameter. `signature` is its OpTypeFunction, and `loops` holds the functions made so far. */
void gll_patch_call_together(patcher *p, util_map *loops, const uint32_t *signature,
                             const uint32_t *const *calls, uint32_t count);

#endif
