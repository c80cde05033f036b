/* The validator, which holds each form of the DAG to the contracts in dag.h and graph/graph.h. */
#ifndef GLL_BACKEND_DAG_VALIDATE_VALIDATE_H
#define GLL_BACKEND_DAG_VALIDATE_VALIDATE_H

#include "backend/dag/dag.h"

/* Fails with GLL_ERROR_INTERNAL at the first node that is wrong. Works in the job's scratch. */
void gll_dag_validate(gll_job *job, const dag_program *program, const dag_target *target);

/* ---- Its parts ---- */

typedef struct dag_validator {
    gll_job *job;
    const dag_program *program;
    const dag_target *target;
} dag_validator;

/* node.c: what a live node must be, given its operands and the target. */
void gll_dag_validate_node(const dag_validator *v, dag_ref ref);

/* flow.c: markers nest, and definitions dominate their uses. */
void gll_dag_validate_flow(const dag_validator *v);

/* Names the node by the number that it has in the form's dump. */
static inline void dag_require(const dag_validator *v, dag_ref ref, bool holds, const char *fault)
{
    static const char *const FORMS[] = {"program", "invocation graph", "vector graph"};
    unsigned op = v->program->nodes[ref].op;
    if (!holds)
        gll_fail(v->job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "in the DAG's %s, %%%u (%s) %s",
                 FORMS[v->program->form], ref, op < DAG_OP_COUNT ? gll_dag_ops[op].name : "?",
                 fault);
}

#endif
