/* Where each buffer and each other space lies, as values. */
#ifndef GLL_BACKEND_X86_SELECT_REGIONS_H
#define GLL_BACKEND_X86_SELECT_REGIONS_H

#include "backend/x86/select/build.h"

enum { X86_SHORT_LOOKUP_BYTES = 64 }; /* the table is followed by so many zeros */

typedef struct x86_region {
    mir_value base;
    mir_value size;        /* MIR_NO_VALUE if every access is in bounds */
    mir_value size_vector; /* if some access is scattered */
    uint32_t known_bytes;  /* its size, if that is known when compiling */
    bool is_used;
    bool is_scattered;
} x86_region;

/* Emits what finds the regions that a program uses. No vector constant may have been made yet. */
x86_region *gll_x86_open_regions(x86_builder *b, const dag_program *program, mir_value launch);

static inline x86_region *x86_region_of(x86_region *regions, dag_space space, uint32_t slot)
{
    bool is_buffer = space == DAG_READ_ONLY || space == DAG_BUFFER;
    return &regions[is_buffer ? DAG_SPACE_COUNT + slot : space];
}

/* Whether the lanes of an access with a scalar address lie in order, close enough to one another
 * for a single bounds check. */
static inline bool x86_is_regular(const dag_access *access)
{
    return access->lane_stride >= 0 && access->lane_stride <= X86_LONGEST_STRIDE &&
           access->lane_stride % UTIL_MIN(access->bytes, 4) == 0;
}

#endif
