/* Operations that become whole formulas: integer division and the transcendental functions. */
#ifndef GLL_BACKEND_DAG_GRAPH_FORMULA_H
#define GLL_BACKEND_DAG_GRAPH_FORMULA_H

#include "backend/dag/graph/graph.h"

typedef struct dag_division {
    dag_ref quotient;
    dag_ref remainder;
} dag_division;

/* Truncates. Any value comes of a zero divisor or of overflow. */
dag_division gll_dag_divide(dag_graph *g, dag_ref dividend, dag_ref divisor, bool is_signed);

/* x * y + z, fused where the target can. */
dag_ref gll_dag_multiply_add(dag_graph *g, dag_ref x, dag_ref y, dag_ref z);

/* IR_exp to IR_atan2 on floats, within GLSL's bounds. `y` is 0 for those with one operand. */
dag_ref gll_dag_transcendental(dag_graph *g, ir_op op, dag_ref x, dag_ref y);

#endif
