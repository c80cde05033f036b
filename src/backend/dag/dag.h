/* The scheduled DAG: what a target selects instructions from.
 *
 * A program is an array of SSA nodes, one component each, in the order in which they run, for one
 * vector of lanes, each lane an invocation. Operands come before their users, except along a loop's
 * back edge. Nothing in it is dead. Every lane computes every value: only stores and atomics are
 * masked.
 *
 * On a target that interleaves, the nodes are those of a run of `vectors` such vectors: see
 * interleave/interleave.h. Each node is still one vector, and first_index is that of the first.
 *
 * Constants and undefined values come first, and are meant to be made where they are used.
 *
 * Control is structured, and each branch's condition is DAG_SCALAR:
 *
 *     if c; ...; else; ...; end_if; phi(then's, else's) ...
 *     loop; phi(entry's, back edge's) ...; HEAD; break_if c; BODY; end_loop
 *
 * The `else` is always there, though its arm may be empty. A loop has exactly one break_if, at its
 * own level, so its phis and HEAD's values dominate what follows it, and are used there directly.
 */
#ifndef GLL_BACKEND_DAG_DAG_H
#define GLL_BACKEND_DAG_DAG_H

#include "ir/interface.h"
#include "util/text.h"

typedef enum dag_op {
#define DAG_OP(name, ...) DAG_##name,
#include "backend/dag/graph/ops.def"
#undef DAG_OP
    DAG_OP_COUNT
} dag_op;

typedef enum dag_type { DAG_VOID, DAG_BOOL, DAG_WORD, DAG_DOUBLE, DAG_ANY } dag_type;

enum {
    DAG_OP_PURE = 1 << 0,     /* its value follows from its operands' */
    DAG_OP_COMMUTES = 1 << 1, /* in its first two operands; a constant stands second */
    DAG_OP_OPTIONAL = 1 << 2, /* a target gets it only if it says that it has it */
    DAG_OP_EFFECT = 1 << 3,   /* it stays, in its order, though nothing uses it */
    DAG_OP_INTERNAL = 1 << 4, /* it never reaches a target */
    DAG_OP_CHOOSES = 1 << 5,  /* its first operand is a bool */
    DAG_OP_SCALES = 1 << 6,   /* its second operand is a word */
    DAG_OP_ROUNDS = 1 << 7,   /* it may be DAG_FAST_MATH */
    DAG_OP_SHIFTS = 1 << 8,
    DAG_OP_SLOW = 1 << 9,
    DAG_OP_JOINS = 1 << 10,    /* its operands come by different paths */
    DAG_OP_ACCESSES = 1 << 11, /* memory, as its `access` says */
    DAG_OP_VECTOR = 1 << 12,   /* only the vectoriser makes it */
    DAG_OP_CROSSES = 1 << 13,  /* its value follows from its operands' in other lanes */
};

typedef struct dag_op_info {
    const char *name;
    uint8_t operand_count;
    uint8_t result_type;
    uint8_t operand_type;
    uint16_t flags;
} dag_op_info;

extern const dag_op_info gll_dag_ops[DAG_OP_COUNT];

/* An index into the nodes. Node 0 is a placeholder, so 0 means none. */
typedef uint32_t dag_ref;

typedef enum dag_space {
    /* The target checks each word's bounds: outside, a read gives zero and a write is dropped. */
    DAG_READ_ONLY, /* the buffer of `slot`, as it was at launch: see memory.c */
    DAG_BUFFER,    /* the buffer of `slot`, which any other may overlap */
    DAG_SHARED,    /* the interface's shared_bytes */
    /* Whole aligned words, and in bounds in every lane. */
    DAG_PRIVATE, /* each lane's own private_bytes, which need no clearing */
    DAG_TABLE,   /* the program's constant table */
    /* Uniform words at scalar addresses, which last through the launch. The program's first
     * memo_counters start as zero. */
    DAG_MEMO,
    DAG_SPACE_COUNT
} dag_space;

typedef enum dag_atomic_kind {
    DAG_ATOMIC_ADD,
    DAG_ATOMIC_AND,
    DAG_ATOMIC_OR,
    DAG_ATOMIC_XOR,
    DAG_ATOMIC_IMIN,
    DAG_ATOMIC_IMAX,
    DAG_ATOMIC_UMIN,
    DAG_ATOMIC_UMAX,
    DAG_ATOMIC_EXCHANGE,
    DAG_ATOMIC_COMPARE_SWAP,
} dag_atomic_kind;

/* Whose accesses a fence orders this invocation's with. */
typedef enum dag_scope { DAG_SCOPE_GROUP, DAG_SCOPE_DEVICE } dag_scope;

/* A lane's byte address is src[0] + offset + lane_stride * lane, modulo 2^32.
 *
 * lane_stride is 0 unless the target asks for `strided` addresses and src[0] is DAG_SCALAR. It lies
 * within +-2^16. A DAG_SCALAR address is never broadcast. Lanes whose values go unused may load
 * from anywhere. Where several lanes store to one address, the highest should win. */
typedef struct dag_access {
    uint32_t offset;
    int32_t lane_stride;
    uint16_t slot;
    uint8_t is_coherent; /* of a load: it is made once, and passes by caches that may be stale */
    /* The lanes are the pixels of a block (ir_tiling), a word each. They lie `lane_stride` apart
     * along x, and the surface's pitch apart along y. Only if the target asks for `strided`. */
    uint8_t is_block;
    uint8_t space;
    uint8_t bytes;  /* 1 or 2 (loads extend with zeros), 4; or 8, 12 or 16 if wide or a group */
    uint8_t atomic; /* a dag_atomic_kind */
    uint8_t parts;  /* of a load_wide: a bit for each word that is used. Its parts follow it */
} dag_access;

/* The lanes of a saturating operation. */
typedef enum dag_saturation {
    DAG_SATURATE_32 = 1,
    DAG_SATURATE_16 = 2,   /* the low halves; nothing reads the result's upper half */
    DAG_SATURATE_PAIR = 4, /* both halves */
} dag_saturation;

enum {
    DAG_UNIFORM = 1 << 0, /* the same in every lane */
    /* Uniform, and computed by the scalar unit. Its operands are DAG_SCALAR too, except those of
     * `any` and `first_lane`. Constants and undefined values are, and serve either unit. */
    DAG_SCALAR = 1 << 1,
    DAG_FAST_MATH = 1 << 2, /* a float operation that may be approximate */
    DAG_SELDOM = 1 << 3,    /* an `if` whose first arm seldom runs */
};

enum { DAG_MAX_OPERANDS = 4, DAG_LARGEST_LANE_STRIDE = 1 << 16 };

typedef struct dag_node {
    uint8_t op;
    uint8_t type;
    uint8_t flags;
    uint8_t count; /* of src */
    uint32_t uses;
    dag_ref src[DAG_MAX_OPERANDS];
    uint32_t possible; /* of a word: the bits that may be set */
    uint32_t maximum;  /* of a word, as unsigned */
    union {
        uint64_t bits; /* a constant's; a bool's are 0 or 1 */
        uint32_t component;
        uint32_t scope; /* a fence's dag_scope */
        bool asks_run;  /* an `any` covers all vectors of a run, though its operand be uniform */
        dag_access access;
        /* Links an imul and a high multiply, or an iadd and a carry, of the same operands, when
         * they stand next to each other. Otherwise 0. */
        dag_ref partner;
        struct {
            dag_ref next;
            uint32_t trips;
        } marker; /* see graph.h */
    };
} dag_node;

/* Counts through all of a node's `src`. In a program, those beyond `count` are the placeholder.
 * This is faster than stopping at `count`, which the processor cannot predict. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define dag_for_each_source(i)                                                                     \
    _Pragma("GCC unroll 4") for (unsigned i = 0; i < DAG_MAX_OPERANDS; i++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct dag_target {
    uint32_t lanes;
    uint32_t registers;        /* vector registers, to guide unrolling and hoisting */
    bool has[DAG_OP_COUNT];    /* the OPTIONAL operations that it selects, and any shuffle */
    bool scalar[DAG_OP_COUNT]; /* the PURE ones that its scalar unit has, never on doubles */
    uint8_t scalar_spaces;     /* a bit for each space that the scalar unit loads words from */
    uint8_t saturates[2];      /* the dag_saturations that it has, unsigned and then signed */
    uint8_t skip_cost;         /* an arm of this many operations is worth a branch around it */

    uint8_t longest_run; /* the most vectors of lanes that it interleaves: 2 or 4; else 0 or 1 */
    bool forces_run;     /* it wants as many as fit the group, fastest or not */

    /* The launch gives local_id, keeps absent lanes out of `any` and of memory, and counts the loop
     * budget. Otherwise the program does all that itself, from lane, first_index and so on.
     * Where the interface uses subgroups, absent lanes compute too, and `present` masks them. */
    bool hardware_launch;
    uint32_t most_invocations; /* along one axis, if the launch has such a limit; else 0 */

    bool skips_either_nan; /* its fmin, fmax, dmin and dmax, and not only the first operand */
    bool strided;          /* it wants dag_access's lane_stride */
    bool tables;           /* it has DAG_TABLE */
    bool memoises;         /* it has DAG_MEMO */
    /* A scalar word reaches the vector unit, phis included, only through `broadcast`. A scalar
     * bool always does. Constants never do. */
    bool broadcasts_words;
} dag_target;

/* Targets see only the program. The graphs, which graph/graph.h describes, come before it. */
typedef enum dag_form { DAG_PROGRAM, DAG_INVOCATION_GRAPH, DAG_VECTOR_GRAPH } dag_form;

typedef struct dag_program {
    dag_form form;
    util_arena *arena; /* of the nodes: a target adds its tables by node, and may destroy it */
    const dag_node *nodes;
    uint32_t count; /* the placeholder included */
    const ir_interface *interface;
    uint32_t vectors;       /* in a run */
    uint32_t private_bytes; /* for a lane of each of them */
    uint32_t memo_bytes;
    uint32_t memo_counters;
    const uint32_t *table;
    uint32_t table_words;
    bool relaxed; /* subnormals may be flushed */
} dag_program;

/* Translates, optimises and schedules a shader, in `arena`, and stops once it has the form
 * `wanted`. Takes GLL_RELAXED and GLL_SELF_CHECK in `flags`. Destroys the shader's arena. */
dag_program gll_dag_compile(ir_shader *shader, const ir_interface *interface,
                            const dag_target *target, uint32_t flags, dag_form wanted,
                            util_arena *arena);

void gll_dag_print(util_text *out, const dag_program *program);

/* The value of a PURE operation. */
uint64_t gll_dag_evaluate(dag_op op, const uint64_t operands[3]);

static inline uint32_t dag_vectors_in_group(const ir_interface *interface, uint32_t lanes)
{
    const uint32_t *size = interface->group_size;
    return (size[0] * size[1] * size[2] + lanes - 1) / lanes;
}

static inline bool dag_op_is(unsigned op, unsigned flags)
{
    return gll_dag_ops[op].flags & flags;
}

static inline bool dag_is_live(const dag_node *node)
{
    return node->uses || dag_op_is(node->op, DAG_OP_EFFECT);
}

static inline bool dag_is_immediate(const dag_node *node)
{
    return node->op == DAG_const || node->op == DAG_undef;
}

static inline bool dag_is_scalar(const dag_node *node)
{
    return node->flags & DAG_SCALAR;
}

static inline bool dag_is_load(const dag_node *node)
{
    return node->op == DAG_load || node->op == DAG_load_wide;
}

/* Whether the target checks its bounds. */
static inline bool dag_is_checked(dag_space space)
{
    return space <= DAG_SHARED;
}

/* Whether a node of a program has one value throughout a launch if its operands have. */
static inline bool dag_follows_from_operands(const dag_node *node)
{
    if (dag_op_is(node->op, DAG_OP_PURE | DAG_OP_CROSSES))
        return true;
    switch (node->op) {
    case DAG_const:
    case DAG_undef:
    case DAG_lane:
    case DAG_lanes_below:
    case DAG_group_count:
    case DAG_buffer_size:
    case DAG_invocations:
    case DAG_loop_budget:
    case DAG_broadcast:
    case DAG_first_lane:
    case DAG_part: return true;
    case DAG_load:
    case DAG_load_wide:
        return node->access.space == DAG_READ_ONLY || node->access.space == DAG_TABLE;
    default: return false;
    }
}

/* Whether a node of a graph stays in the region where it was made. All others float. */
static inline bool dag_is_pinned(const dag_node *node)
{
    if (dag_is_load(node))
        return node->access.space != DAG_READ_ONLY && node->access.space != DAG_TABLE;
    return dag_op_is(node->op, DAG_OP_EFFECT | DAG_OP_JOINS) || node->op == DAG_group ||
           node->op == DAG_running;
}

#endif
