/* Works out the defaults of specialisation constants, as plain constants in a copy of the input. */
#ifndef GLL_SPIRV_PATCH_FOLDING_H
#define GLL_SPIRV_PATCH_FOLDING_H

#include "spirv/patch/patcher.h"

typedef struct patch_folder {
    patcher *p;
    spirv_stream *copy;
    UTIL_ARRAY(const uint32_t *) plain; /* by the copy's ids: the constant that has its value */
} patch_folder;

/* Takes a constant of the input, after its operands. Gives one with its default, which it adds to
 * the copy, under a new id, unless that is there. */
const uint32_t *gll_patch_fold(patch_folder *f, const uint32_t *constant);

#endif
