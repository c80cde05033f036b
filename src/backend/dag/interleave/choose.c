/* Chooses how many vectors to interleave, from one pass that estimates what each choice costs.
 *
 * One vector takes some time to issue, and more if it waits on its own results. A run of several
 * hides the waiting and issues the shared nodes once. But it spills, its lanes diverge more, and
 * its code is longer, to compile and to fetch:
 *
 *     code                            waits     live values     choice
 *     a loop of x = sin(x) + c        mostly    3               4
 *     a long chain, with no loop      mostly    6               2
 *     the rounds of SHA-256           never     24              1
 *
 * Times count issue slots. The figures are rough ones of recent x86 processors.
 */
#include "backend/dag/interleave/interleave.h"

enum {
    CHOICES = 3,           /* 1, 2 and 4 vectors */
    PER_CYCLE = 2,         /* issue slots */
    WINDOW = 80,           /* how many nodes the processor looks past one that waits */
    NEAR = 3,              /* a value that is used again within so many nodes keeps its register */
    SPILL_COST = 2,        /* a store and a load */
    DECODED = 4500,        /* how many operations the processor keeps decoded */
    FOR_SHARED_VALUES = 5, /* registers, which also serve as temporaries */
    ASSUMED_TRIPS = 12,    /* of a loop that is not counted */
    MOST_WEIGHED_TRIPS = 32,
    DEEPEST_WEIGHED = 4,
    MOST_NODES = 1 << 15,         /* in a run, as is the next */
    MOST_PRIVATE_BYTES = 1 << 15, /* the first-level cache */
};

/* In percent. */
enum {
    DECODING = 25,   /* more time to issue code that is not kept decoded */
    DIVERGENCE = 12, /* more work for each doubling, where lanes may leave an uncounted loop */
    RELOAD = 33,     /* of a spill's cost, for a value that the loop never changes */
    UNHIDDEN = 55,   /* of the lesser of issuing and waiting, which adds to the greater */
    TAIL = 12,       /* of the program's last wait, which the next run does not hide */
};

typedef struct timing {
    uint8_t issue;
    uint8_t latency; /* in cycles */
} timing;

/* Of a loop's iteration, or of the whole program. */
typedef struct estimate {
    dag_ref opening;
    uint32_t start;  /* by the clock */
    int32_t live;    /* vectors that it has defined, and still needs */
    int32_t carried; /* those of them that go round a back edge */
    uint32_t shared;
    uint32_t repeated;
    uint32_t unhoused[CHOICES]; /* for each distant use, the percentage of `live` in memory */
    uint64_t inner[CHOICES];    /* the cost of the loops in it */
    uint32_t inner_time;
    uint32_t inner_size; /* their repeated operations */
    bool diverges;
} estimate;

typedef struct value {
    uint32_t ready; /* by the clock */
    dag_ref last_use;
    dag_ref latest_use; /* so far, or its definition */
    int32_t registers;  /* in each vector of a run, apart from those that they share */
} value;

typedef struct estimator {
    const dag_program *program;
    const dag_target *target;
    const bool *differs;
    value *values;
    uint32_t clock; /* of one vector alone */
    UTIL_ARRAY(estimate) open;
} estimator;

/* The operations that take more than one instruction, or more than usual to finish. */
static const timing LONGER[DAG_OP_COUNT] = {
    [DAG_i2d] = {6, 12},      [DAG_f2d] = {6, 12},   [DAG_d2i] = {6, 12},
    [DAG_d2u] = {6, 12},      [DAG_d2f] = {6, 12},   [DAG_umul_high] = {4, 6},
    [DAG_imul_high] = {4, 6}, [DAG_any] = {2, 5},    [DAG_broadcast] = {2, 5},
    [DAG_imul] = {1, 4},      [DAG_i2f] = {1, 4},    [DAG_f2i] = {1, 4},
    [DAG_ffloor] = {1, 4},    [DAG_fround] = {1, 4},
};

static timing timing_of(const dag_node *nodes, const dag_node *node)
{
    if (dag_is_immediate(node) || node->op == DAG_phi || node->op == DAG_group)
        return (timing){0, 0};
    if (dag_op_is(node->op, DAG_OP_ACCESSES) && !(node->flags & DAG_UNIFORM))
        return !dag_is_scalar(&nodes[node->src[0]]) ? (timing){30, 24}
               : node->access.lane_stride > 4       ? (timing){12, 12}
                                                    : (timing){4, 6};
    uint8_t halves = 1 + (node->type == DAG_DOUBLE);
    if (dag_op_is(node->op, DAG_OP_SLOW))
        return dag_is_load(node) ? (timing){3, 5} : (timing){6 * halves, 13};
    timing usual = {halves, 1 + 2 * dag_op_is(node->op, DAG_OP_ROUNDS)};
    return LONGER[node->op].issue ? LONGER[node->op] : usual;
}

static int32_t registers_of(const estimator *e, dag_ref ref)
{
    const dag_node *node = &e->program->nodes[ref];
    static const uint8_t of_type[DAG_ANY + 1] = {[DAG_BOOL] = 1, [DAG_WORD] = 1, [DAG_DOUBLE] = 2};
    return of_type[node->type] * (e->differs[ref] & !dag_is_scalar(node));
}

static void describe_values(estimator *e)
{
    for (dag_ref ref = 1, count = e->program->count; ref < count; ref++) {
        const dag_node *node = &e->program->nodes[ref];
        e->values[ref].registers = registers_of(e, ref);
        dag_for_each_source (i)
            e->values[node->src[i]].last_use = ref;
    }
}

/* Of a distant use, whose `weight` is 100 for each register. */
static void count_spills(const estimator *e, estimate *own, int32_t weight)
{
    for (int choice = CHOICES - 1; choice >= 0; choice--) {
        int32_t wanted = own->live * (1 << choice);
        int32_t lacking = wanted + FOR_SHARED_VALUES - (int32_t)e->target->registers;
        if (lacking <= 0 || wanted <= 0)
            return;
        own->unhoused[choice] += (uint32_t)(weight * lacking / wanted);
    }
}

/* A value counts in the innermost estimate that was open before it was defined. */
static void release(estimator *e, dag_ref ref)
{
    estimate *owner = &util_last(&e->open);
    while (owner->opening > ref)
        owner--;
    owner->live -= e->values[ref].registers;
    e->values[ref].last_use = 0;
}

static void issue(estimator *e, dag_ref ref)
{
    const dag_node *node = &e->program->nodes[ref];
    estimate *own = &util_last(&e->open);
    timing t = timing_of(e->program->nodes, node);
    if (node->op == DAG_phi && node->src[1] >= ref)
        e->values[node->src[1]].last_use = UINT32_MAX; /* it goes round a back edge */
    if (ref > WINDOW)
        e->clock = UTIL_MAX(e->clock, e->values[ref - WINDOW].ready);
    uint32_t start = e->clock;
    for (const dag_ref *source = node->src; source < node->src + node->count; source++) {
        value *operand = &e->values[*source];
        bool is_own = *source > own->opening;
        if (operand->registers && ref - operand->latest_use > NEAR)
            count_spills(e, own, operand->registers * (is_own ? 100 : RELOAD));
        operand->latest_use = ref;
        start = UTIL_MAX(start, operand->ready * is_own);
        if (operand->last_use == ref)
            release(e, *source);
    }
    value *result = &e->values[ref];
    result->ready = start + PER_CYCLE * t.latency;
    result->latest_use = ref;
    e->clock += t.issue;
    own->live += result->registers;
    own->carried += result->last_use == UINT32_MAX ? result->registers : 0;
    own->diverges |= node->op == DAG_any;
    own->repeated += t.issue * e->differs[ref];
    own->shared += t.issue * !e->differs[ref];
}

/* Of a whole run. */
static uint64_t cost_of(const estimator *e, const estimate *own, unsigned choice)
{
    uint64_t spilling = (uint64_t)own->unhoused[choice] * SPILL_COST / 100;
    uint64_t issuing = own->shared + ((own->repeated + spilling) << choice);
    uint64_t size = (uint64_t)(own->repeated + own->inner_size) << choice;
    if (size > DECODED)
        issuing += issuing * (size - DECODED) / size * DECODING / 100;
    uint64_t waiting = e->clock - own->start - own->inner_time;
    return UTIL_MAX(issuing, waiting) + UTIL_MIN(issuing, waiting) * UNHIDDEN / 100 +
           own->inner[choice];
}

static void end_loop(estimator *e)
{
    const dag_node *nodes = e->program->nodes;
    const estimate *own = &util_pop(&e->open);
    estimate *outer = &util_last(&e->open);
    for (dag_ref phi = own->opening + 1; nodes[phi].op == DAG_phi; phi++)
        e->clock = UTIL_MAX(e->clock, e->values[nodes[phi].src[1]].ready);
    uint32_t counted = nodes[own->opening].marker.trips;
    uint32_t trips = e->open.count > DEEPEST_WEIGHED ? 1
                     : counted                       ? UTIL_MIN(counted, MOST_WEIGHED_TRIPS)
                                                     : ASSUMED_TRIPS;
    uint32_t divergence = own->diverges && !counted ? DIVERGENCE : 0;
    for (unsigned choice = 0; choice < CHOICES; choice++)
        outer->inner[choice] += cost_of(e, own, choice) * trips * (100 + choice * divergence) / 100;
    outer->live += own->live - own->carried;
    outer->inner_size += own->repeated + own->inner_size;
    outer->inner_time += e->clock - own->start;
}

/* A loop may be waiting for a lock that another subgroup holds, which in step it would never get.
 */
static bool may_wait_for_others(const dag_node *node)
{
    return node->op == DAG_atomic || (dag_is_load(node) && node->access.is_coherent);
}

/* Gives false if the program must not be interleaved. */
static bool estimate_program(estimator *e, util_arena *arena)
{
    const dag_node *nodes = e->program->nodes;
    uint32_t last_ready = 0;
    util_push(arena, &e->open, (estimate){0});
    for (dag_ref ref = 1; ref < e->program->count; ref++) {
        if (e->open.count > 1 && may_wait_for_others(&nodes[ref]))
            return false;
        if (nodes[ref].flags & DAG_SELDOM) /* its arm has no constructs */
            while (nodes[ref].op != DAG_end_if)
                ref++;
        else if (nodes[ref].op == DAG_loop)
            util_push(arena, &e->open, (estimate){ref, .start = e->clock});
        else if (nodes[ref].op == DAG_end_loop)
            end_loop(e);
        else
            issue(e, ref);
        last_ready = UTIL_MAX(last_ready, e->values[ref].ready);
    }
    e->clock += (UTIL_MAX(last_ready, e->clock) - e->clock) * TAIL / 100;
    return true;
}

/* What is left of compile time for each vector that runs. A fragment shader is likely to run far
 * more of them. */
static uint64_t cost_of_compiling(const dag_program *program, unsigned choice)
{
    return ((uint64_t)program->count << choice) / (program->interface->tiling ? 16 : 4);
}

static bool fits(const dag_program *program, const dag_target *target, uint32_t vectors)
{
    return program->count * vectors <= MOST_NODES &&
           program->private_bytes * target->lanes * vectors <= MOST_PRIVATE_BYTES;
}

uint32_t gll_dag_choose_run(const dag_program *program, const dag_target *target,
                            const bool *differs, uint32_t longest, util_arena *arena)
{
    if (!fits(program, target, 2))
        return 1;
    estimator e = {program, target, differs,
                   .values = UTIL_NEW_ARRAY(arena, value, program->count)};
    describe_values(&e);
    if (!estimate_program(&e, arena))
        return 1;
    uint64_t costs[CHOICES];
    unsigned best = 0;
    for (unsigned choice = 0; 1u << choice <= longest; choice++) {
        costs[choice] =
            (cost_of(&e, e.open.items, choice) >> choice) + cost_of_compiling(program, choice);
        if (fits(program, target, 1u << choice) && costs[choice] < costs[best])
            best = choice;
    }
    return 1u << best;
}
