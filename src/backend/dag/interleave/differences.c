/* Finds what may differ between the vectors of a run. That is another question than whether a value
 * differs between the lanes of one vector:
 *
 *                                     between lanes     between vectors
 *     a uniform, a loop's counter     no                no
 *     lane                            yes               no
 *     first_index, a ballot           no                yes
 *     first_index + lane              yes               yes
 */
#include "backend/dag/interleave/interleave.h"

#include "backend/dag/graph/graph.h"

/* A sweep carries a change once around each loop. Longer chains are not worth following. */
enum { MOST_SWEEPS = 12 };

/* Known bits promise that no vector lies beyond its group, so runs must fill the group exactly. */
uint32_t gll_dag_longest_run(const dag_program *program, const dag_target *target)
{
    uint32_t longest = UTIL_MAX(target->longest_run, 1);
    uint32_t vectors = dag_vectors_in_group(program->interface, target->lanes);
    while (!program->interface->tiling && vectors % longest != 0)
        longest /= 2;
    return longest;
}

static bool differs_by_itself(const dag_program *program, const dag_node *node)
{
    return dag_names_vector(program, node) || node->op == DAG_running || node->op == DAG_atomic ||
           (dag_op_is(node->op, DAG_OP_ACCESSES) && node->access.space == DAG_PRIVATE);
}

static bool may_differ(const dag_program *program, const bool *differs, const dag_node *node)
{
    const dag_node *nodes = program->nodes;
    if (dag_op_is(node->op, DAG_OP_PURE))
        return differs[node->src[0]] | differs[node->src[1]] | differs[node->src[2]];
    if (node->op == DAG_any && (node->asks_run || !(nodes[node->src[0]].flags & DAG_UNIFORM)))
        return false; /* it covers the whole run, unless it only moves a uniform bool */
    bool result = differs_by_itself(program, node);
    if (node->op == DAG_exit) {
        dag_ref test = nodes[node->marker.next].marker.next;
        result = differs[test] || differs[nodes[test].marker.next];
    }
    for (unsigned i = dag_is_one_sided(nodes, node); i < node->count; i++)
        result |= differs[node->src[i]];
    return result;
}

/* Gives false if a back edge has brought a phi something new. */
static bool sweep(const dag_program *program, bool *differs)
{
    const dag_node *nodes = program->nodes;
    dag_ref first_phi = program->count, last_phi = 0;
    for (dag_ref ref = 1; ref < program->count; ref++) {
        if (!differs[ref] && dag_is_live(&nodes[ref]))
            differs[ref] = may_differ(program, differs, &nodes[ref]);
        if (nodes[ref].op == DAG_phi) {
            first_phi = UTIL_MIN(first_phi, ref);
            last_phi = nodes[ref].src[1] > ref ? ref : last_phi;
        }
    }
    for (dag_ref ref = first_phi; ref <= last_phi; ref++)
        if (nodes[ref].op == DAG_phi && nodes[ref].uses &&
            differs[nodes[ref].src[1]] > differs[ref])
            return false;
    return true;
}

const bool *gll_dag_find_differences(const dag_program *program, util_arena *arena)
{
    bool *differs = UTIL_NEW_ARRAY(arena, bool, program->count);
    for (unsigned sweeps = 0; sweeps < MOST_SWEEPS; sweeps++)
        if (sweep(program, differs))
            return differs;
    for (dag_ref ref = 1; ref < program->count; ref++)
        differs[ref] |= program->nodes[ref].op == DAG_phi;
    sweep(program, differs);
    return differs;
}
