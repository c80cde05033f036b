/* Stores a graph's nodes, finds equal ones, and assigns each to the scalar or the vector unit. */
#include "backend/dag/graph/graph.h"

enum { FEWEST_NODES = 128 };

/* Never 0. */
static inline uint32_t hash_of(dag_op op, uint64_t key)
{
    return (uint32_t)((key + ((uint64_t)op << 56)) * 0x9e3779b97f4a7c15u >> 32) | 1;
}

static inline uint32_t hash_of_constant(uint64_t bits)
{
    return hash_of(DAG_const, bits ^ bits >> 32);
}

static inline uint32_t hash_of_operation(const dag_node *node)
{
    return hash_of(node->op,
                   node->src[0] + ((uint64_t)node->src[1] << 17) + ((uint64_t)node->src[2] << 34));
}

static uint32_t hash_of_any(const dag_node *node)
{
    if (node->op == DAG_const)
        return hash_of_constant(node->bits);
    uint64_t payload = node->bits + ((uint64_t)(node->src[DAG_STATE] + node->access.slot) << 24);
    return hash_of_operation(node) ^ (uint32_t)(payload * 0xc2b2ae3d27d4eb4fu >> 32) << 1;
}

static inline dag_ref *bucket_of(const dag_graph *g, uint32_t hash)
{
    return &g->buckets[(uint64_t)hash * g->capacity >> 32];
}

static inline void link_node(dag_graph *g, dag_ref ref, uint32_t hash)
{
    dag_ref *bucket = bucket_of(g, hash);
    g->links[ref] = (dag_link){hash, *bucket};
    *bucket = ref;
}

static void reserve(dag_graph *g, size_t capacity)
{
    size_t before = g->capacity;
    capacity = UTIL_MIN(capacity, DAG_MAX_NODES);
    g->nodes =
        gll_arena_grow(g->arena, g->nodes, before * sizeof(dag_node), capacity * sizeof(dag_node));
    g->links =
        gll_arena_grow(g->arena, g->links, before * sizeof(dag_link), capacity * sizeof(dag_link));
    g->buckets = UTIL_NEW_ARRAY(g->arena, dag_ref, capacity);
    g->capacity = (uint32_t)capacity;
    for (dag_ref ref = 0; ref < g->count; ref++)
        if (g->links[ref].hash)
            link_node(g, ref, g->links[ref].hash);
}

static void make_room(dag_graph *g)
{
    if (g->count == DAG_MAX_NODES)
        gll_fail(g->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "the shader has more than %d operations once its calls are inlined",
                 DAG_MAX_NODES);
    reserve(g, (size_t)2 * g->capacity);
}

/* Leaves the known bits unset. A hash of 0 keeps the node from being found. */
static inline dag_ref add(dag_graph *g, const dag_node *node, uint32_t hash)
{
    if (g->count == g->capacity)
        make_room(g);
    dag_ref ref = g->count++;
    g->nodes[ref] = *node;
    g->nodes[ref].uses = 0;
    g->links[ref].hash = 0;
    if (hash)
        link_node(g, ref, hash);
    return ref;
}

static inline dag_ref add_with_known_bits(dag_graph *g, const dag_node *node, uint32_t hash)
{
    dag_ref ref = add(g, node, hash);
    dag_node *added = &g->nodes[ref];
    if (node->type == DAG_WORD && !dag_op_is(node->op, DAG_OP_ROUNDS))
        gll_dag_derive_known_bits(g->nodes, added);
    else
        added->possible = added->maximum = UINT32_MAX;
    return ref;
}

void gll_dag_start(dag_graph *g, uint32_t expected)
{
    reserve(g, UTIL_MAX(expected, FEWEST_NODES));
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
        if (g->links[ref].hash)
            *bucket_of(g, g->links[ref].hash) = g->links[ref].next;
    }
}

dag_ref gll_dag_append(dag_graph *g, const dag_node *node)
{
    return add_with_known_bits(g, node, 0);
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

static inline dag_ref search(const dag_graph *g, const dag_node *wanted, uint32_t hash)
{
    dag_ref ref = *bucket_of(g, hash);
    for (; ref; ref = g->links[ref].next) {
        const dag_node *node = &g->nodes[ref];
        if (g->links[ref].hash == hash && node->op == wanted->op && node->type == wanted->type &&
            node->flags == wanted->flags && memcmp(node->src, wanted->src, sizeof node->src) == 0 &&
            memcmp(&node->access, &wanted->access, sizeof node->access) == 0)
            break;
    }
    return ref;
}

dag_ref gll_dag_find(const dag_graph *g, const dag_node *node)
{
    return search(g, node, hash_of_any(node));
}

dag_ref gll_dag_intern(dag_graph *g, const dag_node *node)
{
    uint32_t hash = hash_of_any(node);
    dag_ref ref = search(g, node, hash);
    return ref ? ref : add_with_known_bits(g, node, hash);
}

dag_ref gll_dag_constant(dag_graph *g, dag_type type, uint64_t bits)
{
    uint32_t hash = hash_of_constant(bits), most = type == DAG_WORD ? (uint32_t)bits : UINT32_MAX;
    for (dag_ref ref = *bucket_of(g, hash); ref; ref = g->links[ref].next)
        if (g->nodes[ref].bits == bits && g->nodes[ref].op == DAG_const &&
            g->nodes[ref].type == type)
            return ref;
    dag_ref ref =
        add(g, &(dag_node){.op = DAG_const, .flags = DAG_EITHER_UNIT, .access = {0}}, hash);
    dag_node *node = &g->nodes[ref];
    node->type = (uint8_t)type;
    node->possible = node->maximum = most;
    node->bits = bits;
    return ref;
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
        node.access.slot = (uint16_t)component;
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

/* Seldom true, though each part often is: one branch is predicted better than three. */
static inline bool needs_broadcast(const dag_graph *g, const dag_node *node)
{
    bool is_computed = !dag_is_immediate(node), is_word = node->type == DAG_WORD;
    return dag_is_scalar(node) & is_computed & (!is_word | g->target->broadcasts_words);
}

dag_ref gll_dag_as_vector(dag_graph *g, dag_ref value)
{
    return needs_broadcast(g, &g->nodes[value])
               ? move_between_units(g, DAG_broadcast, value, DAG_UNIFORM)
               : value;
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
        /* An absent operand is the placeholder, which serves either unit. */
        const dag_node *a = &g->nodes[node->src[0]], *b = &g->nodes[node->src[1]],
                       *c = &g->nodes[node->src[2]];
        unsigned unit = g->target->scalar[node->op] ? DAG_EITHER_UNIT : DAG_UNIFORM;
        node->flags = (node->flags & DAG_FAST_MATH) | (unit & a->flags & b->flags & c->flags);
        int broadcasts = needs_broadcast(g, a) + needs_broadcast(g, b) + needs_broadcast(g, c);
        for (unsigned i = 0; broadcasts && !dag_is_scalar(node) && i < node->count; i++)
            node->src[i] = gll_dag_as_vector(g, node->src[i]);
    }
    uint32_t hash = hash_of_operation(node);
    dag_ref ref = search(g, node, hash);
    return ref ? ref : add_with_known_bits(g, node, hash);
}

/* One sweep from the end reaches all but what only a back edge keeps alive, which a stack does. */
void gll_dag_count_uses(dag_graph *g)
{
    dag_node *nodes = g->nodes;
    UTIL_ARRAY(dag_ref) behind = {0};

    for (dag_ref sweep = g->count - 1; sweep > 0; sweep--) {
        if (!dag_is_live(&nodes[sweep]))
            continue;
        for (const dag_node *node = &nodes[sweep];; node = &nodes[util_pop(&behind)]) {
            for (unsigned i = 0; i < node->count; i++) {
                dag_ref operand = node->src[i];
                if (operand > sweep && !dag_is_live(&nodes[operand]))
                    util_push(g->arena, &behind, operand);
                nodes[operand].uses++;
            }
            if (behind.count == 0)
                break;
        }
    }
}
