/* A DAG under construction, and the constructor that canonicalises, folds and shares its nodes.
 *
 * There are two graphs. The invocation graph says what one invocation does:
 *
 *     if c; ...; else; ...; end_if; merge(c, then's, else's) ...
 *     loop; phi ...; HEAD; break_if c; BODY; end_loop [left]; exit(at break_if, at end_loop) ...
 *
 * `left` says that the invocation leaves at the bottom. Each marker's `next` is its construct's
 * next marker, as an exit's is its loop; a loop's `trips` bounds its iterations, unless it is 0. An
 * address may be element(index, stride, rest): index * stride + rest, which never wraps. `running`
 * is pinned, and tells other lanes whether this one's invocation has come there.
 *
 * The vector graph is the program of dag.h before scheduling, with exit(value) after loops.
 *
 * In both, a pure node belongs to no region, and serves wherever its operands do. Memory is ordered
 * by states: src[DAG_STATE] of a load or a store is the last effect that may bear on it.
 *
 * Constructors number nodes, so two calls must not be arguments of one: C leaves their order open.
 * Constants are exempt, since scheduling numbers them anew.
 */
#ifndef GLL_BACKEND_DAG_GRAPH_GRAPH_H
#define GLL_BACKEND_DAG_GRAPH_GRAPH_H

#include "backend/dag/dag.h"

enum { DAG_EITHER_UNIT = DAG_UNIFORM | DAG_SCALAR, DAG_STATE = 3, DAG_MAX_NODES = 1 << 21 };
#define DAG_SIGN 0x80000000u

typedef struct dag_link {
    uint32_t hash; /* 0 for a node that is in no bucket */
    dag_ref next;
} dag_link;

typedef struct dag_graph {
    util_arena *arena;
    const dag_target *target;
    dag_node *nodes;
    uint32_t count;
    uint32_t capacity; /* also the number of buckets */
    dag_ref *buckets;
    dag_link *links; /* by node */
    dag_ref states[DAG_SPACE_COUNT];
    uint8_t fast_math; /* DAG_FAST_MATH or 0, for new float operations */
    bool relaxed;
    bool is_vector;
} dag_graph;

/* The target, the arena and the flags are the caller's to set first. The number of nodes is only a
 * hint. */
void gll_dag_start(dag_graph *g, uint32_t expected);

/* Drops the nodes from `first` on. */
void gll_dag_truncate(dag_graph *g, dag_ref first);

/* Adds a node that nothing equals. */
dag_ref gll_dag_append(dag_graph *g, const dag_node *node);

/* Adds an effect or a marker, which becomes the state of the spaces that it bears on. */
dag_ref gll_dag_effect(dag_graph *g, const dag_node *node);

/* Adds the marker that follows `previous`, if any, in its construct. `operand` may be 0. */
dag_ref gll_dag_next_marker(dag_graph *g, dag_ref previous, dag_op op, dag_ref operand);

/* The node that equals this one, or 0; and the same, added if need be. */
dag_ref gll_dag_find(const dag_graph *g, const dag_node *node);
dag_ref gll_dag_intern(dag_graph *g, const dag_node *node);

dag_ref gll_dag_constant(dag_graph *g, dag_type type, uint64_t bits);
dag_ref gll_dag_undef(dag_graph *g, dag_type type);

/* What the launch gives; `maximum` bounds it. */
dag_ref gll_dag_input(dag_graph *g, dag_op op, uint32_t component, uint32_t maximum);

/* A component of a variable with IR_STORAGE_LAUNCH. */
dag_ref gll_dag_built_in(dag_graph *g, const ir_interface *interface, gll_built_in built_in,
                         unsigned axis);

/* The local index of lane 0. */
dag_ref gll_dag_first_index(dag_graph *g, const ir_interface *interface);

/* Whether a lane has an invocation. */
dag_ref gll_dag_live_lanes(dag_graph *g, const ir_interface *interface);

/* The constructors of the operations between lanes. A shuffle's lane must exist. */
dag_ref gll_dag_ballot(dag_graph *g, dag_ref holds, uint32_t component);
dag_ref gll_dag_any_in_run(dag_graph *g, dag_ref holds);
dag_ref gll_dag_shuffle(dag_graph *g, dag_ref value, dag_ref lane);
dag_ref gll_dag_swizzle(dag_graph *g, dag_ref value, uint32_t keep, uint32_t flip);

/* The constructor of pure operations. Absent operands are 0. */
dag_ref gll_dag_op(dag_graph *g, dag_op op, dag_ref a, dag_ref b, dag_ref c);

/* The same for an operation that is known not to fold. Changes `node`. */
dag_ref gll_dag_unfolded(dag_graph *g, dag_node *node);

/* What a late fold gives for a node of another graph, or 0. `value_map` takes that graph's nodes
 * to those of `g`. */
dag_ref gll_dag_fold_late(dag_graph *g, const dag_node *old_nodes, const dag_node *old,
                          const dag_ref *value_map);

/* A select of any type. */
dag_ref gll_dag_select(dag_graph *g, dag_ref condition, dag_ref a, dag_ref b);

/* In the vector graph: a value as the vector unit takes it, and a uniform one as the scalar unit
 * does. For a varying bool the second tells whether it holds in any lane. */
dag_ref gll_dag_as_vector(dag_graph *g, dag_ref value);
dag_ref gll_dag_as_scalar(dag_graph *g, dag_ref value);

/* Sets a word's `possible` and `maximum` from its operands'. */
void gll_dag_derive_known_bits(const dag_node *nodes, dag_node *node);

/* Sets every node's `uses`, once, counting from the effects, so that dead nodes have none. */
void gll_dag_count_uses(dag_graph *g);

static inline dag_ref dag_op1(dag_graph *g, dag_op op, dag_ref a)
{
    return gll_dag_op(g, op, a, 0, 0);
}

static inline dag_ref dag_op2(dag_graph *g, dag_op op, dag_ref a, dag_ref b)
{
    return gll_dag_op(g, op, a, b, 0);
}

static inline dag_ref dag_word(dag_graph *g, uint32_t bits)
{
    return gll_dag_constant(g, DAG_WORD, bits);
}

static inline dag_ref dag_float(dag_graph *g, float value)
{
    return dag_word(g, util_float_bits(value));
}

static inline dag_ref dag_imm(dag_graph *g, dag_op op, dag_ref a, uint32_t bits)
{
    return gll_dag_op(g, op, a, dag_word(g, bits), 0);
}

/* Every graph starts with these. */
enum { DAG_FALSE = 1, DAG_TRUE, DAG_ZERO };

/* A product, without the detour through the rules that addresses would mostly take. */
static inline dag_ref dag_scaled(dag_graph *g, dag_ref a, uint32_t factor)
{
    if (a == DAG_ZERO || factor == 1)
        return a;
    return util_is_power_of_two(factor) ? dag_imm(g, DAG_ishl, a, (uint32_t)util_lowest_bit(factor))
                                        : dag_imm(g, DAG_imul, a, factor);
}

static inline bool dag_is(const dag_graph *g, dag_ref ref, dag_op op)
{
    return g->nodes[ref].op == op;
}

static inline bool dag_is_uniform(const dag_graph *g, dag_ref ref)
{
    return g->nodes[ref].flags & DAG_UNIFORM;
}

static inline bool dag_has_loop_from(const dag_graph *g, dag_ref first)
{
    while (first < g->count && !dag_is(g, first, DAG_loop))
        first++;
    return first < g->count;
}

static inline dag_node dag_part(dag_ref load, uint32_t component, uint8_t flags)
{
    dag_node part = {
        .op = DAG_part, .type = DAG_WORD, .flags = flags, .count = 1, .src = {load}, .access = {0}};
    part.component = component;
    return part;
}

/* Only the lanes that take a merge's defined side count, so then its condition decides nothing. */
static inline bool dag_is_one_sided(const dag_node *nodes, const dag_node *node)
{
    return node->op == DAG_merge &&
           (nodes[node->src[1]].op == DAG_undef || nodes[node->src[2]].op == DAG_undef);
}

/* A value for the invocations that stay in a loop: v for merge(c, undef, v), where c is a break. */
static inline const dag_node *dag_staying_value(const dag_node *nodes, dag_ref ref)
{
    const dag_node *node = &nodes[ref];
    while (node->op == DAG_merge) {
        const dag_node *first = &nodes[node->src[1]], *second = &nodes[node->src[2]];
        if (first->op != DAG_undef && second->op != DAG_undef)
            break;
        node = first->op == DAG_undef ? second : first;
    }
    return node;
}

#endif
