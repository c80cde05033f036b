/* Interleaving: one program runs two or four vectors of lanes in step, so that the processor has
 * other work while one of them waits for a result. Together they are a *run*.
 *
 * A run is neighbouring vectors of one group. In a tile, whose groups have only one, it is blocks
 * above one another. Each vector remains a subgroup of its own.
 */
#ifndef GLL_BACKEND_DAG_INTERLEAVE_INTERLEAVE_H
#define GLL_BACKEND_DAG_INTERLEAVE_INTERLEAVE_H

#include "backend/dag/dag.h"

/* ---- differences.c ---- */

/* How many vectors a run may have: 1, 2 or 4. */
uint32_t gll_dag_longest_run(const dag_program *program, const dag_target *target);

/* For each live node of an invocation graph or a program, whether it may differ between the
 * vectors of a run. */
const bool *gll_dag_find_differences(const dag_program *program, util_arena *arena);

/* Whether a node says which vector this is. It then rises by a fixed step from each to the next. */
static inline bool dag_names_vector(const dag_program *program, const dag_node *node)
{
    return program->interface->tiling ? node->op == DAG_group_id && node->component == 1
                                      : node->op == DAG_first_index;
}

/* ---- choose.c ---- */

/* How many vectors, up to `longest`, are likely to be best. */
uint32_t gll_dag_choose_run(const dag_program *program, const dag_target *target,
                            const bool *differs, uint32_t longest, util_arena *arena);

#endif
