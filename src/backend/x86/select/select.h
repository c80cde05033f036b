/* The values that stand for the DAG's nodes and spaces, and the selectors that make them. */
#ifndef GLL_BACKEND_X86_SELECT_SELECT_H
#define GLL_BACKEND_X86_SELECT_SELECT_H

#include "backend/x86/select/build.h"

/* How often a node is computed: as seldom as its operands allow. */
typedef enum x86_rate { X86_PER_LAUNCH, X86_PER_GROUP, X86_PER_RUN } x86_rate;

/* What stands for a node.
 *
 * A double takes two vectors. Each 128 bits of half 0 hold the first two lanes of those 128 bits of
 * a word, and half 1 the other two, so that going between the widths never crosses 128 bits. A bool
 * that comes from comparing doubles has such halves too. */
typedef struct x86_selected {
    mir_value scalar;
    mir_value vector;
    mir_value halves[2];
    union {
        uint32_t load;  /* one plus its index in `loads`, if a user may read it from memory */
        dag_ref end_if; /* of an `if` */
    };
    uint8_t rate;     /* an x86_rate */
    bool is_per_quad; /* the lanes of a quad agree on it */
    bool feeds_float; /* some user is a float operation */
    bool is_joined;   /* an access that was selected along with an earlier one */
} x86_selected;

typedef struct x86_load {
    x86_address address;
    uint32_t epoch;
} x86_load;

typedef struct x86_selector {
    x86_builder *b;
    const dag_node *nodes;
    uint32_t count;
    x86_selected *selected;        /* by node */
    dag_ref ends[X86_PER_RUN + 1]; /* by rate: one past its last node */
    UTIL_ARRAY(x86_load) loads;
    uint32_t memory_epoch; /* changes whenever a load could no longer be repeated */
} x86_selector;

/* values.c: a node that has been selected, or a constant, in the form that its user needs. */
mir_value gll_x86_scalar_of(x86_selector *s, dag_ref ref);
mir_value gll_x86_vector_of(x86_selector *s, dag_ref ref);
mir_value gll_x86_half_of(x86_selector *s, dag_ref ref, unsigned half);

/* values.c: a vector whose signs are a bool's; and the mask of a lanes_below. */
mir_value gll_x86_signs_of(x86_selector *s, dag_ref ref);
mir_value gll_x86_lanes_below(x86_selector *s, const dag_node *node);

/* Where a loaded word can be read again, or null. */
const x86_address *gll_x86_reloadable(const x86_selector *s, dag_ref ref);

/* For scattered loads of one size that are kept inside a buffer, rather than checked. */
typedef struct x86_confine {
    mir_value base; /* the buffer's; the bounce buffer if not even one such load fits */
    mir_value last; /* a vector of the highest offset */
    bool is_used;
} x86_confine;

/* Where a buffer or another space lies. */
typedef struct x86_region {
    mir_value base;
    mir_value size;        /* MIR_NO_VALUE if every access is in bounds */
    mir_value size_vector; /* if some access is scattered */
    mir_value pitch;       /* in bytes, if some access is to a block */
    const gll_slot *slot;  /* of a buffer; else null */
    uint32_t known_bytes;  /* its size, if that is known when compiling */
    uint32_t in_frame;     /* where private memory or the memo starts */
    bool is_used;
    bool is_scattered;
    bool has_blocks;
    bool is_sampled;         /* see ir_texture_is_sampled */
    x86_confine confines[5]; /* for 1, 2, 4, 8 and 16 bytes */
} x86_region;

static inline x86_region *x86_region_of(x86_region *regions, dag_space space, uint32_t slot)
{
    bool is_buffer = space == DAG_READ_ONLY || space == DAG_BUFFER;
    return &regions[is_buffer ? DAG_SPACE_COUNT + slot : space];
}

/* regions.c: emits what finds those that a program uses. It comes before any vector constant. */
x86_region *gll_x86_open_regions(x86_builder *b, const dag_program *program, mir_value launch);

/* regions.c: null for an access that needs a check. */
x86_confine *gll_x86_confine_of(x86_region *region, const dag_node *nodes, const dag_node *access);

/* What the loops around a program give to it. */
typedef struct x86_given {
    mir_value launch;
    mir_value group_id[3];
    mir_value first_index;
    x86_region *regions;
    bool suspends; /* at each barrier */
} x86_given;

/* select.c: selects the nodes of one rate. */
void gll_x86_select_nodes(x86_selector *s, const x86_given *given, x86_rate rate);

/* apply.c: selects a PURE node by the pattern tables. */
void gll_x86_select_pure(x86_selector *s, dag_ref ref);

/* conditions.c: sets the flags from a scalar bool, and gives the condition that stands for it. */
x86_condition gll_x86_set_flags(x86_selector *s, dag_ref ref);
/* Selects a scalar operation that goes through the flags; MIR_NO_VALUE for any other. */
mir_value gll_x86_select_conditional(x86_selector *s, dag_ref ref);

/* shuffles.c: selects a shuffle or a swizzle. */
mir_value gll_x86_select_shuffle(x86_selector *s, const dag_node *node);

/* memory.c: selects a load, a store or an atomic. */
void gll_x86_select_access(x86_selector *s, x86_region *regions, dag_ref ref);

#endif
