/* Instruction selection's state, and the builder that its parts share.
 *
 * Nodes are selected in their order, each without regard to its users. A pattern that covers inner
 * nodes just leaves their instructions unused, and the allocator removes those.
 */
#ifndef GLL_BACKEND_X86_SELECTOR_H
#define GLL_BACKEND_X86_SELECTOR_H

#include "backend/x86/machine.h"

typedef struct x86_address {
    mir_value base; /* with MIR_NO_VALUE, `base_register` */
    mir_value index;
    int32_t displacement;
    uint8_t base_register;
    uint8_t scale;
} x86_address;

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

/* A space or a buffer, as values. */
typedef struct x86_region {
    mir_value base;
    mir_value size;        /* MIR_NO_VALUE if every access is in bounds */
    mir_value size_vector; /* if some access is scattered */
    bool is_used;
    bool is_scattered;
} x86_region;

typedef struct x86_known_constant {
    uint64_t bits[2];
    mir_value value;
} x86_known_constant;

typedef struct x86_known_result {
    uint32_t key[X86_MOST_OPERANDS + 1];
    mir_value value;
} x86_known_result;

/* An `if` or a loop that has begun. */
typedef struct x86_construct {
    dag_ref phis;    /* the first */
    mir_label meet;  /* the block after an `if`, or a loop's header */
    mir_label other; /* the else arm, or the block after a loop */
} x86_construct;

enum { X86_CACHE_BITS = 6, X86_SHORT_LOOKUP_BYTES = 64 };

typedef struct x86_selector {
    x86_machine *machine;
    mir_function *function;
    util_arena *arena;
    const dag_node *nodes;
    x86_selected *selected;
    unsigned lanes;
    bool has_avx;

    /* Changes whenever a load could no longer be repeated, or a result no longer dominates. */
    uint32_t memory_epoch;
    uint32_t control_epoch;
    UTIL_ARRAY(x86_load) loads;
    UTIL_ARRAY(x86_construct) constructs;
    UTIL_ARRAY(mir_value) passed; /* the parameters or arguments being gathered */

    x86_region *regions; /* see x86_region_of */
    mir_value launch;
    mir_value group_id[3];
    mir_value first_index;
    unsigned dimensions; /* how many of the group's coordinates matter */

    /* Two small caches. A miss only costs a duplicate. */
    x86_known_constant constants[1 << X86_CACHE_BITS];
    x86_known_result results[1 << X86_CACHE_BITS];
} x86_selector;

static inline x86_address x86_offset(mir_value base, size_t displacement)
{
    return (x86_address){.base = base, .displacement = (int32_t)displacement};
}

static inline x86_address x86_fixed(x86_register base, size_t displacement)
{
    return (x86_address){.base_register = base, .displacement = (int32_t)displacement};
}

static inline x86_address x86_plus(x86_address address, size_t displacement)
{
    address.displacement += (int32_t)displacement;
    return address;
}

static inline x86_region *x86_region_of(const x86_selector *s, dag_space space, uint32_t slot)
{
    return &s->regions[space <= DAG_BUFFER ? DAG_SPACE_COUNT + slot : space];
}

/* Whether the lanes of an access with a scalar address lie in order, close enough to one another
 * for a single bounds check. */
static inline bool x86_is_regular(const dag_access *access)
{
    return access->lane_stride >= 0 && access->lane_stride <= X86_LONGEST_STRIDE &&
           access->lane_stride % UTIL_MIN(access->bytes, 4) == 0;
}

static inline unsigned x86_all_lanes(const x86_selector *s)
{
    return (1u << s->lanes) - 1;
}

/* build.c: emits an instruction and gives its result, if it has one. `arguments` are its sources
 * and immediates in Intel's order, less the one that `address`, if not null, stands for. */
mir_value gll_x86_build(x86_selector *s, unsigned opcode, const x86_address *address,
                        const uint32_t *arguments);
#define X86_DO(s, opcode, ...) gll_x86_build(s, opcode, NULL, (const uint32_t[3]){__VA_ARGS__})
#define X86_DO_AT(s, opcode, address, ...)                                                         \
    gll_x86_build(s, opcode, (const x86_address[]){address}, (const uint32_t[3]){__VA_ARGS__})
#define X86_READ(s, opcode, address) X86_DO_AT(s, opcode, address, MIR_NO_VALUE)

/* The same, but reuses the result of an equal instruction if it is at hand. */
mir_value gll_x86_build_once(x86_selector *s, unsigned opcode, const uint32_t arguments[3]);

mir_value gll_x86_word(x86_selector *s, uint32_t bits);
mir_value gll_x86_splat(x86_selector *s, uint32_t bits);
/* A vector with these bits in each 128. */
mir_value gll_x86_repeat(x86_selector *s, uint64_t low, uint64_t high);
/* A vector with `step` times its number in each lane. */
mir_value gll_x86_steps(x86_selector *s, uint32_t step);
mir_value gll_x86_broadcast(x86_selector *s, mir_value scalar);

/* A node that has been selected, or a constant, in the form that its user needs. */
mir_value gll_x86_scalar_of(x86_selector *s, dag_ref ref);
mir_value gll_x86_vector_of(x86_selector *s, dag_ref ref);
mir_value gll_x86_half_of(x86_selector *s, dag_ref ref, unsigned half);

/* Where a loaded word can be read again, or null. */
const x86_address *gll_x86_reloadable(const x86_selector *s, dag_ref ref);

/* Ends the block with a branch on the flags, and starts one of the successors. */
void gll_x86_branch(x86_selector *s, x86_condition condition, mir_label taken, mir_label not_taken,
                    mir_label next);
mir_label gll_x86_new_cold_block(x86_selector *s);
void gll_x86_leave(x86_selector *s, gll_status status);
void gll_x86_leave_if(x86_selector *s, x86_condition condition, gll_status status);
void gll_x86_yield(x86_selector *s);

/* patterns.c: selects a PURE node. */
void gll_x86_select_pure(x86_selector *s, dag_ref ref);

/* Where the lanes of an access are, once they are known to be in bounds: `stride` bytes apart, or
 * with a stride of 0 at the offsets that are staged in the x86_common. */
typedef struct x86_spread {
    x86_address first;
    uint32_t stride;
    unsigned bytes; /* in each lane */
} x86_spread;

/* lanes.c: moves words between memory and vectors, with a transpose if a lane has several. */
uint32_t gll_x86_load_span(const x86_selector *s, uint32_t stride, unsigned bytes);
void gll_x86_load_lanes(x86_selector *s, const x86_spread *from, bool as_float, mir_value *words);
void gll_x86_store_lanes(x86_selector *s, const x86_spread *to, const mir_value *words);

static inline x86_address x86_staged_offsets(void)
{
    return x86_fixed(X86_RBX, offsetof(x86_common, offsets));
}

static inline x86_address x86_staged_words(unsigned index)
{
    return x86_fixed(X86_RBX,
                     offsetof(x86_common, words) + index * sizeof(uint32_t[X86_MOST_LANES]));
}

/* memory.c: selects a load, a store or an atomic. */
void gll_x86_select_access(x86_selector *s, dag_ref ref);

/* select.c: selects either the hoisted nodes or the others. */
void gll_x86_select_nodes(x86_selector *s, bool hoisted);

#endif
