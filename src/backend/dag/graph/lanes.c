/* The operations between lanes. They read every lane, idle or not, so they float and are shared as
 * pure ones are. What must count only the lanes that run has the mask among its operands:
 *
 *     if c                                m = band mask, c
 *       r = running              =>
 *       n = ballot (band r, b)            n = ballot (band m, b)
 *
 * So two ballots under different control differ, and one stays in a loop that lanes leave. Every
 * target shuffles by a constant, and by a uniform lane if its scalar unit takes the result. Without
 * the general shuffle, each bit of the lane chooses between two halves.
 */
#include "backend/dag/graph/graph.h"

static dag_ref make(dag_graph *g, dag_node node, unsigned unit)
{
    node.type = DAG_WORD;
    node.count = gll_dag_ops[node.op].operand_count;
    node.flags = g->is_vector ? (uint8_t)unit : 0;
    return gll_dag_intern(g, &node);
}

dag_ref gll_dag_ballot(dag_graph *g, dag_ref holds, uint32_t component)
{
    if (holds == DAG_FALSE || 32 * component >= g->target->lanes)
        return DAG_ZERO;
    dag_node node = {.op = DAG_ballot, .access = {0}};
    node.src[0] = g->is_vector ? gll_dag_as_vector(g, holds) : holds;
    node.component = component;
    node.maximum = (uint32_t)util_low_mask(UTIL_MIN(g->target->lanes, 32));
    return make(g, node, DAG_EITHER_UNIT);
}

dag_ref gll_dag_any_in_run(dag_graph *g, dag_ref holds)
{
    if (dag_is_immediate(&g->nodes[holds]))
        return holds;
    dag_node node = {DAG_any, DAG_BOOL, .count = 1, .src = {holds}, .access = {0}};
    node.asks_run = true;
    if (g->is_vector) {
        node.flags = DAG_EITHER_UNIT;
        node.src[0] = gll_dag_as_vector(g, holds);
    }
    return gll_dag_intern(g, &node);
}

dag_ref gll_dag_swizzle(dag_graph *g, dag_ref value, uint32_t keep, uint32_t flip)
{
    uint32_t bits = UTIL_MIN(g->target->lanes, IR_WIDEST_SWIZZLE) - 1;
    if (dag_is_uniform(g, value) || !((~keep | flip) & bits))
        return value;
    dag_node node = {.op = DAG_swizzle, .src = {value}, .access = {0}};
    node.src[1] = dag_word(g, keep & bits);
    node.src[2] = dag_word(g, flip & bits);
    return make(g, node, 0);
}

/* A shuffle from the `count` lanes that start at `first`. */
static dag_ref choose_among(dag_graph *g, dag_ref value, dag_ref lane, uint32_t first,
                            uint32_t count)
{
    if (count == 1)
        return gll_dag_shuffle(g, value, dag_word(g, first));
    dag_ref lower = choose_among(g, value, lane, first, count / 2);
    dag_ref upper = choose_among(g, value, lane, first + count / 2, count / 2);
    dag_ref is_lower = dag_op2(g, DAG_ieq, dag_imm(g, DAG_iand, lane, count / 2), DAG_ZERO);
    return gll_dag_select(g, is_lower, lower, upper);
}

dag_ref gll_dag_shuffle(dag_graph *g, dag_ref value, dag_ref lane)
{
    const dag_target *target = g->target;
    if (dag_is_uniform(g, value))
        return value;
    const dag_node *index = &g->nodes[lane], *flip = &g->nodes[index->src[1]];
    if (index->op == DAG_ixor && dag_is(g, index->src[0], DAG_lane) && flip->op == DAG_const &&
        flip->bits < IR_WIDEST_SWIZZLE)
        return gll_dag_swizzle(g, value, UINT32_MAX, (uint32_t)flip->bits);
    dag_node node = {.op = DAG_shuffle, .src = {value, lane}, .access = {0}};
    if (!g->is_vector)
        return make(g, node, 0);
    if (target->scalar[DAG_shuffle] && dag_is_uniform(g, lane)) {
        node.src[1] = gll_dag_as_scalar(g, lane);
        return make(g, node, DAG_EITHER_UNIT);
    }
    if (!target->has[DAG_shuffle] && !dag_is(g, lane, DAG_const))
        return choose_among(g, value, lane, 0, target->lanes);
    node.src[1] = gll_dag_as_vector(g, lane);
    return make(g, node, g->nodes[lane].flags & DAG_UNIFORM);
}
