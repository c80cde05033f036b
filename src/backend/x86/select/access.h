/* A load, a store or an atomic that is being selected. */
#ifndef GLL_BACKEND_X86_SELECT_ACCESS_H
#define GLL_BACKEND_X86_SELECT_ACCESS_H

#include "backend/x86/select/select.h"

enum { X86_MOST_WORDS = X86_WIDEST_ACCESS / 4 };
enum { X86_SHORT_LOOKUP_BYTES = 64 }; /* the table is followed by so many zeros */

/* A vector whose words go to general registers, two at a time and as they are needed. Start with
 * `{.vector = v}`, and use it within one block. */
typedef struct x86_split {
    mir_value vector;
    mir_value upper_half;
    mir_value pairs[X86_MOST_LANES / 2];
} x86_split;

/* Where the lanes of an access are, once they are known to be in bounds: `stride` bytes apart, or
 * with a stride of 0 at their `offsets`. */
typedef struct x86_spread {
    x86_address first;
    uint32_t stride;
    x86_split offsets;
    unsigned bytes;      /* in each lane */
    bool may_be_blended; /* they are a texture's */
    bool is_per_quad;    /* the lanes of a quad have one offset */
    bool is_block;       /* the lanes are the pixels of a block, with no gaps in its rows */
} x86_spread;

/* lanes.c. The span is how many bytes a load reads, from the start of its first lane. */
uint32_t gll_x86_load_span(const x86_builder *b, uint32_t stride, unsigned bytes);
void gll_x86_load_lanes(x86_builder *b, x86_spread *from, bool as_float, mir_value *words);
void gll_x86_store_lanes(x86_builder *b, x86_spread *to, const mir_value *words);

/* blocks.c: a block of pixels, a word each, whose lower row starts at `corner`. A store's mask may
 * be MIR_NO_VALUE, and must be without avx2. */
typedef struct x86_block {
    mir_value corner;
    mir_value pitch;
} x86_block;

mir_value gll_x86_block_offsets(x86_builder *b, mir_value pitch);
mir_value gll_x86_load_block(x86_builder *b, x86_block from);
void gll_x86_store_block(x86_builder *b, x86_block to, mir_value mask, mir_value word);

static inline x86_address x86_staged_offsets(void)
{
    return x86_fixed(X86_RBX, offsetof(x86_common, offsets));
}

static inline x86_address x86_staged_words(unsigned index)
{
    return x86_fixed(X86_RBX, x86_staged_row(index));
}

/* Whether the lanes of an access with a scalar address lie in order, close enough to one another
 * for a single bounds check. */
static inline bool x86_is_regular(const dag_access *access)
{
    return access->lane_stride >= 0 && access->lane_stride <= X86_LONGEST_STRIDE &&
           access->lane_stride % UTIL_MIN(access->bytes, 4) == 0;
}

typedef struct x86_access {
    x86_selector *s;
    const dag_node *node;
    const dag_node *address;
    const x86_region *region;
    const x86_confine *confine; /* or null */
    unsigned bytes;
    unsigned word_count;
    uint32_t offset;
    uint32_t stride;
    bool is_regular; /* lane 0 is at `start` + `displacement`; otherwise the lanes are scattered */
    mir_value start; /* a scalar */
    uint32_t displacement;
    mir_value offsets; /* a vector, if the lanes are scattered */
    /* `node`, and those after it whose lanes go on where its own end. They share its check. */
    const dag_node *joined[X86_LONGEST_RUN];
    unsigned vectors;
} x86_access;

/* neighbours.c: adds to `joined`, and marks those nodes as selected. */
void gll_x86_join_neighbours(x86_access *a);

/* How far the lanes of a joined vector lie beyond the first's. */
static inline uint32_t x86_distance_of(const x86_access *a, unsigned vector)
{
    return vector * a->stride * a->s->b->lanes;
}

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
    if (a->node->access.is_block)
        offsets = X86_DO(s->b, X86_paddd, offsets, gll_x86_block_offsets(s->b, a->region->pitch));
    else if (a->stride)
        offsets = X86_DO(s->b, X86_paddd, offsets, gll_x86_steps(s->b, a->stride));
    return x86_plus_constant(s->b, offsets, a->offset);
}

/* The words that one of the joined stores writes. */
static inline void x86_stored_words(const x86_access *a, unsigned vector, mir_value *words)
{
    dag_ref value = a->joined[vector]->src[1];
    const dag_node *group = &a->s->nodes[value];
    for (unsigned i = 0; i < a->word_count; i++)
        words[i] = gll_x86_vector_of(a->s, group->op == DAG_group ? group->src[i] : value);
}

/* private.c: `results` has an entry for each word, which is null if it is unused. */
void gll_x86_load_private(const x86_access *a, x86_selected **results);
void gll_x86_store_private(const x86_access *a);

#endif
