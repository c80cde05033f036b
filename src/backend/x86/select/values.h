/* The values that stand for the DAG's nodes. */
#ifndef GLL_BACKEND_X86_SELECT_VALUES_H
#define GLL_BACKEND_X86_SELECT_VALUES_H

#include "backend/x86/select/build.h"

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
    bool is_hoisted;  /* it is the same throughout the launch, and is computed once */
    bool feeds_float; /* some user is a float operation */
} x86_selected;

typedef struct x86_load {
    x86_address address;
    uint32_t epoch;
} x86_load;

typedef struct x86_selector {
    x86_builder *b;
    const dag_node *nodes;
    uint32_t count;
    x86_selected *selected; /* by node */
    UTIL_ARRAY(x86_load) loads;
    uint32_t memory_epoch; /* changes whenever a load could no longer be repeated */
} x86_selector;

/* A node that has been selected, or a constant, in the form that its user needs. */
mir_value gll_x86_scalar_of(x86_selector *s, dag_ref ref);
mir_value gll_x86_vector_of(x86_selector *s, dag_ref ref);
mir_value gll_x86_half_of(x86_selector *s, dag_ref ref, unsigned half);

/* Where a loaded word can be read again, or null. */
const x86_address *gll_x86_reloadable(const x86_selector *s, dag_ref ref);

#endif
