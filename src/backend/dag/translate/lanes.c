/* Translates the intrinsics on lanes. Only words move, so a bool goes as 0 or 1, and a double as
 * its halves. */
#include "backend/dag/translate/translate.h"

/* `lane` is a shuffle's second argument, or 0 for a swizzle. */
static dag_ref move_word(dag_graph *g, const ir_stmt *call, dag_ref lane, dag_ref word)
{
    if (lane)
        return gll_dag_shuffle(g, word, lane);
    return gll_dag_swizzle(g, word, (uint32_t)call->src[2]->bits[0],
                           (uint32_t)call->src[3]->bits[0]);
}

static dag_ref move_component(dag_graph *g, const ir_stmt *call, dag_ref lane, dag_ref value)
{
    if (g->nodes[value].type == DAG_WORD)
        return move_word(g, call, lane, value);
    if (g->nodes[value].type == DAG_BOOL) {
        dag_ref word = gll_dag_select(g, value, dag_word(g, 1), DAG_ZERO);
        return dag_imm(g, DAG_ieq, move_word(g, call, lane, word), 1);
    }
    dag_ref low = move_word(g, call, lane, dag_op1(g, DAG_dlow, value));
    return dag_op2(g, DAG_dpack, low, move_word(g, call, lane, dag_op1(g, DAG_dhigh, value)));
}

void gll_dag_cross_lanes(dag_translator *t, const ir_stmt *call)
{
    dag_graph *g = t->g;
    ir_intrinsic intrinsic = call->function->intrinsic;
    if (intrinsic == IR_INTRINSIC_lane_is_running) {
        dag_push(t, gll_dag_append(g, &(dag_node){.op = DAG_running, .type = DAG_BOOL}));
    } else if (intrinsic == IR_INTRINSIC_lane_ballot) {
        dag_ref holds = gll_dag_value_of(t, call->src[1]);
        dag_push(t, gll_dag_ballot(g, holds, 0));
        dag_push(t, gll_dag_ballot(g, holds, 1));
    } else if (intrinsic == IR_INTRINSIC_lane_any) {
        dag_push(t, gll_dag_any_in_run(g, gll_dag_value_of(t, call->src[1])));
    } else {
        dag_ref lane =
            intrinsic == IR_INTRINSIC_lane_shuffle ? gll_dag_value_of(t, call->src[2]) : 0;
        for (uint32_t i = gll_dag_push(t, call->src[1]); i < t->stack.count; i++)
            t->stack.items[i] = move_component(g, call, lane, t->stack.items[i]);
    }
}
