/* Functions that the patcher writes by hand. A loop goes in one, so that the blocks of the input
 * stay as they are. */
#ifndef GLL_SPIRV_PATCH_HELPERS_H
#define GLL_SPIRV_PATCH_HELPERS_H

#include "spirv/patch/patcher.h"

/* Between these two, code goes to the new function. `types` has its result's and then those of its
 * `count` parameters, whose ids are put in `parameters`. Returns the function's id. */
uint32_t gll_patch_open_function(patcher *p, const char *name, uint32_t count,
                                 const uint32_t *types, uint32_t *parameters);
void gll_patch_close_function(patcher *p, uint32_t result);

/* Returns its label. */
uint32_t gll_patch_start_block(patcher *p);

/* do { ... } while (++counter < rounds) */
typedef struct patch_counted_loop {
    uint32_t entry, tail; /* the labels that a phi names */
    uint32_t header, merge;
    uint32_t counter, next; /* uints: from 0, and one more */
} patch_counted_loop;

/* The caller's phis follow the first of these, and the body the second. */
patch_counted_loop gll_patch_open_loop(patcher *p, uint32_t entry);
void gll_patch_enter_loop(patcher *p, const patch_counted_loop *loop);
void gll_patch_close_loop(patcher *p, const patch_counted_loop *loop, uint32_t rounds);

#endif
