/* The values of variables across branches. Each arm logs the slots that it changes, so that ending
 * a branch costs only as much as its arms did. */
#include "backend/dag/translate/translate.h"

uint32_t gll_dag_new_slot(dag_translator *t, dag_ref value)
{
    util_push(t->g->arena, &t->slots, (dag_slot){value, t->arm});
    if (t->arm != t->block_arm)
        gll_dag_declare_slot(t, t->slots.count - 1, value);
    return t->slots.count - 1;
}

void gll_dag_log_change(dag_translator *t, uint32_t slot)
{
    dag_slot *held = &t->slots.items[slot];
    util_push(t->g->arena, &t->changes, (dag_change){slot, *held, held->value});
    held->arm = t->arm;
}

/* The rest of a block may be the second arm of a branch that ends before the block does. So a slot
 * counts as declared, and undefined, from the block's start. */
void gll_dag_declare_slot(dag_translator *t, uint32_t slot, dag_ref value)
{
    if (t->arm == t->block_arm) {
        t->slots.items[slot] = (dag_slot){value, t->arm};
        return;
    }
    t->slots.items[slot] = (dag_slot){gll_dag_undef(t->g, t->g->nodes[value].type), t->block_arm};
    dag_set_slot(t, slot, value);
}

void gll_dag_begin_if(dag_translator *t, dag_ref condition)
{
    dag_ref marker = gll_dag_next_marker(t->g, 0, DAG_if, condition);
    util_push(t->g->arena, &t->branches,
              (dag_branch){condition, marker, marker, t->changes.count, t->arm});
    t->arm = ++t->arms;
}

/* Both arms share one log, and the slots in it stay marked with the one arm number. */
void gll_dag_begin_else(dag_translator *t)
{
    dag_branch *branch = &util_last(&t->branches);
    branch->marker = gll_dag_next_marker(t->g, branch->marker, DAG_else, 0);
    for (uint32_t i = branch->first_change; i < t->changes.count; i++) {
        dag_change *change = &t->changes.items[i];
        change->after_then = dag_slot_value(t, change->slot);
        t->slots.items[change->slot].value = change->before.value;
    }
}

static dag_ref merge(dag_graph *g, const dag_branch *branch, dag_ref a, dag_ref b)
{
    if (a == b || (dag_is(g, b, DAG_undef) && a < branch->opening))
        return a;
    if (dag_is(g, a, DAG_undef) && b < branch->opening)
        return b;
    if (a == DAG_TRUE && b == DAG_FALSE)
        return branch->condition;
    return gll_dag_append(g, &(dag_node){.op = DAG_merge,
                                         .type = g->nodes[a].type,
                                         .count = 3,
                                         .src = {branch->condition, a, b}});
}

static void end_if(dag_translator *t)
{
    dag_branch branch = util_pop(&t->branches);
    uint32_t end = t->changes.count;
    dag_spend(t, end - branch.first_change);
    gll_dag_next_marker(t->g, branch.marker, DAG_end_if, 0);

    /* The outer arm logs at most one entry for each that is read, so the log is reused in place. */
    t->arm = branch.outer_arm;
    t->changes.count = branch.first_change;
    for (uint32_t i = branch.first_change; i < end; i++) {
        dag_change change = t->changes.items[i];
        dag_ref after_else = dag_slot_value(t, change.slot);
        t->slots.items[change.slot] = change.before;
        dag_set_slot(t, change.slot, merge(t->g, &branch, change.after_then, after_else));
    }
}

void gll_dag_end_ifs(dag_translator *t, uint32_t depth)
{
    while (t->branches.count > depth)
        end_if(t);
}
