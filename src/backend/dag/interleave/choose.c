/* Chooses how many vectors to interleave, from one pass that estimates the cycles of each choice.
 *
 * One vector takes some cycles to issue, and more if it waits on its own results. A run of several
 * hides the waiting and issues the shared nodes once, but it spills, and its lanes diverge more:
 *
 *     a loop of                       issue    with waits    live values    choice
 *     x = sin(x) + c                  7        45            3              4
 *     a ray marcher's step            60       110           9              2
 *     a round of SHA-256              15       15            24             1
 *
 * The figures are those of recent x86 processors, and only their proportions matter.
 */
#include "backend/dag/interleave/interleave.h"

enum {
    CHOICES = 3,        /* 1, 2 and 4 vectors */
    PER_CYCLE = 3,      /* the operations that start in a cycle; times count in such parts of one */
    WINDOW = 96,        /* how far the processor looks past an operation that waits */
    ASSUMED_TRIPS = 12, /* of any loop */
    DEEPEST_WEIGHED = 4,
    MOST_NODES = 1 << 14, /* in a run; more would fit no instruction cache */
};

typedef struct timing {
    uint8_t issue;   /* in parts of a cycle */
    uint8_t latency; /* in cycles */
} timing;

/* Of a loop's iteration, or of the whole program. */
typedef struct estimate {
    dag_ref opening;
    uint32_t start; /* by the clock */
    int32_t live;   /* vectors that it has defined, and still needs */
    uint32_t shared;
    uint32_t repeated;
    uint32_t spilled[CHOICES];
    uint64_t inner[CHOICES]; /* the cost of the loops in it */
    uint32_t inner_time;
    bool diverges;
} estimate;

typedef struct value {
    uint32_t ready; /* by the clock */
    dag_ref last_use;
} value;

typedef struct estimator {
    const dag_program *program;
    const dag_target *target;
    const bool *differs;
    value *values;
    uint32_t clock;
    UTIL_ARRAY(estimate) open;
} estimator;

static timing timing_of(const dag_node *nodes, const dag_node *node)
{
    if (dag_is_immediate(node) || node->op == DAG_phi || node->op == DAG_group)
        return (timing){0, 0};
    if (dag_op_is(node->op, DAG_OP_ACCESSES) && !(node->flags & DAG_UNIFORM))
        return !dag_is_scalar(&nodes[node->src[0]]) ? (timing){20, 24}
               : node->access.lane_stride > 4       ? (timing){12, 12}
                                                    : (timing){4, 6};
    uint8_t halves = 1 + (node->type == DAG_DOUBLE);
    if (dag_op_is(node->op, DAG_OP_SLOW))
        return dag_is_load(node) ? (timing){3, 5} : (timing){6 * halves, 13};
    switch (node->op) {
    case DAG_i2d:
    case DAG_f2d:
    case DAG_d2i:
    case DAG_d2u:
    case DAG_d2f: return (timing){6, 12};
    case DAG_umul_high:
    case DAG_imul_high: return (timing){5, 6};
    case DAG_any:
    case DAG_broadcast: return (timing){2, 5};
    case DAG_imul:
    case DAG_i2f:
    case DAG_f2i:
    case DAG_ffloor:
    case DAG_fround: return (timing){1, 4};
    default: return (timing){halves, dag_op_is(node->op, DAG_OP_ROUNDS) ? 4 : 1};
    }
}

static int32_t registers_of(const estimator *e, dag_ref ref)
{
    const dag_node *node = &e->program->nodes[ref];
    if (!e->differs[ref] || dag_is_scalar(node) || node->type == DAG_VOID)
        return 0;
    return 1 + (node->type == DAG_DOUBLE);
}

/* What goes round a back edge has no last use. */
static void find_last_uses(estimator *e)
{
    for (dag_ref ref = 1; ref < e->program->count; ref++) {
        const dag_node *node = &e->program->nodes[ref];
        for (unsigned i = 0; i < node->count; i++) {
            dag_ref *last = &e->values[node->src[i]].last_use;
            *last = node->src[i] >= ref ? UINT32_MAX : UTIL_MAX(*last, ref);
        }
    }
}

static void issue(estimator *e, dag_ref ref)
{
    const dag_node *node = &e->program->nodes[ref];
    estimate *own = &util_last(&e->open);
    timing t = timing_of(e->program->nodes, node);
    if (ref > WINDOW)
        e->clock = UTIL_MAX(e->clock, e->values[ref - WINDOW].ready);
    uint32_t start = e->clock;
    for (unsigned i = 0; i < node->count; i++) {
        value *operand = &e->values[node->src[i]];
        if (node->src[i] > own->opening)
            start = UTIL_MAX(start, operand->ready);
        if (node->src[i] > own->opening && operand->last_use == ref) {
            own->live -= registers_of(e, node->src[i]);
            operand->last_use = 0;
        }
    }
    e->values[ref].ready = start + PER_CYCLE * t.latency;
    e->clock += t.issue;
    own->live += registers_of(e, ref);
    own->diverges |= node->op == DAG_any;
    *(e->differs[ref] ? &own->repeated : &own->shared) += t.issue;
    for (unsigned choice = 0; choice < CHOICES && e->differs[ref]; choice++) {
        int32_t wanted = own->live << choice, lacking = wanted - (int32_t)e->target->registers + 2;
        if (lacking > 0)
            own->spilled[choice] += (uint32_t)(16 * lacking / wanted);
    }
}

static void end_estimate(estimator *e, uint32_t end, uint64_t costs[CHOICES])
{
    estimate *own = &util_last(&e->open);
    uint32_t waiting = end - own->start - own->inner_time;
    for (unsigned choice = 0; choice < CHOICES; choice++) {
        uint32_t vectors = 1u << choice;
        uint64_t issuing = own->shared + vectors * (own->repeated + own->spilled[choice] / 16);
        costs[choice] =
            UTIL_MAX(issuing, waiting) + UTIL_MIN(issuing, waiting) / 4 + own->inner[choice];
    }
}

static void end_loop(estimator *e)
{
    const dag_node *nodes = e->program->nodes;
    estimate own = util_last(&e->open);
    for (dag_ref phi = own.opening + 1; nodes[phi].op == DAG_phi; phi++)
        e->clock = UTIL_MAX(e->clock, e->values[nodes[phi].src[1]].ready);
    uint64_t costs[CHOICES];
    end_estimate(e, e->clock, costs);
    e->open.count--;
    estimate *outer = &util_last(&e->open);
    uint32_t trips = e->open.count <= DEEPEST_WEIGHED ? ASSUMED_TRIPS : 1;
    for (unsigned choice = 0; choice < CHOICES; choice++)
        outer->inner[choice] += costs[choice] * trips * (10 + (own.diverges ? choice : 0)) / 10;
    outer->inner_time += e->clock - own.start;
}

/* A loop may be waiting for a lock that another subgroup holds, which in step it would never get.
 */
static bool may_wait_for_others(const dag_node *node)
{
    return node->op == DAG_atomic || (dag_is_load(node) && node->access.is_coherent);
}

uint32_t gll_dag_choose_run(const dag_program *program, const dag_target *target,
                            const bool *differs, uint32_t longest, util_arena *arena)
{
    estimator e = {program, target, differs, UTIL_NEW_ARRAY(arena, value, program->count), 0, {0}};
    find_last_uses(&e);
    util_push(arena, &e.open, (estimate){0});
    for (dag_ref ref = 1; ref < program->count; ref++) {
        if (e.open.count > 1 && may_wait_for_others(&program->nodes[ref]))
            return 1;
        if (program->nodes[ref].op == DAG_loop)
            util_push(arena, &e.open, (estimate){ref, .start = e.clock});
        else if (program->nodes[ref].op == DAG_end_loop)
            end_loop(&e);
        else
            issue(&e, ref);
    }
    uint64_t costs[CHOICES];
    end_estimate(&e, e.clock, costs);
    unsigned best = 0;
    for (unsigned choice = 1; 1u << choice <= longest; choice++)
        if (program->count << choice <= MOST_NODES &&
            (costs[choice] >> choice) * 11 < (costs[best] >> best) * 10)
            best = choice;
    return 1u << best;
}
