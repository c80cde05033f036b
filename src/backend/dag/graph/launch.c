/* Computes the built-ins so that what is uniform stays apart from the lane. */
#include "backend/dag/graph/graph.h"

static uint32_t group_total(const ir_interface *interface)
{
    return interface->group_size[0] * interface->group_size[1] * interface->group_size[2];
}

dag_ref gll_dag_first_index(dag_graph *g, const ir_interface *interface)
{
    uint32_t last = (group_total(interface) - 1) & ~(g->target->lanes - 1);
    return gll_dag_input(g, DAG_first_index, 0, last);
}

static dag_ref plus_lane(dag_graph *g, dag_ref first)
{
    return dag_op2(g, DAG_iadd, first, gll_dag_input(g, DAG_lane, 0, g->target->lanes - 1));
}

/* Whether the lanes that have invocations lie along x, one after the other. */
static bool lanes_form_row(const dag_graph *g, const ir_interface *interface)
{
    uint32_t width = interface->group_size[0];
    return width % g->target->lanes == 0 || width == group_total(interface);
}

static dag_ref coordinate(dag_graph *g, const ir_interface *interface, dag_ref index, unsigned axis)
{
    uint32_t size = interface->group_size[axis], below = 1;
    for (unsigned i = 0; i < axis; i++)
        below *= interface->group_size[i];
    dag_ref rows = below == 1 ? index : dag_imm(g, DAG_udiv, index, below);
    if (below * size == group_total(interface))
        return rows;
    return dag_op2(g, DAG_isub, rows, dag_scaled(g, dag_imm(g, DAG_udiv, rows, size), size));
}

/* `origin` and the local id, summed so that the uniform part stays apart from the lane. */
static dag_ref position(dag_graph *g, const ir_interface *interface, dag_ref origin, unsigned axis)
{
    if (interface->group_size[axis] == 1)
        return origin;
    if (g->target->hardware_launch)
        return dag_op2(g, DAG_iadd, origin,
                       gll_dag_input(g, DAG_local_id, axis, interface->group_size[axis] - 1));
    bool in_row = lanes_form_row(g, interface);
    dag_ref first = gll_dag_first_index(g, interface);
    dag_ref local = coordinate(g, interface, in_row ? first : plus_lane(g, first), axis);
    dag_ref sum = dag_op2(g, DAG_iadd, origin, local);
    return in_row && axis == 0 ? plus_lane(g, sum) : sum;
}

static dag_ref local_index(dag_graph *g, const ir_interface *interface)
{
    if (!g->target->hardware_launch)
        return plus_lane(g, gll_dag_first_index(g, interface));
    dag_ref index = DAG_ZERO;
    for (unsigned axis = 3; axis-- > 0;)
        index =
            position(g, interface, dag_imm(g, DAG_imul, index, interface->group_size[axis]), axis);
    return index;
}

static dag_ref group_id(dag_graph *g, const ir_interface *interface, unsigned axis)
{
    /* A limit of 0 stands for 2^32. */
    uint32_t last = (g->target->most_invocations - 1) / interface->group_size[axis];
    return gll_dag_input(g, DAG_group_id, axis, last);
}

static dag_ref group_origin(dag_graph *g, const ir_interface *interface, unsigned axis)
{
    return dag_scaled(g, group_id(g, interface, axis), interface->group_size[axis]);
}

dag_ref gll_dag_built_in(dag_graph *g, const ir_interface *interface, gll_built_in built_in,
                         unsigned axis)
{
    switch (built_in) {
    case GLL_BUILT_IN_LocalInvocationID: return position(g, interface, DAG_ZERO, axis);
    case GLL_BUILT_IN_LocalInvocationIndex: return local_index(g, interface);
    case GLL_BUILT_IN_SubgroupInvocationID: return plus_lane(g, DAG_ZERO);
    case GLL_BUILT_IN_WorkGroupID: return group_id(g, interface, axis);
    case GLL_BUILT_IN_GlobalInvocationID:
        return position(g, interface, group_origin(g, interface, axis), axis);
    default: return gll_dag_input(g, DAG_group_count, axis, UINT32_MAX);
    }
}

/* A row's lanes with invocations are its first, and only their number is computed. */
static dag_ref live_lanes_of_row(dag_graph *g, const ir_interface *interface, dag_ref limit)
{
    dag_ref origin = group_origin(g, interface, 0);
    dag_ref left = dag_op2(g, DAG_isub, dag_op2(g, DAG_umax, limit, origin), origin);
    left = dag_imm(g, DAG_umin, left, interface->group_size[0]);
    left =
        dag_op2(g, DAG_isub, left, coordinate(g, interface, gll_dag_first_index(g, interface), 0));
    return gll_dag_intern(
        g, &(dag_node){DAG_lanes_below, DAG_BOOL, .count = 1, .src = {left}, .access = {0}});
}

dag_ref gll_dag_live_lanes(dag_graph *g, const ir_interface *interface)
{
    if (g->target->hardware_launch && interface->uses_subgroups)
        return gll_dag_intern(g, &(dag_node){.op = DAG_present, .type = DAG_BOOL, .access = {0}});
    if (g->target->hardware_launch || interface->tiling)
        return DAG_TRUE;
    dag_ref limit = gll_dag_input(g, DAG_invocations, 0, UINT32_MAX);
    if (lanes_form_row(g, interface))
        return live_lanes_of_row(g, interface, limit);
    dag_ref x = gll_dag_built_in(g, interface, GLL_BUILT_IN_GlobalInvocationID, 0);
    dag_ref wanted = dag_op2(g, DAG_ult, x, limit);
    if (group_total(interface) % g->target->lanes == 0)
        return wanted;
    dag_ref exists = dag_imm(g, DAG_ult, local_index(g, interface), group_total(interface));
    return dag_op2(g, DAG_band, wanted, exists);
}
