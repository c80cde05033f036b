/* Vectorises a loop. It repeats while any lane runs.
 *
 * Lanes leave a divergent loop at different times, but all go on computing, so a counter stays
 * uniform. A value that is used after the loop is therefore captured for each lane as it leaves:
 *
 *     loop                            loop
 *       x = phi x0, x >> 1              x = phi x0, x >> 1
 *       n = phi 0, n + 1                n = scalar phi 0, n + 1
 *                                       running = phi mask, passed
 *                                       kept = phi 0, select(passed, n + 1, kept)
 *                                       passed = running & x > 1
 *       break_if !(x > 1)               break_if !any(passed)
 *     end_loop false                  end_loop
 *     use(exit n, undef)              use(exit kept)
 *
 * There `kept` follows the phi `n`: the two are equal in the lanes that still run. The capture of
 * any other value v starts undefined, and takes select(running, v, kept) at the test.
 */
#include "backend/dag/vectorise/vectorise.h"

enum { DEEPEST_STEP = 3 };

typedef struct loop {
    dag_vectoriser *v;
    dag_ref opening, test, end; /* old */
    uint32_t phi_count;
    uint32_t exit_count;
    bool leaves_at_test;   /* its test is not uniform */
    bool leaves_at_bottom; /* it has another break */
    bool diverges;         /* lanes may leave at different times */

    dag_ref marker;
    dag_ref running; /* a phi, unless all lanes leave together at the test */
    dag_ref budget;  /* a phi, or 0 */
    struct carried {
        dag_ref phi;    /* 0 if the value never changes */
        uint32_t lanes; /* the value is the phi plus so many times the lane */
        bool captures;  /* the phi is also an exit's capture */
    } * carried;
    struct capture {
        dag_ref phi;
        dag_ref value; /* as of the test */
        /* An old phi that this one equals in the lanes that run, or null. */
        const dag_node *follows;
    } * captures;
} loop;

static const dag_node *phi_at(const loop *l, uint32_t index)
{
    return &l->v->old[l->opening + 1 + index];
}

static const dag_node *exit_at(const loop *l, uint32_t index)
{
    return &l->v->old[l->end + 1 + index];
}

static bool is_own_phi(const loop *l, const dag_node *old)
{
    return old >= phi_at(l, 0) && old < phi_at(l, l->phi_count);
}

/* Of an old marker's condition. */
static unsigned old_unit(const loop *l, dag_ref marker)
{
    if (dag_splits_run(l->v->differs, marker))
        return 0;
    return l->v->old[l->v->old[marker].src[0]].flags & DAG_EITHER_UNIT;
}

static bool is_invariant(const loop *l, dag_ref ref, unsigned depth)
{
    const dag_node *node = &l->v->old[ref];
    if (ref < l->opening || (node->count == 0 && node->op != DAG_undef))
        return true;
    bool invariant = depth > 0 && dag_op_is(node->op, DAG_OP_PURE);
    for (unsigned i = 0; i < node->count && invariant; i++)
        invariant = is_invariant(l, node->src[i], depth - 1);
    return invariant;
}

/* The old node that each iteration adds to a phi, if it is the same uniform one each time; or 0. */
static dag_ref fixed_step(const loop *l, const dag_node *phi)
{
    const dag_node *old = l->v->old, *next = dag_staying_value(old, phi->src[1]);
    for (unsigned side = 0; side < 2 && next->op == DAG_iadd; side++) {
        dag_ref step = next->src[!side];
        if (&old[next->src[side]] == phi && old[step].flags & DAG_UNIFORM &&
            is_invariant(l, step, DEEPEST_STEP))
            return step;
    }
    return 0;
}

static dag_ref plus_lanes(dag_graph *g, dag_ref value, uint32_t lanes)
{
    if (lanes == 0)
        return value;
    dag_ref lane = gll_dag_input(g, DAG_lane, 0, g->target->lanes - 1);
    return dag_op2(g, DAG_iadd, value, dag_imm(g, DAG_imul, lane, lanes));
}

/* Finds a phi's first value. An index that strides over the lanes is carried as lane 0's. */
static dag_ref entry_value(loop *l, uint32_t index, unsigned *unit)
{
    dag_graph *g = l->v->g;
    const dag_node *old = phi_at(l, index);
    dag_ref value = l->v->value_map[old->src[0]];
    *unit = old->flags & DAG_EITHER_UNIT;
    if (g->target->strided && !*unit && old->type == DAG_WORD && fixed_step(l, old)) {
        dag_linear parts = gll_dag_split(g, value, true);
        if (parts.lanes && dag_is_uniform(g, parts.rest)) {
            l->carried[index].lanes = parts.lanes;
            *unit = DAG_EITHER_UNIT;
            value = dag_imm(g, DAG_iadd, parts.rest, parts.constant);
        }
    }
    return dag_for_unit(g, value, *unit);
}

static dag_ref open_phi(dag_graph *g, dag_ref entry, unsigned unit)
{
    return dag_phi(g, entry, entry, unit);
}

static void close_phi(dag_graph *g, dag_ref phi, dag_ref next)
{
    next = dag_for_unit(g, next, dag_unit_of(g, phi));
    g->nodes[phi].src[1] = next;
}

/* The old phi that an exit takes at the test, if at the bottom it takes the same or that phi's
 * next value; otherwise null. */
static const dag_node *followed_phi(const loop *l, const dag_node *exit)
{
    const dag_node *old = l->v->old, *at_bottom = dag_staying_value(old, exit->src[1]);
    const dag_node *phi = old[exit->src[0]].op == DAG_undef ? at_bottom : &old[exit->src[0]];
    if (!l->diverges || !is_own_phi(l, phi))
        return NULL;
    const struct carried *item = &l->carried[phi - phi_at(l, 0)];
    bool follows = !l->leaves_at_bottom || at_bottom == phi ||
                   at_bottom == dag_staying_value(old, phi->src[1]);
    return follows && item->phi && !item->lanes ? phi : NULL;
}

/* A phi that is not uniform loses nothing by being frozen in the lanes that leave. So it serves as
 * the capture itself, for the first exit that follows it. */
static void open_capture(loop *l, struct capture *item, const dag_node *exit)
{
    dag_graph *g = l->v->g;
    item->follows = followed_phi(l, exit);
    if (!item->follows) {
        unsigned unit = exit->flags & (exit->type == DAG_DOUBLE ? DAG_UNIFORM : DAG_EITHER_UNIT);
        item->phi = open_phi(g, gll_dag_undef(g, exit->type), unit);
        return;
    }
    struct carried *own = &l->carried[item->follows - phi_at(l, 0)];
    if (own->captures || dag_is_uniform(g, own->phi)) {
        item->phi = open_phi(g, gll_dag_as_vector(g, g->nodes[own->phi].src[0]), 0);
    } else {
        item->phi = own->phi;
        own->captures = true;
    }
}

static void open_phis(loop *l)
{
    dag_vectoriser *v = l->v;
    dag_graph *g = v->g;
    for (uint32_t i = 0; i < l->phi_count; i++) {
        const dag_node *old = phi_at(l, i);
        if (!old->uses)
            continue;
        if (dag_staying_value(v->old, old->src[1]) == old) {
            v->value_map[l->opening + 1 + i] = v->value_map[old->src[0]];
            continue;
        }
        unsigned unit;
        dag_ref entry = entry_value(l, i, &unit);
        l->carried[i].phi = open_phi(g, entry, unit);
        v->value_map[l->opening + 1 + i] = plus_lanes(g, l->carried[i].phi, l->carried[i].lanes);
    }

    l->running = DAG_TRUE;
    if (l->diverges)
        l->running = open_phi(g, gll_dag_as_vector(g, v->mask), 0);
    else if (l->leaves_at_bottom)
        l->running = open_phi(g, DAG_TRUE, DAG_EITHER_UNIT);
    for (uint32_t i = 0; i < l->exit_count && l->running != DAG_TRUE; i++)
        if (exit_at(l, i)->uses)
            open_capture(l, &l->captures[i], exit_at(l, i));
}

/* `passed` are the lanes that passed the test, and `staying` those of them that go round again. */
static dag_ref next_capture(const loop *l, uint32_t index, dag_ref passed, dag_ref staying)
{
    const dag_vectoriser *v = l->v;
    dag_graph *g = v->g;
    const struct capture *item = &l->captures[index];
    const dag_node *exit = exit_at(l, index), *phi = item->follows;
    dag_ref at_bottom = v->value_map[exit->src[1]];

    if (!item->follows) {
        dag_ref earlier = l->leaves_at_test ? item->value : item->phi;
        if (!l->leaves_at_bottom)
            return earlier;
        return l->diverges ? gll_dag_select(g, passed, at_bottom, earlier) : at_bottom;
    }
    /* A capture that counts for itself saves the broadcast of a scalar counter. */
    dag_ref next = v->value_map[phi->src[1]], step = fixed_step(l, phi);
    if (step && phi->flags & DAG_SCALAR && g->target->broadcasts_words)
        next = at_bottom = dag_op2(g, DAG_iadd, item->phi, v->value_map[step]);
    if (dag_staying_value(v->old, exit->src[1]) == phi)
        return gll_dag_select(g, staying, next, item->phi);
    return gll_dag_select(g, passed, gll_dag_select(g, staying, next, at_bottom), item->phi);
}

static void close_phis(const loop *l, dag_ref passed)
{
    dag_vectoriser *v = l->v;
    dag_graph *g = v->g;
    dag_ref staying = dag_op1(g, DAG_bnot, v->value_map[v->old[l->end].src[0]]);
    if (l->diverges)
        staying = dag_op2(g, DAG_band, passed, staying);

    for (uint32_t i = 0; i < l->phi_count; i++) {
        const struct carried *item = &l->carried[i];
        const dag_node *old = phi_at(l, i);
        if (item->lanes)
            close_phi(g, item->phi,
                      dag_op2(g, DAG_iadd, item->phi, v->value_map[fixed_step(l, old)]));
        else if (item->phi)
            close_phi(g, item->phi, v->value_map[old->src[1]]);
    }
    for (uint32_t i = 0; i < l->exit_count; i++)
        if (l->captures[i].phi)
            close_phi(g, l->captures[i].phi, next_capture(l, i, passed, staying));
    if (l->running != DAG_TRUE)
        close_phi(g, l->running, staying);
    if (l->budget)
        close_phi(g, l->budget, v->budget);
}

/* Adds the test, and gives the lanes that pass it, if they diverge. */
static dag_ref add_test(loop *l)
{
    dag_vectoriser *v = l->v;
    dag_graph *g = v->g;
    dag_ref ends = v->value_map[v->old[l->test].src[0]], passed = l->running;
    for (uint32_t i = 0; i < l->exit_count; i++) {
        struct capture *item = &l->captures[i];
        item->value = item->follows ? item->phi : v->value_map[exit_at(l, i)->src[0]];
        if (item->phi && l->leaves_at_test)
            item->value = gll_dag_select(g, l->running, item->value, item->phi);
    }
    if (l->leaves_at_test) {
        passed = dag_op2(g, DAG_band, passed, dag_op1(g, DAG_bnot, ends));
        ends = DAG_FALSE;
    }
    dag_ref none_passes = dag_op1(g, DAG_bnot, gll_dag_as_scalar(g, passed));
    ends = dag_op2(g, DAG_bor, gll_dag_as_scalar(g, ends), none_passes);
    l->marker = gll_dag_next_marker(g, l->marker, DAG_break_if, gll_dag_as_scalar(g, ends));
    return passed;
}

/* A counter that rises from a known start keeps its sign. */
static bool never_negative(const loop *l, const dag_node *phi, uint32_t limit)
{
    const dag_node *old = l->v->old, *next = dag_staying_value(old, phi->src[1]);
    return old[phi->src[0]].maximum < DAG_SIGN && next->op == DAG_iadd &&
           &old[next->src[0]] == phi && (uint64_t)old[next->src[1]].maximum + limit <= DAG_SIGN;
}

/* In the BODY of `while (counter < limit)` a uniform counter is below the limit, which saves bounds
 * checks. Narrows its phi's known bits, and returns the phi, or 0, for the caller to restore. */
static dag_ref bound_counter(const loop *l)
{
    const dag_node *old = l->v->old, *ends = &old[old[l->test].src[0]], *test = &old[ends->src[0]];
    const dag_node *counter = &old[test->src[0]];
    uint32_t limit = old[test->src[1]].maximum;
    if (l->leaves_at_test || ends->op != DAG_bnot || !is_own_phi(l, counter) || limit == 0 ||
        !(test->op == DAG_ult || (test->op == DAG_ilt && never_negative(l, counter, limit))))
        return 0;
    dag_ref phi = l->carried[counter - phi_at(l, 0)].phi;
    if (phi) {
        l->v->g->nodes[phi].maximum = limit - 1;
        l->v->g->nodes[phi].possible =
            (uint32_t)util_low_mask((unsigned)util_highest_bit(limit) + 1);
    }
    return phi;
}

static dag_ref leave(dag_graph *g, dag_ref opening, dag_ref value)
{
    if (value < opening || dag_is_immediate(&g->nodes[value]))
        return value;
    return gll_dag_append(g, &(dag_node){.op = DAG_exit,
                                         .type = g->nodes[value].type,
                                         .flags = (uint8_t)dag_unit_of(g, value),
                                         .count = 1,
                                         .src = {value},
                                         .marker = {.next = opening}});
}

/* If a uniform test ends the loop, the lanes that still run take their values at the test. The
 * others left earlier at the bottom, and take their captures. */
static void add_exits(const loop *l, dag_ref opening)
{
    dag_vectoriser *v = l->v;
    dag_graph *g = v->g;
    dag_ref running = leave(g, opening, l->running);
    for (uint32_t i = 0; i < l->exit_count; i++) {
        const struct capture *item = &l->captures[i];
        if (!exit_at(l, i)->uses)
            continue;
        dag_ref value = leave(g, opening, item->value);
        if (item->phi && !item->follows && !l->leaves_at_test)
            value = gll_dag_select(g, running, value, leave(g, opening, item->phi));
        v->value_map[l->end + 1 + i] = value;
    }
}

static void spend_budget(dag_vectoriser *v)
{
    dag_graph *g = v->g;
    dag_ref spent = gll_dag_as_scalar(g, dag_op2(g, DAG_ieq, v->budget, DAG_ZERO));
    gll_dag_append(g, &(dag_node){.op = DAG_fail_if, .count = 1, .src = {spent}});
    v->budget = dag_imm(g, DAG_isub, v->budget, 1);
}

static loop describe(dag_vectoriser *v, dag_ref opening)
{
    loop l = {.v = v, .opening = opening, .test = v->old[opening].marker.next};
    l.end = v->old[l.test].marker.next;
    l.phi_count = dag_run_length(v, opening, DAG_phi);
    l.exit_count = dag_run_length(v, l.end, DAG_exit);
    l.leaves_at_test = !old_unit(&l, l.test);
    l.leaves_at_bottom = v->old[l.end].src[0] != DAG_FALSE;
    l.diverges = l.leaves_at_test || !old_unit(&l, l.end);
    l.carried = UTIL_NEW_ARRAY(v->g->arena, struct carried, l.phi_count);
    l.captures = UTIL_NEW_ARRAY(v->g->arena, struct capture, l.exit_count);
    return l;
}

dag_ref gll_dag_vectorise_loop(dag_vectoriser *v, dag_ref opening)
{
    dag_graph *g = v->g;
    loop l = describe(v, opening);
    dag_ref mask = v->mask;
    uint32_t free_trips = v->free_trips, trips = v->old[opening].marker.trips;
    bool is_free = trips == 1 || (trips > 0 && trips <= free_trips);
    v->free_trips = is_free ? free_trips / trips : 0;

    dag_ref first = l.marker = gll_dag_next_marker(g, 0, DAG_loop, 0);
    g->nodes[first].marker.trips = trips;
    open_phis(&l);
    if (v->budget)
        v->budget = l.budget = open_phi(g, v->budget, DAG_EITHER_UNIT);
    v->mask = l.diverges ? l.running : dag_op2(g, DAG_band, mask, l.running);
    gll_dag_vectorise_between(v, opening + l.phi_count, l.test);

    dag_ref passed = add_test(&l);
    /* Even a body that is never reached has to give the phis their values. */
    v->mask = !l.diverges ? mask : passed == DAG_FALSE ? l.running : passed;
    if (v->budget && !is_free)
        spend_budget(v);
    dag_ref counter = bound_counter(&l);
    v->latest_clamp.index = 0;
    gll_dag_vectorise_between(v, l.test, l.end);
    v->latest_clamp.index = 0;
    gll_dag_derive_known_bits(g->nodes, &g->nodes[counter]);
    close_phis(&l, passed);
    gll_dag_next_marker(g, l.marker, DAG_end_loop, 0);

    add_exits(&l, first);
    if (l.budget && g->nodes[l.budget].src[1] == l.budget)
        v->budget = g->nodes[l.budget].src[0];
    else if (l.budget)
        v->budget = leave(g, first, l.budget);
    v->mask = mask;
    v->free_trips = free_trips;
    return l.end + l.exit_count;
}
