/* Declaring variables and writing to them. */
#ifndef GLL_BACKEND_DAG_TRANSLATE_PLACE_H
#define GLL_BACKEND_DAG_TRANSLATE_PLACE_H

#include "backend/dag/translate/translate.h"

/* Two things show only during the walk, and make gll_dag_translate start it again: that an array
 * belongs in private memory, and that a local is used outside its block, which the tree allows. */
struct dag_locals {
    UTIL_ARRAY(uint32_t) scope;         /* the ids of the variables that are in scope */
    UTIL_ARRAY(const ir_var *) indexed; /* in cells, but met an index with many choices */
    uint32_t dynamic_indices;           /* how many accesses had an index that is no constant */
    bool may_move_to_memory;            /* false in the last attempt */
    bool has_escaped;                   /* a local was used outside its block */
    bool are_hoisted;                   /* so all are declared where their function starts */
};

/* Gives a variable that is the invocation's own its cells or its memory, and its first value. */
void gll_dag_declare(dag_translator *t, const ir_var *var);

/* Gives a variable its initializer's value, if it has one. */
void gll_dag_initialise(dag_translator *t, const ir_var *var);

/* Ends the scope of all but the first `count` variables that are in scope. */
void gll_dag_end_scope(dag_translator *t, uint32_t count);

dag_place gll_dag_place_of_variable(dag_translator *t, const ir_var *var);

/* Stores the components at `from` on the stack. `mask` is an assignment's. */
void gll_dag_write(dag_translator *t, const dag_place *place, unsigned mask, uint32_t from);

#endif
