/* Moves words between memory and vectors, with a transpose if a lane has several. */
#ifndef GLL_BACKEND_X86_SELECT_LANES_H
#define GLL_BACKEND_X86_SELECT_LANES_H

#include "backend/x86/select/build.h"

/* Where the lanes of an access are, once they are known to be in bounds: `stride` bytes apart, or
 * with a stride of 0 at the offsets that are staged in the x86_common. */
typedef struct x86_spread {
    x86_address first;
    uint32_t stride;
    unsigned bytes; /* in each lane */
} x86_spread;

/* How many bytes a load reads, from the start of its first lane. */
uint32_t gll_x86_load_span(const x86_builder *b, uint32_t stride, unsigned bytes);

void gll_x86_load_lanes(x86_builder *b, const x86_spread *from, bool as_float, mir_value *words);
void gll_x86_store_lanes(x86_builder *b, const x86_spread *to, const mir_value *words);

static inline x86_address x86_staged_offsets(void)
{
    return x86_fixed(X86_RBX, offsetof(x86_common, offsets));
}

static inline x86_address x86_staged_words(unsigned index)
{
    return x86_fixed(X86_RBX,
                     offsetof(x86_common, words) + index * sizeof(uint32_t[X86_MOST_LANES]));
}

#endif
