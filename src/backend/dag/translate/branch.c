/* The values of variables across branches. A cell that an `if` changes gets a merge after it:
 *
 *     x = 1; y = 2;
 *     if (c) x = a; else y = b;
 * becomes
 *     if c;  else;  end_if
 *     x = merge c, a, 1
 *     y = merge c, 2, b
 *
 * The first write to a cell inside an `if` logs its earlier value. The `else` restores the logged
 * cells, and the end_if merges them. So a branch costs as much as its arms change, however many
 * variables there are.
 */
#include "backend/dag/translate/translate.h"

uint32_t gll_dag_new_cell(dag_translator *t, dag_ref value)
{
    util_push(t->g->arena, &t->cells, (dag_cell){value, t->arm});
    if (t->arm != t->block_arm)
        gll_dag_declare_cell(t, t->cells.count - 1, value);
    return t->cells.count - 1;
}

void gll_dag_log_change(dag_translator *t, uint32_t cell)
{
    dag_cell *held = &t->cells.items[cell];
    util_push(t->g->arena, &t->changes, (dag_change){cell, *held, held->value});
    held->arm = t->arm;
}

/* In `if (c) break; int x = 1; ...` the declaration lies in the second arm of a branch, which may
 * end while x is still in scope. So x counts as declared, and undefined, from its block's start. */
void gll_dag_declare_cell(dag_translator *t, uint32_t cell, dag_ref value)
{
    if (t->arm == t->block_arm) {
        t->cells.items[cell] = (dag_cell){value, t->arm};
        return;
    }
    t->cells.items[cell] = (dag_cell){gll_dag_undef(t->g, t->g->nodes[value].type), t->block_arm};
    dag_set_cell(t, cell, value);
}

void gll_dag_begin_if(dag_translator *t, dag_ref condition)
{
    dag_ref marker = gll_dag_next_marker(t->g, 0, DAG_if, condition);
    util_push(t->g->arena, &t->branches,
              (dag_branch){condition, marker, marker, t->changes.count, t->arm});
    t->arm = ++t->arms;
}

/* Both arms share one log, and the cells in it stay marked with the one arm number. */
void gll_dag_begin_else(dag_translator *t)
{
    dag_branch *branch = &util_last(&t->branches);
    branch->marker = gll_dag_next_marker(t->g, branch->marker, DAG_else, 0);
    for (uint32_t i = branch->first_change; i < t->changes.count; i++) {
        dag_change *change = &t->changes.items[i];
        change->after_then = dag_cell_value(t, change->cell);
        t->cells.items[change->cell].value = change->before.value;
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
        dag_ref after_else = dag_cell_value(t, change.cell);
        t->cells.items[change.cell] = change.before;
        dag_set_cell(t, change.cell, merge(t->g, &branch, change.after_then, after_else));
    }
}

void gll_dag_end_ifs(dag_translator *t, uint32_t depth)
{
    while (t->branches.count > depth)
        end_if(t);
}
