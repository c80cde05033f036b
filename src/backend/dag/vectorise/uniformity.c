/* Finds which values of the invocation graph are the same in every lane. The vector graph derives
 * that from each new node's operands, but a loop's phi is made before its back edge is.
 *
 * Every node starts as scalar and uniform, and each sweep takes away what an operand lacks:
 *
 *     n = phi 0, n + 1            stays uniform
 *     x = phi 0, x + local_id     the sum varies after one sweep, and the phi after two
 */
#include "backend/dag/vectorise/vectorise.h"

/* A sweep carries a change once around each loop. Longer chains are not worth following. */
enum { MOST_SWEEPS = 12 };

static unsigned unit_of_exit(const dag_node *nodes, const bool *differs, const dag_node *exit)
{
    dag_ref test = nodes[exit->marker.next].marker.next, end = nodes[test].marker.next;
    if (dag_splits_run(differs, test) || dag_splits_run(differs, end))
        return 0;
    return nodes[nodes[test].src[0]].flags & nodes[nodes[end].src[0]].flags;
}

/* A node's unit if all its operands are scalar. */
static unsigned best_unit(const dag_graph *g, const bool *differs, const dag_node *node)
{
    const dag_node *nodes = g->nodes;
    switch (node->op) {
    case DAG_atomic: return 0;
    case DAG_load: return dag_unit_of_load(g->target, node->access);
    case DAG_any:
    case DAG_ballot: return DAG_EITHER_UNIT;
    case DAG_exit: return unit_of_exit(nodes, differs, node);
    case DAG_phi:
    case DAG_merge:
    case DAG_element: return node->type == DAG_DOUBLE ? DAG_UNIFORM : DAG_EITHER_UNIT;
    default: return g->target->scalar[node->op] ? DAG_EITHER_UNIT : DAG_UNIFORM;
    }
}

/* What an `any`, a ballot or a shuffle reads does not count. */
static unsigned first_deciding_operand(const dag_graph *g, const dag_node *node)
{
    return node->op == DAG_any || node->op == DAG_ballot || node->op == DAG_shuffle ||
           dag_is_one_sided(g->nodes, node);
}

static void sweep(dag_graph *g, const bool *differs)
{
    for (dag_ref ref = 1; ref < g->count; ref++) {
        dag_node *node = &g->nodes[ref];
        if (!node->uses || node->count == 0 || !(node->flags & DAG_UNIFORM))
            continue;
        unsigned unit = best_unit(g, differs, node);
        for (unsigned i = first_deciding_operand(g, node); i < node->count; i++)
            unit &= g->nodes[node->src[i]].flags;
        node->flags &= DAG_FAST_MATH | unit;
    }
}

/* Whether each phi's flags hold for its back edge too. */
static bool is_settled(const dag_graph *g)
{
    for (const dag_node *node = g->nodes; node < g->nodes + g->count; node++)
        if (node->op == DAG_phi && node->uses && node->flags & ~g->nodes[node->src[1]].flags)
            return false;
    return true;
}

void gll_dag_find_uniform(dag_graph *g, const bool *differs)
{
    for (dag_ref ref = 1; ref < g->count; ref++)
        if (g->nodes[ref].count > 0)
            g->nodes[ref].flags |= DAG_EITHER_UNIT;

    for (unsigned sweeps = 0; sweeps < MOST_SWEEPS; sweeps++) {
        sweep(g, differs);
        if (is_settled(g))
            return;
    }
    for (dag_ref ref = 1; ref < g->count; ref++)
        if (dag_is(g, ref, DAG_phi))
            g->nodes[ref].flags = 0;
    sweep(g, differs);
}
