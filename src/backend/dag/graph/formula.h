/* Integer division, for the translator. */
#ifndef GLL_BACKEND_DAG_GRAPH_FORMULA_H
#define GLL_BACKEND_DAG_GRAPH_FORMULA_H

#include "backend/dag/graph/graph.h"

typedef struct dag_division {
    dag_ref quotient;
} dag_division;

/* Truncates. Any value comes of a zero divisor or of overflow. */
dag_division gll_dag_divide(dag_graph *g, dag_ref dividend, dag_ref divisor, bool is_signed);

#endif
