/* A load, a store or an atomic that is being selected. */
#ifndef GLL_BACKEND_X86_SELECT_ACCESS_H
#define GLL_BACKEND_X86_SELECT_ACCESS_H

#include "backend/x86/select/lanes.h"
#include "backend/x86/select/regions.h"
#include "backend/x86/select/values.h"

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

static inline mir_value x86_plus_constant(x86_builder *b, mir_value vector, uint32_t constant)
{
    return constant ? X86_DO(b, X86_paddd, vector, gll_x86_splat(b, constant)) : vector;
}

/* Whether some lane of a store may be idle. */
static inline bool x86_is_masked(const x86_access *a)
{
    const dag_node *mask = &a->s->nodes[a->node->src[2]];
    return mask->op != DAG_const || !mask->bits;
}

/* Each lane's byte offset. */
static inline mir_value x86_lane_offsets(const x86_access *a)
{
    x86_selector *s = a->s;
    mir_value offsets = gll_x86_vector_of(s, a->node->src[0]);
    if (a->stride)
        offsets = X86_DO(s->b, X86_paddd, offsets, gll_x86_steps(s->b, a->stride));
    return x86_plus_constant(s->b, offsets, a->offset);
}

/* The vectors that a store writes. */
static inline void x86_stored_words(const x86_access *a, mir_value *words)
{
    dag_ref value = a->node->src[1];
    const dag_node *group = &a->s->nodes[value];
    for (unsigned i = 0; i < a->word_count; i++)
        words[i] = gll_x86_vector_of(a->s, group->op == DAG_group ? group->src[i] : value);
}

/* private.c: `results` has an entry for each word, which is null if it is unused. */
void gll_x86_load_private(const x86_access *a, x86_selected **results);
void gll_x86_store_private(const x86_access *a);

#endif
