/* Which decorations still hold after patching, and their copies on what stands in. */
#ifndef GLL_SPIRV_PATCH_DECORATIONS_H
#define GLL_SPIRV_PATCH_DECORATIONS_H

#include "spirv/patch/patcher.h"

enum { PATCH_QUAD_SIZE = 16 }; /* of a uvec4 */

/* `member` may be SPIRV_WHOLE. The second is for the latter of WIDE_SIBLINGS. */
void gll_patch_copy_decoration(patcher *p, const spirv_decoration *decoration, uint32_t id,
                               uint32_t member);
void gll_patch_decorate_sibling(patcher *p, const spirv_decoration *decoration, uint32_t id,
                                uint32_t member);

/* Whether a decoration of an id of the input still holds. */
bool gll_patch_keeps_decoration(const patcher *p, uint32_t id, uint32_t kind);

#endif
