/* The pass from the invocation graph to the vector graph, which runs an invocation in each lane.
 * Divergent control becomes masks and selects, addresses take the target's forms, and neighbouring
 * loads and stores are joined. Where `c` differs between lanes:
 *
 *     if c                                m = band mask, c
 *       store p, a, true          =>      store p, a, m
 *     else;  end_if                       x = select c, a, b
 *     x = merge c, a, b
 *
 * It copies node by node. A node of the invocation graph is called old. A value's unit is its
 * DAG_UNIFORM and DAG_SCALAR flags: both for the scalar unit, and fewer for the vector unit.
 */
#ifndef GLL_BACKEND_DAG_VECTORISE_VECTORISE_H
#define GLL_BACKEND_DAG_VECTORISE_VECTORISE_H

#include "backend/dag/graph/graph.h"

/* A value as rest + lanes * lane + constant, modulo 2^32. */
typedef struct dag_linear {
    dag_ref rest;
    uint32_t lanes;
    uint32_t constant;
} dag_linear;

typedef struct dag_vectoriser {
    dag_graph *g;
    const dag_node *old;
    uint32_t old_count;
    const dag_program *program;
    dag_ref *value_map;    /* by old node: its value here, or 0 */
    const bool *differs;   /* by old node: between the vectors of a run; null if that is moot */
    uint32_t *cost_before; /* by old node: the cost of all live ones before it; if.c makes it */

    dag_ref mask;        /* the lanes that are running */
    dag_ref budget;      /* what is left of the loop budget, or 0 if the launch counts it */
    uint32_t free_trips; /* a loop with at most so many needs no counting here */
    dag_ref read_states[DAG_SPACE_COUNT]; /* the state that the latest load has read */

    /* Most accesses have the index of the one before. Its parts, without the lane and with it. */
    dag_ref latest_index[2];
    dag_linear latest_parts[2];
    /* Likewise its clamped address, while no known bits change. */
    struct dag_clamp {
        dag_ref index;
        uint32_t stride;
        dag_ref address;
    } latest_clamp;
} dag_vectoriser;

/* ---- vectorise.c, if.c and loop.c ---- */

/* Takes the old nodes after `first` and before `end`. */
void gll_dag_vectorise_between(dag_vectoriser *v, dag_ref first, dag_ref end);

/* Each takes the construct at `opening`, and returns its last node. */
dag_ref gll_dag_vectorise_if(dag_vectoriser *v, dag_ref opening);
dag_ref gll_dag_vectorise_loop(dag_vectoriser *v, dag_ref opening);

/* ---- uniformity.c ---- */

/* Sets DAG_UNIFORM and DAG_SCALAR on the invocation graph's live nodes. */
void gll_dag_find_uniform(dag_graph *g, const bool *differs);

/* The vectors of a run share their control. So a condition on which they may disagree is treated as
 * divergent, even if it is uniform. */
static inline bool dag_splits_run(const bool *differs, dag_ref marker)
{
    return differs && differs[marker];
}

/* ---- address.c ---- */

/* These take an old node. */
dag_ref gll_dag_vectorise_load(dag_vectoriser *v, const dag_node *load);
dag_ref gll_dag_vectorise_write(dag_vectoriser *v, const dag_node *write);

/* The lane stays in the rest unless it `takes_lanes`. */
dag_linear gll_dag_split(dag_graph *g, dag_ref value, bool takes_lanes);

/* The unit of a load whose address is DAG_SCALAR. */
static inline unsigned dag_unit_of_load(const dag_target *target, dag_access access)
{
    if (access.space == DAG_PRIVATE || access.lane_stride)
        return 0;
    return target->scalar_spaces >> access.space & 1 && access.bytes >= 4 ? DAG_EITHER_UNIT
                                                                          : DAG_UNIFORM;
}

static inline unsigned dag_unit_of(const dag_graph *g, dag_ref value)
{
    return g->nodes[value].flags & DAG_EITHER_UNIT;
}

/* A value as a phi of this unit takes it. */
static inline dag_ref dag_for_unit(dag_graph *g, dag_ref value, unsigned unit)
{
    return unit & DAG_SCALAR ? gll_dag_as_scalar(g, value) : gll_dag_as_vector(g, value);
}

/* Adds a phi whose operands are already fit for its unit. */
static inline dag_ref dag_phi(dag_graph *g, dag_ref first, dag_ref second, uint8_t unit)
{
    return gll_dag_append(
        g, &(dag_node){DAG_phi, g->nodes[first].type, unit, .count = 2, .src = {first, second}});
}

/* How many old nodes of one kind follow a marker: its merges, phis or exits. */
static inline uint32_t dag_run_length(const dag_vectoriser *v, dag_ref marker, dag_op op)
{
    dag_ref end = marker + 1;
    while (end < v->old_count && v->old[end].op == op)
        end++;
    return end - marker - 1;
}

#endif
