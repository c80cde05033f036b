/* Assigning to cells, and the `if`s that merge what their arms assign. */
#ifndef GLL_BACKEND_DAG_TRANSLATE_BRANCH_H
#define GLL_BACKEND_DAG_TRANSLATE_BRANCH_H

#include "backend/dag/translate/translate.h"

/* Each `if` gets a number, which both its arms share; 0 stands for outside all of them. */
struct dag_branches {
    UTIL_ARRAY(struct dag_branch) open; /* the innermost last */
    UTIL_ARRAY(struct dag_change) log;
    uint32_t numbered;  /* how many there have been */
    uint32_t arm;       /* the number of the innermost open one */
    uint32_t block_arm; /* what `arm` was when the block in hand began */
};

uint32_t gll_dag_new_cell(dag_translator *t, dag_ref value);

/* Starts a new life for a cell, whose earlier value means nothing here. */
void gll_dag_declare_cell(dag_translator *t, uint32_t cell, dag_ref value);

/* Saves the value of a cell that this arm is about to change for the first time. */
void gll_dag_log_change(dag_translator *t, uint32_t cell);

static inline void dag_set_cell(dag_translator *t, uint32_t cell, dag_ref value)
{
    dag_cell *held = &t->cells.items[cell];
    if (held->value == value)
        return;
    if (held->arm != t->branches->arm)
        gll_dag_log_change(t, cell);
    held->value = value;
}

void gll_dag_begin_if(dag_translator *t, dag_ref condition);
void gll_dag_begin_else(dag_translator *t);

/* Ends the innermost `if`s, which are in their second arms, until `depth` are left. */
void gll_dag_end_ifs(dag_translator *t, uint32_t depth);

/* Cells that are declared from now on last no longer than the present arm. Returns the block_arm
 * to put back when the block ends. */
static inline uint32_t dag_begin_block(dag_translator *t)
{
    uint32_t outer = t->branches->block_arm;
    t->branches->block_arm = t->branches->arm;
    return outer;
}

#endif
