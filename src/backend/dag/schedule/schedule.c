/* Gives each floating node a region, and puts all nodes in order.
 *
 * A node goes into as few loops as its operands allow, and within that into the innermost arm that
 * holds all its uses (Click, "Global code motion, global value numbering", 1995):
 *
 *     t = a + b                       u = a * b
 *     loop                            loop
 *       u = a * b             =>        store p, u
 *       store p, u                    end_loop
 *     end_loop                        if c;  t = a + b;  store q, t;  else;  end_if
 *     if c;  store q, t; ...
 *
 * Within a region nodes keep the order in which they were made, which is the source's, except that
 * one is deferred to its first user if that takes no more registers. A construct stands where its
 * last marker was made, so all that it takes from outside comes before it.
 */
#include "backend/dag/phases.h"

enum { ROOT = 1, WORDS_IN_WIDE_LOAD = 4, SHORTEST_DEFERRAL = 8, LONGEST_DEFERRED_CHAIN = 16 };

typedef struct region {
    uint32_t parent;
    uint32_t depth;
    uint32_t loops; /* how many it lies in */
    dag_ref opening;
    dag_ref first; /* of a list through `next` */
} region;

typedef struct plan {
    uint32_t region; /* until it is settled, the innermost one around its uses; 0 for none */
    uint32_t loops;  /* the fewest that it can lie in */
    dag_ref next;
    dag_ref number; /* in the program */
    uint32_t inner; /* a marker's: the region that it opens, or that an end marker's opening did */
    dag_ref first_use; /* where, among the nodes, its users will stand */
    dag_ref last_use;
    uint8_t deferred; /* how many deferred nodes lead from it to one that stays, itself included */
    bool must_stay;   /* a phi or another region uses it */
    bool is_pinned;
    bool is_ordered;
} plan;

typedef struct scheduler {
    dag_graph *g;
    plan *plans;
    UTIL_ARRAY(region) regions;
    dag_ref *order;
    uint32_t ordered;
    bool has_carries;
    bool has_loops;      /* so far */
    uint32_t immediates; /* the live constants and undefined values */
    dag_ref next_store;  /* while choosing regions: the first that follows the node in hand */
} scheduler;

/* ---- Choosing regions ---- */

static uint32_t open_region(scheduler *s, uint32_t parent, dag_ref opening)
{
    region outer = s->regions.items[parent];
    uint32_t loops = outer.loops + dag_is(s->g, opening, DAG_loop);
    util_push(
        s->g->arena, &s->regions,
        (region){.parent = parent, .depth = outer.depth + 1, .loops = loops, .opening = opening});
    return s->plans[opening].inner = s->regions.count - 1;
}

static uint32_t else_region(const scheduler *s, uint32_t then_region)
{
    return s->plans[s->g->nodes[s->regions.items[then_region].opening].marker.next].inner;
}

static inline void use_in(scheduler *s, dag_ref value, uint32_t user, dag_ref position)
{
    plan *own = &s->plans[value];
    const region *regions = s->regions.items;
    if (dag_is_immediate(&s->g->nodes[value]))
        return;
    own->last_use = UTIL_MAX(own->last_use, position);
    if (own->is_pinned)
        return;
    own->first_use = own->first_use ? UTIL_MIN(own->first_use, position) : position;
    own->must_stay |= own->region && own->region != user;
    for (uint32_t other = own->region; other && other != user;) {
        if (regions[other].depth > regions[user].depth)
            other = regions[other].parent;
        else
            user = regions[user].parent;
    }
    own->region = user;
}

/* A phi reads each operand at the end of the way that it comes by. `joined` is the last marker. */
static void use_operands_of_pinned(scheduler *s, const dag_node *node, uint32_t here,
                                   dag_ref joined)
{
    uint32_t users[DAG_MAX_OPERANDS] = {here, here, here, here};
    if (node->op == DAG_exit) {
        users[0] = s->plans[node->marker.next].inner;
    } else if (node->op == DAG_phi && dag_is(s->g, joined, DAG_loop)) {
        users[0] = s->regions.items[here].parent;
    } else if (node->op == DAG_phi) {
        users[0] = s->plans[joined].inner;
        users[1] = else_region(s, users[0]);
    }
    for (unsigned i = 0; i < node->count; i++) {
        use_in(s, node->src[i], users[i], (dag_ref)(node - s->g->nodes));
        s->plans[node->src[i]].must_stay |= dag_op_is(node->op, DAG_OP_JOINS) || node->op == DAG_if;
    }
}

/* Follows a marker into or out of its region, and gives the region after it. */
static uint32_t pass_marker(scheduler *s, dag_ref ref, uint32_t here)
{
    uint32_t parent = s->regions.items[here].parent;
    switch (s->g->nodes[ref].op) {
    case DAG_if:
        s->plans[s->g->nodes[s->g->nodes[ref].marker.next].marker.next].inner = s->regions.count;
        return open_region(s, here, ref);
    case DAG_loop: return open_region(s, here, ref);
    case DAG_else: return open_region(s, parent, ref);
    case DAG_end_loop: s->plans[ref].inner = here; return s->plans[ref].region = parent;
    case DAG_end_if: return s->plans[ref].region = parent;
    default: return here;
    }
}

static void pin(scheduler *s)
{
    uint32_t here = ROOT;
    dag_ref joined = 0;
    for (dag_ref ref = 1; ref < s->g->count; ref++) {
        const dag_node *node = &s->g->nodes[ref];
        plan *own = &s->plans[ref];
        if (!dag_is_live(node))
            continue;
        if (!dag_is_pinned(node)) {
            s->immediates += dag_is_immediate(node);
            s->has_carries |= node->op == DAG_carry;
            for (unsigned i = 0; i < node->count && s->has_loops; i++)
                own->loops = UTIL_MAX(own->loops, s->plans[node->src[i]].loops);
            continue;
        }
        own->is_pinned = true;
        own->region = here;
        own->loops = s->regions.items[here].loops;
        use_operands_of_pinned(s, node, here, joined);
        here = pass_marker(s, ref, here);
        s->has_loops |= node->op == DAG_loop;
        if (node->op == DAG_loop || node->op == DAG_end_if)
            joined = ref;
    }
}

/* Whether a node can wait for its first user without more vector values being alive meanwhile.
 * What is slow starts early instead. */
static bool is_better_deferred(const scheduler *s, const dag_node *node, const plan *own)
{
    if (own->must_stay || own->first_use - (dag_ref)(node - s->g->nodes) < SHORTEST_DEFERRAL ||
        own->deferred >= LONGEST_DEFERRED_CHAIN || dag_is_scalar(node) ||
        dag_op_is(node->op, DAG_OP_SLOW) ||
        !(dag_op_is(node->op, DAG_OP_PURE) || node->op == DAG_broadcast))
        return false;
    unsigned prolonged = 0;
    for (unsigned i = 0; i < node->count; i++)
        prolonged += !dag_is_scalar(&s->g->nodes[node->src[i]]) &&
                     s->plans[node->src[i]].last_use < own->first_use;
    return prolonged <= 1;
}

/* A load may be read-only just because no store comes before it, and then none may overtake it. */
static bool would_pass_store(const scheduler *s, const dag_node *node, uint32_t into)
{
    return dag_is_load(node) && node->access.space == DAG_READ_ONLY &&
           s->regions.items[into].opening > s->next_store;
}

/* Beyond a barrier or a fence, the stores of other invocations may follow. */
static bool may_change_buffers(const dag_node *node)
{
    if (node->op == DAG_store || node->op == DAG_atomic)
        return node->access.space == DAG_BUFFER;
    return node->op == DAG_barrier || node->op == DAG_fence;
}

static void choose_region(scheduler *s, dag_ref ref)
{
    const dag_node *node = &s->g->nodes[ref];
    plan *own = &s->plans[ref];
    while (s->regions.items[own->region].loops > own->loops ||
           would_pass_store(s, node, own->region)) {
        own->region = s->regions.items[own->region].parent;
        own->must_stay = true;
    }
    own->deferred = is_better_deferred(s, node, own) ? own->deferred + 1 : 0;
    for (unsigned i = 0; i < node->count; i++) {
        plan *operand = &s->plans[node->src[i]];
        use_in(s, node->src[i], own->region, own->deferred ? own->first_use : ref);
        if (own->deferred && !operand->is_pinned)
            operand->deferred = UTIL_MAX(operand->deferred, own->deferred);
    }
}

/* Users come after their operands, so going backwards each node's uses are settled before it. */
static void fill_regions(scheduler *s)
{
    region *regions = s->regions.items;
    s->next_store = s->g->count;
    for (dag_ref ref = s->g->count - 1; ref > 0; ref--) {
        const dag_node *node = &s->g->nodes[ref];
        plan *own = &s->plans[ref];
        if (!own->region || node->op == DAG_if || node->op == DAG_else || node->op == DAG_loop)
            continue;
        if (!own->is_pinned)
            choose_region(s, ref);
        else if (may_change_buffers(node))
            s->next_store = ref;
        if (own->deferred)
            continue;
        own->next = regions[own->region].first;
        regions[own->region].first = ref;
    }
}

/* ---- Ordering ---- */

static void put(scheduler *s, dag_ref ref)
{
    s->plans[ref].is_ordered = true;
    s->order[s->ordered++] = ref;
}

/* Trims a wide load to the words that are used. A single one makes it an ordinary load. */
static void put_wide_load(scheduler *s, dag_ref ref)
{
    dag_node *nodes = s->g->nodes, *load = &nodes[ref];
    dag_ref parts[WORDS_IN_WIDE_LOAD];
    unsigned used = 0;
    for (unsigned i = 0; i < WORDS_IN_WIDE_LOAD; i++) {
        dag_node part = dag_part(ref, i, load->flags);
        parts[i] = gll_dag_find(s->g, &part);
        used |= (unsigned)(parts[i] && nodes[parts[i]].uses) << i;
    }
    unsigned first = (unsigned)util_lowest_bit(used), last = (unsigned)util_highest_bit(used);
    load->access.offset += 4 * first;
    load->access.bytes = (uint8_t)(4 * (last - first + 1));
    if (first == last) {
        load->op = DAG_load;
        load->type = DAG_WORD;
        nodes[parts[first]] = *load;
        put(s, parts[first]);
        return;
    }
    load->access.parts = (uint8_t)(used >> first);
    put(s, ref);
    for (unsigned i = first; i <= last; i++) {
        if (used >> i & 1) {
            nodes[parts[i]].component -= first;
            put(s, parts[i]);
        }
    }
}

/* Two results of one machine operation stand together. */
static void put_partner(scheduler *s, dag_ref ref, dag_op op)
{
    dag_node *nodes = s->g->nodes, wanted = nodes[ref];
    wanted.op = op;
    wanted.type = gll_dag_ops[op].result_type;
    dag_ref partner = nodes[ref].partner ? 0 : gll_dag_find(s->g, &wanted);
    if (partner && !s->plans[partner].is_ordered &&
        s->plans[partner].region == s->plans[ref].region) {
        nodes[ref].partner = partner;
        nodes[partner].partner = ref;
        put(s, partner);
    }
}

static void put_region(scheduler *s, uint32_t index);

static void put_node(scheduler *s, dag_ref ref)
{
    const dag_node *node = &s->g->nodes[ref];
    for (unsigned i = 0; i < node->count; i++)
        if (s->plans[node->src[i]].deferred && s->plans[node->src[i]].region &&
            !s->plans[node->src[i]].is_ordered)
            put_node(s, node->src[i]);
    if (node->op == DAG_load_wide) {
        put_wide_load(s, ref);
        return;
    }
    if (node->op == DAG_end_if || node->op == DAG_end_loop) {
        uint32_t inner = s->plans[ref].inner;
        put_region(s, inner);
        if (node->op == DAG_end_if)
            put_region(s, else_region(s, inner));
    }
    put(s, ref);
    switch (node->op) {
    case DAG_imul:
        put_partner(s, ref, DAG_umul_high);
        put_partner(s, ref, DAG_imul_high);
        break;
    case DAG_umul_high:
    case DAG_imul_high: put_partner(s, ref, DAG_imul); break;
    case DAG_iadd:
        if (s->has_carries)
            put_partner(s, ref, DAG_carry);
        break;
    case DAG_carry: put_partner(s, ref, DAG_iadd); break;
    default: break;
    }
}

static void put_region(scheduler *s, uint32_t index)
{
    const region *here = &s->regions.items[index];
    if (here->opening)
        put(s, here->opening);
    /* A loop's phis come first, though what follows from one may have been made before the next. */
    for (dag_ref ref = here->first; dag_is(s->g, here->opening, DAG_loop) && ref;
         ref = s->plans[ref].next) {
        if (dag_op_is(s->g->nodes[ref].op, DAG_OP_EFFECT))
            break;
        if (dag_is(s->g, ref, DAG_phi))
            put(s, ref);
    }
    for (dag_ref ref = here->first; ref; ref = s->plans[ref].next)
        if (!s->plans[ref].is_ordered)
            put_node(s, ref);
}

/* ---- The program ---- */

/* Constants take the first numbers, in the order of their first uses. */
static void write_program(scheduler *s, dag_program *program, util_arena *arena)
{
    const dag_node *from = s->g->nodes;
    uint32_t constants = 0, count = s->immediates + 1;
    dag_node *nodes = gll_arena_grow(arena, NULL, 0, (count + s->ordered) * sizeof *nodes);
    nodes[0] = (dag_node){0};
    for (uint32_t i = 0; i < s->ordered; i++) {
        const dag_node *node = &from[s->order[i]];
        if (node->op == DAG_exit) {
            s->plans[s->order[i]].number = s->plans[node->src[0]].number;
            continue;
        }
        s->plans[s->order[i]].number = count;
        nodes[count] = *node;
        nodes[count++].uses = 0;
    }

    for (dag_node *node = nodes + s->immediates + 1; node < nodes + count; node++) {
        for (unsigned k = 0; k < node->count; k++) {
            plan *operand = &s->plans[node->src[k]];
            if (!operand->number) {
                operand->number = ++constants;
                nodes[constants] = from[node->src[k]];
                nodes[constants].uses = 0;
            }
            node->src[k] = operand->number;
            nodes[operand->number].uses++;
        }
        if (node->count <= DAG_STATE)
            node->src[DAG_STATE] = 0;
        if (node->partner && dag_op_is(node->op, DAG_OP_PURE))
            node->partner = s->plans[node->partner].number;
    }
    program->nodes = nodes;
    program->count = count;
    program->form = DAG_PROGRAM;
}

void gll_dag_schedule(dag_graph *g, dag_program *program, util_arena *arena)
{
    scheduler s = {.g = g,
                   .plans = UTIL_NEW_ARRAY(g->arena, plan, g->count),
                   .order = UTIL_NEW_ARRAY(g->arena, dag_ref, g->count)};
    util_push(g->arena, &s.regions, (region){0});
    util_push(g->arena, &s.regions, (region){0});
    pin(&s);
    fill_regions(&s);
    put_region(&s, ROOT);
    write_program(&s, program, arena);
}
