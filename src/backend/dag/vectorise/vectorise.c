/* Walks the invocation graph's live nodes, and copies those that need no change. */
#include "backend/dag/vectorise/vectorise.h"

#include "backend/dag/interleave/interleave.h"
#include "backend/dag/phases.h"
#include "backend/dag/rules/rule.h"

/* Nested counted loops may run so many trips in all without touching the budget. */
enum { MOST_FREE_TRIPS = 4096 };

/* Folding again pays only where an operand has a new operation or a smaller maximum. */
static dag_ref copy_operation(dag_vectoriser *v, const dag_node *old)
{
    dag_graph *g = v->g;
    dag_node node = *old;
    bool may_fold = false;
    for (unsigned i = 0; i < node.count; i++) {
        node.src[i] = v->value_map[old->src[i]];
        if (!node.src[i])
            return 0;
        const dag_node *was = &v->old[old->src[i]], *is = &g->nodes[node.src[i]];
        may_fold |= (is->op != was->op && is->op != DAG_part) || is->maximum < was->maximum;
    }
    dag_ref folded =
        gll_dag_late_folds[old->op] ? gll_dag_fold_late(g, v->old, old, v->value_map) : 0;
    if (folded)
        return folded;
    if (!may_fold)
        return gll_dag_unfolded(g, &node);
    g->fast_math = old->flags & DAG_FAST_MATH;
    return gll_dag_op(g, node.op, node.src[0], node.src[1], node.src[2]);
}

static dag_ref copy_crossing(dag_vectoriser *v, const dag_node *old)
{
    dag_ref value = v->value_map[old->src[0]], lane = v->value_map[old->src[1]];
    if (!value)
        return 0;
    switch (old->op) {
    case DAG_ballot: return gll_dag_ballot(v->g, value, old->component);
    case DAG_any: return gll_dag_any_in_run(v->g, value);
    case DAG_shuffle: return lane ? gll_dag_shuffle(v->g, value, lane) : 0;
    default:
        return gll_dag_swizzle(v->g, value, (uint32_t)v->old[old->src[1]].bits,
                               (uint32_t)v->old[old->src[2]].bits);
    }
}

/* Gives 0 if an operand was never copied, because it comes from a construct that no lane runs. The
 * other pure nodes in such a construct are copied, since code that does run may share them. */
static dag_ref copy(dag_vectoriser *v, const dag_node *old)
{
    if (dag_op_is(old->op, DAG_OP_PURE))
        return copy_operation(v, old);
    if (dag_op_is(old->op, DAG_OP_CROSSES))
        return copy_crossing(v, old);
    if (old->op == DAG_running)
        return v->mask;
    if (old->count == 0)
        return gll_dag_intern(v->g, old);
    return old->op == DAG_load ? gll_dag_vectorise_load(v, old) : 0;
}

void gll_dag_vectorise_between(dag_vectoriser *v, dag_ref first, dag_ref end)
{
    for (dag_ref ref = first + 1; ref < end; ref++) {
        const dag_node *old = &v->old[ref];
        if (!dag_op_is(old->op, DAG_OP_EFFECT)) {
            if (old->uses && !v->value_map[ref])
                v->value_map[ref] = copy(v, old);
        } else if (v->mask == DAG_FALSE) {
            continue;
        } else if (old->op == DAG_if) {
            ref = gll_dag_vectorise_if(v, ref);
        } else if (old->op == DAG_loop) {
            ref = gll_dag_vectorise_loop(v, ref);
        } else if (old->count > 0) {
            v->value_map[ref] = gll_dag_vectorise_write(v, old);
        } else {
            gll_dag_effect(v->g, old);
        }
    }
}

static bool has_control(const dag_graph *g)
{
    for (dag_ref ref = 1; ref < g->count; ref++)
        if (dag_is(g, ref, DAG_loop) || dag_is(g, ref, DAG_if))
            return true;
    return false;
}

void gll_dag_vectorise(dag_graph *g, dag_graph *invocation, const dag_program *program)
{
    dag_vectoriser v = {
        .g = g,
        .old = invocation->nodes,
        .old_count = invocation->count,
        .program = program,
        .value_map = UTIL_NEW_ARRAY(g->arena, dag_ref, invocation->count),
        .mask = gll_dag_live_lanes(g, program->interface),
        .free_trips = MOST_FREE_TRIPS,
    };
    bool has_loops = dag_has_loop_from(invocation, 0);
    if (gll_dag_longest_run(program, g->target) > 1 && has_control(invocation))
        v.differs = gll_dag_find_differences(program, g->arena);
    if (has_loops)
        gll_dag_find_uniform(invocation, v.differs);

    /* A loop must never start without a lane, since it could then run for ever. */
    dag_ref guard = 0;
    if (has_loops && !g->target->hardware_launch) {
        v.budget = gll_dag_input(g, DAG_loop_budget, 0, UINT32_MAX);
        guard = gll_dag_next_marker(g, 0, DAG_if, gll_dag_as_scalar(g, v.mask));
    }
    gll_dag_vectorise_between(&v, 0, invocation->count);
    if (guard)
        gll_dag_next_marker(g, gll_dag_next_marker(g, guard, DAG_else, 0), DAG_end_if, 0);
}
