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
#include "backend/dag/translate/branch.h"

typedef struct dag_change {
    uint32_t cell;
    dag_cell before;
    dag_ref after_then; /* once the first arm has ended */
} dag_change;

typedef struct dag_branch {
    dag_ref condition;
    dag_ref opening; /* the `if` in the graph */
    dag_ref marker;  /* that, or its `else` */
    uint32_t first_change;
    uint32_t outer_arm;
} dag_branch;

uint32_t gll_dag_new_cell(dag_translator *t, dag_ref value)
{
    util_push(t->g->arena, &t->cells, (dag_cell){value, t->branches->arm});
    if (t->branches->arm != t->branches->block_arm)
        gll_dag_declare_cell(t, t->cells.count - 1, value);
    return t->cells.count - 1;
}

void gll_dag_log_change(dag_translator *t, uint32_t cell)
{
    dag_cell *held = &t->cells.items[cell];
    util_push(t->g->arena, &t->branches->log, (dag_change){cell, *held, held->value});
    held->arm = t->branches->arm;
}

/* In `if (c) break; int x = 1; ...` the declaration lies in the second arm of a branch, which may
 * end while x is still in scope. So x counts as declared, and undefined, from its block's start. */
void gll_dag_declare_cell(dag_translator *t, uint32_t cell, dag_ref value)
{
    if (t->branches->arm == t->branches->block_arm) {
        t->cells.items[cell] = (dag_cell){value, t->branches->arm};
        return;
    }
    t->cells.items[cell] =
        (dag_cell){gll_dag_undef(t->g, t->g->nodes[value].type), t->branches->block_arm};
    dag_set_cell(t, cell, value);
}

void gll_dag_begin_if(dag_translator *t, dag_ref condition)
{
    dag_ref marker = gll_dag_next_marker(t->g, 0, DAG_if, condition);
    util_push(t->g->arena, &t->branches->open,
              (dag_branch){condition, marker, marker, t->branches->log.count, t->branches->arm});
    t->branches->arm = ++t->branches->numbered;
}

/* Both arms share one log, and the cells in it stay marked with the one arm number. */
void gll_dag_begin_else(dag_translator *t)
{
    dag_branch *branch = &util_last(&t->branches->open);
    branch->marker = gll_dag_next_marker(t->g, branch->marker, DAG_else, 0);
    for (uint32_t i = branch->first_change; i < t->branches->log.count; i++) {
        dag_change *change = &t->branches->log.items[i];
        change->after_then = dag_cell_value(t, change->cell);
        t->cells.items[change->cell].value = change->before.value;
    }
}

/* An undefined value may as well be the other, if that is there before the `if`. */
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
    dag_branch branch = util_pop(&t->branches->open);
    uint32_t end = t->branches->log.count;
    dag_spend(t, end - branch.first_change);
    gll_dag_next_marker(t->g, branch.marker, DAG_end_if, 0);

    /* The outer arm logs at most one entry for each that is read, so the log is reused in place. */
    t->branches->arm = branch.outer_arm;
    t->branches->log.count = branch.first_change;
    for (uint32_t i = branch.first_change; i < end; i++) {
        dag_change change = t->branches->log.items[i];
        dag_ref after_else = dag_cell_value(t, change.cell);
        t->cells.items[change.cell] = change.before;
        dag_set_cell(t, change.cell, merge(t->g, &branch, change.after_then, after_else));
    }
}

void gll_dag_end_ifs(dag_translator *t, uint32_t depth)
{
    while (t->branches->open.count > depth)
        end_if(t);
}
