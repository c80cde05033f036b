/* Stores a graph's nodes, finds equal ones, and assigns each to the scalar or the vector unit. */
#include "backend/dag/graph.h"

enum { SMALLEST_CAPACITY = 256, NOT_HASHED = UINT32_MAX >> 1 };

static inline uint32_t bucket_of(const dag_graph *g, const dag_node *node)
{
    uint32_t operands = node->src[0] + 0x10001 * node->src[1] + 0x3f1 * node->src[2];
    uint64_t key = (node->bits ^ node->bits >> 31) + ((uint64_t)operands << 7) + node->op;
    key += 0x51 * (node->src[DAG_STATE] + node->access.slot);
    return (uint32_t)(key * 0x9e3779b97f4a7c15u >> 40) & (g->capacity - 1);
}

static inline bool same_node(const dag_node *a, const dag_node *b)
{
    return a->op == b->op && a->src[0] == b->src[0] && a->bits == b->bits && a->src[1] == b->src[1] &&
           a->type == b->type && a->src[2] == b->src[2] && a->flags == b->flags && a->src[3] == b->src[3] &&
           memcmp(&a->access, &b->access, sizeof a->access) == 0;
}

static void link_node(dag_graph *g, dag_ref ref, uint32_t bucket)
{
    g->chain[ref] = g->buckets[bucket];
    g->buckets[bucket] = ref;
}

static void resize(dag_graph *g, uint32_t capacity)
{
    if (capacity > DAG_MAX_NODES)
        gll_fail(g->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "the shader has more than %d operations once its calls are inlined",
                 DAG_MAX_NODES);
    size_t before = g->capacity;
    g->nodes =
        gll_arena_grow(g->arena, g->nodes, before * sizeof(dag_node), capacity * sizeof(dag_node));
    g->chain =
        gll_arena_grow(g->arena, g->chain, before * sizeof(dag_ref), capacity * sizeof(dag_ref));
    g->buckets =
        gll_arena_grow(g->arena, g->buckets, before * sizeof(dag_ref), capacity * sizeof(dag_ref));
    g->capacity = capacity;
    memset(g->buckets, 0, capacity * sizeof(dag_ref));
    for (dag_ref ref = 0; ref < g->count; ref++)
        if (g->chain[ref] != NOT_HASHED)
            link_node(g, ref, bucket_of(g, &g->nodes[ref]));
}

void gll_dag_start(dag_graph *g, uint32_t expected_nodes)
{
    uint32_t capacity = SMALLEST_CAPACITY;
    while (capacity < expected_nodes && capacity < DAG_MAX_NODES)
        capacity *= 2;
    resize(g, capacity);
    gll_dag_append(g, &(dag_node){.op = DAG_undef, .flags = DAG_EITHER_UNIT});
    gll_dag_constant(g, DAG_BOOL, false);
    gll_dag_constant(g, DAG_BOOL, true);
    gll_dag_constant(g, DAG_WORD, 0);
}

/* The newest node of a bucket is its first. */
void gll_dag_truncate(dag_graph *g, dag_ref first)
{
    while (g->count > first) {
        dag_ref ref = --g->count;
        if (g->chain[ref] != NOT_HASHED)
            g->buckets[bucket_of(g, &g->nodes[ref])] = g->chain[ref];
    }
}

dag_ref gll_dag_append(dag_graph *g, const dag_node *node)
{
    if (g->count == g->capacity)
        resize(g, 2 * g->capacity);
    dag_ref ref = g->count++;
    g->nodes[ref] = *node;
    g->chain[ref] = NOT_HASHED;
    gll_dag_derive_facts(g->nodes, &g->nodes[ref]);
    return ref;
}

dag_ref gll_dag_effect(dag_graph *g, const dag_node *node)
{
    dag_ref ref = gll_dag_append(g, node);
    if (node->op == DAG_store || node->op == DAG_atomic)
        g->states[node->access.space] = ref;
    else
        g->states[DAG_BUFFER] = g->states[DAG_SHARED] = g->states[DAG_PRIVATE] = ref;
    return ref;
}

dag_ref gll_dag_next_marker(dag_graph *g, dag_ref previous, dag_op op, dag_ref operand)
{
    dag_ref marker =
        gll_dag_effect(g, &(dag_node){.op = op, .count = operand != 0, .src = {operand}});
    if (previous)
        g->nodes[previous].marker.next = marker;
    return marker;
}

static inline dag_ref search(const dag_graph *g, const dag_node *node, uint32_t bucket)
{
    dag_ref ref = g->buckets[bucket];
    while (ref && !same_node(&g->nodes[ref], node))
        ref = g->chain[ref];
    return ref;
}

dag_ref gll_dag_find(const dag_graph *g, const dag_node *node)
{
    return search(g, node, bucket_of(g, node));
}

dag_ref gll_dag_intern(dag_graph *g, const dag_node *node)
{
    if (g->count == g->capacity)
        resize(g, 2 * g->capacity);
    uint32_t bucket = bucket_of(g, node);
    dag_ref ref = search(g, node, bucket);
    if (!ref) {
        ref = gll_dag_append(g, node);
        link_node(g, ref, bucket);
    }
    return ref;
}

dag_ref gll_dag_constant(dag_graph *g, dag_type type, uint64_t bits)
{
    dag_node node = {.op = DAG_const, .type = type, .flags = DAG_EITHER_UNIT, .access = {0}};
    node.bits = bits;
    return gll_dag_intern(g, &node);
}

dag_ref gll_dag_undef(dag_graph *g, dag_type type)
{
    dag_node node = {.op = DAG_undef, .type = type, .flags = DAG_EITHER_UNIT, .access = {0}};
    return gll_dag_intern(g, &node);
}

dag_ref gll_dag_input(dag_graph *g, dag_op op, uint32_t component, uint32_t maximum)
{
    if (maximum == 0)
        return DAG_ZERO;
    bool varies = op == DAG_local_id || op == DAG_lane;
    dag_node node = {.op = op,
                     .type = DAG_WORD,
                     .flags = varies ? 0 : DAG_EITHER_UNIT,
                     .maximum = maximum,
                     .access = {0}};
    if (op == DAG_buffer_size)
        node.access.slot = component;
    else
        node.component = component;
    if (op == DAG_first_index)
        node.possible = ~(g->target->lanes - 1);
    return gll_dag_intern(g, &node);
}

static dag_ref move_between_units(dag_graph *g, dag_op op, dag_ref value, uint8_t flags)
{
    dag_node node = {.op = op,
                     .type = g->nodes[value].type,
                     .flags = flags,
                     .count = 1,
                     .src = {value},
                     .access = {0}};
    return gll_dag_intern(g, &node);
}

dag_ref gll_dag_as_vector(dag_graph *g, dag_ref value)
{
    const dag_node *node = &g->nodes[value];
    bool serves = !dag_is_scalar(node) || node->op == DAG_const || node->op == DAG_undef ||
                  (node->type == DAG_WORD && !g->target->broadcasts_words);
    return serves ? value : move_between_units(g, DAG_broadcast, value, DAG_UNIFORM);
}

dag_ref gll_dag_as_scalar(dag_graph *g, dag_ref value)
{
    const dag_node *node = &g->nodes[value];
    if (dag_is_scalar(node))
        return value;
    if (node->op == DAG_broadcast)
        return node->src[0];
    return move_between_units(g, node->type == DAG_BOOL ? DAG_any : DAG_first_lane, value,
                              DAG_EITHER_UNIT);
}

dag_ref gll_dag_unfolded(dag_graph *g, dag_node *node)
{
    if (g->is_vector) {
        unsigned unit = g->target->scalar[node->op] ? DAG_EITHER_UNIT : DAG_UNIFORM;
        for (unsigned i = 0; i < node->count; i++)
            unit &= g->nodes[node->src[i]].flags;
        node->flags = (node->flags & DAG_LOOSE) | unit;
        for (unsigned i = 0; i < node->count && !dag_is_scalar(node); i++)
            node->src[i] = gll_dag_as_vector(g, node->src[i]);
    }
    return gll_dag_intern(g, node);
}

/* One sweep from the end reaches all but what only a back edge keeps alive, which a stack does. */
void gll_dag_count_uses(dag_graph *g)
{
    dag_node *nodes = g->nodes;
    UTIL_ARRAY(dag_ref) behind = {0};

    for (dag_ref ref = 0; ref < g->count; ref++)
        nodes[ref].uses = 0;
    for (dag_ref sweep = g->count - 1; sweep > 0; sweep--) {
        if (!nodes[sweep].uses && !dag_op_is(nodes[sweep].op, DAG_OP_EFFECT))
            continue;
        for (const dag_node *node = &nodes[sweep];; node = &nodes[util_pop(&behind)]) {
            for (unsigned i = 0; i < node->count; i++) {
                dag_ref operand = node->src[i];
                if (nodes[operand].uses++ == 0 && operand > sweep &&
                    !dag_op_is(nodes[operand].op, DAG_OP_EFFECT))
                    util_push(g->arena, &behind, operand);
            }
            if (behind.count == 0)
                break;
        }
    }
}
