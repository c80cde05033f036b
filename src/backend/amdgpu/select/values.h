/* The operands that stand for the DAG's nodes, and the values that hold them.
 *
 * Most calls that give an operand also emit. An argument list holds at most one of those, so that
 * C's order of evaluation cannot reach the code. */
#ifndef GLL_BACKEND_AMDGPU_SELECT_VALUES_H
#define GLL_BACKEND_AMDGPU_SELECT_VALUES_H

#include "backend/amdgpu/kernel.h"
#include "util/map.h"

typedef enum gcn_operand_kind {
    GCN_NOTHING,
    GCN_VECTOR, /* a value in vector registers */
    GCN_SCALAR, /* one in scalar registers */
    GCN_CONSTANT,
    GCN_SPECIAL, /* `bits` is what the machine IR has in place of a register */
} gcn_operand_kind;

/* What an instruction is given to read, before it is known how the instruction can take it. */
typedef struct gcn_operand {
    union {
        struct {
            mir_value value;
            uint8_t word; /* it starts this many registers into the value */
            uint8_t part; /* a gcn_part */
            bool sign_extend;
        };
        uint64_t bits;
    };
    dag_ref node; /* whose value it is, if modifiers may stand in for that node; or 0 */
    uint8_t kind;
    bool negate;
    bool absolute;
} gcn_operand;

static inline gcn_operand gcn_constant(uint64_t bits)
{
    return (gcn_operand){.bits = bits, .kind = GCN_CONSTANT};
}

static inline gcn_operand gcn_float(float value)
{
    return gcn_constant(util_float_bits(value));
}

static inline gcn_operand gcn_double(double value)
{
    return gcn_constant(util_double_bits(value));
}

static inline gcn_operand gcn_special(unsigned code)
{
    return (gcn_operand){.bits = code, .kind = GCN_SPECIAL};
}

static inline gcn_operand gcn_negated(gcn_operand operand)
{
    operand.negate = !operand.negate;
    return operand;
}

static inline gcn_operand gcn_absolute(gcn_operand operand)
{
    operand.negate = false;
    operand.absolute = true;
    return operand;
}

static inline bool gcn_is_value(gcn_operand operand)
{
    return operand.kind == GCN_VECTOR || operand.kind == GCN_SCALAR;
}

/* One word of a wider operand. */
static inline gcn_operand gcn_word(gcn_operand operand, unsigned word)
{
    if (!gcn_is_value(operand))
        return gcn_constant((uint32_t)(operand.bits >> 32 * word));
    operand.word += word;
    operand.node = 0;
    return operand;
}

/* A value that is worth reusing, as long as its block lasts. */
typedef struct gcn_cached {
    gcn_operand operand;
    uint32_t block;
    uint32_t key;
} gcn_cached;

typedef struct gcn_node_state {
    gcn_operand operand;  /* GCN_NOTHING until the node is selected */
    dag_ref user;         /* the first */
    dag_ref first_sharer; /* the first node that has it as its first operand */
    dag_ref next_sharer;  /* the next node with the same first operand */
    gcn_cached in_vector; /* the node, plus `key`, in a vector register */
} gcn_node_state;

typedef struct gcn_selector {
    gcn_kernel *kernel;
    mir_function *function;
    gcn_generation generation;
    const dag_node *nodes;
    gcn_node_state *states;
    struct gcn_launch *launch; /* launch.c's own */
    util_map constants;
    mir_value vcc_owner; /* the newest mask */
    bool synchronises;   /* the program has a fence or an atomic */

    uint32_t block; /* counts them from 1 */
    /* This block's nodes. They may be given new operands, which still dominate their users. */
    dag_ref block_start;
    dag_ref last_effect; /* before the node in hand; markers count */
    dag_ref block_end;
    unsigned loop_depth;
} gcn_selector;

static inline gcn_operand gcn_operand_of(const gcn_selector *s, dag_ref ref)
{
    return s->states[ref].operand;
}

static inline gcn_operand gcn_source(const gcn_selector *s, const dag_node *node, unsigned index)
{
    return gcn_operand_of(s, node->src[index]);
}

static inline const dag_node *gcn_source_node(const gcn_selector *s, const dag_node *node,
                                              unsigned index)
{
    return &s->nodes[node->src[index]];
}

static inline dag_ref gcn_ref(const gcn_selector *s, const dag_node *node)
{
    return (dag_ref)(node - s->nodes);
}

/* The node's one user, or else the placeholder. */
static inline const dag_node *gcn_only_user(const gcn_selector *s, const dag_node *node)
{
    return &s->nodes[node->uses == 1 ? s->states[gcn_ref(s, node)].user : 0];
}

static inline void gcn_define(gcn_selector *s, dag_ref ref, gcn_operand operand)
{
    if (!operand.node)
        operand.node = ref;
    s->states[ref].operand = operand;
}

gcn_operand gll_gcn_new_value(gcn_selector *s, gcn_operand_kind kind, unsigned words);

/* The operand in registers of this kind; it may still be a part of a wider value. */
gcn_operand gll_gcn_in_registers(gcn_selector *s, gcn_operand operand, gcn_operand_kind kind,
                                 unsigned words);

/* The same, as a value of its own. */
gcn_operand gll_gcn_own_value(gcn_selector *s, gcn_operand operand, gcn_operand_kind kind,
                              unsigned words);

gcn_operand gll_gcn_collect(gcn_selector *s, gcn_operand_kind kind, const gcn_operand *words,
                            unsigned count);

/* Two nodes as one 64-bit operand. */
gcn_operand gll_gcn_pair(gcn_selector *s, dag_ref low, dag_ref high);

/* Gives each word a value, so that its register is free once it is done with. */
void gll_gcn_split(gcn_selector *s, gcn_operand whole, gcn_operand *words, unsigned count);

/* Appends an instruction whose operands are legal. `types` has a letter for each use. */
mir_instruction *gll_gcn_append(gcn_selector *s, gcn_op op, const gcn_operand *results,
                                unsigned result_count, const gcn_operand *uses, const char *types);

#endif
