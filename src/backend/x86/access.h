/* A load, a store or an atomic that is being selected. */
#ifndef GLL_BACKEND_X86_ACCESS_H
#define GLL_BACKEND_X86_ACCESS_H

#include "backend/x86/selector.h"

enum { X86_MOST_WORDS = X86_WIDEST_ACCESS / 4 };

typedef struct x86_access {
    x86_selector *s;
    const dag_node *node;
    const dag_node *address;
    const x86_region *region;
    unsigned bytes;
    unsigned word_count;
    uint32_t offset;
    uint32_t stride;
    bool is_regular; /* lane 0 is at `start` + `displacement`; otherwise the lanes are scattered */
    mir_value start; /* a scalar */
    uint32_t displacement;
    mir_value offsets; /* a vector, once they are staged */
} x86_access;

static inline mir_value x86_plus_constant(x86_selector *s, mir_value vector, uint32_t constant)
{
    return constant ? X86_DO(s, X86_paddd, vector, gll_x86_splat(s, constant)) : vector;
}

/* Whether some lane of a store may be idle. */
static inline bool x86_is_masked(const x86_access *a)
{
    const dag_node *mask = &a->s->nodes[a->node->src[2]];
    return mask->op != DAG_const || !mask->bits;
}

/* memory.c: each lane's byte offset, and the vectors that a store writes. */
mir_value gll_x86_lane_offsets(const x86_access *a);
void gll_x86_stored_words(const x86_access *a, mir_value *words);

/* private.c: `results` has an entry for each word, which is null if it is unused. */
void gll_x86_load_private(const x86_access *a, x86_selected **results);
void gll_x86_store_private(const x86_access *a);

#endif
