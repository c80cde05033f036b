/* The phases of gll_dag_compile, in order. */
#ifndef GLL_BACKEND_DAG_PHASES_H
#define GLL_BACKEND_DAG_PHASES_H

#include "backend/dag/graph/graph.h"

/* Builds the invocation graph, and fills in the private size and the table of `program`. */
void gll_dag_translate(dag_graph *g, const ir_shader *shader, dag_program *program);

/* Builds the vector graph from the invocation graph's live nodes. */
void gll_dag_vectorise(dag_graph *g, dag_graph *invocation, const dag_program *program);

/* Builds `program` from the vector graph's live nodes. */
void gll_dag_schedule(dag_graph *g, dag_program *program, util_arena *arena);

/* Keeps the uniform work of `program`'s loops in DAG_MEMO, from one run to the next. */
void gll_dag_memoise(dag_program *program, util_arena *arena);

/* Makes `program` one for a run of several vectors of lanes, where the target gains by it. */
void gll_dag_interleave(dag_program *program, const dag_target *target, util_arena *arena);

#endif
