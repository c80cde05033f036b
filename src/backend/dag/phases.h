/* The phases of gll_dag_compile, in order. */
#ifndef GLL_BACKEND_DAG_PHASES_H
#define GLL_BACKEND_DAG_PHASES_H

#include "backend/dag/graph/graph.h"

/* Builds the scalar graph, and fills in the private size and the table of `program`. */
void gll_dag_translate(dag_graph *g, const ir_shader *shader, dag_program *program);

/* Sets DAG_UNIFORM and DAG_SCALAR on the scalar graph's live nodes, as they will be. */
void gll_dag_find_uniform(dag_graph *g);

/* Builds the vector graph from the scalar graph's live nodes. */
void gll_dag_vectorise(dag_graph *g, dag_graph *scalar, const dag_program *program);

/* Places and orders the vector graph's live nodes, as those of `program`. */
void gll_dag_schedule(dag_graph *g, dag_program *program, util_arena *arena);

#endif
