/* An invocation's identity, from what the target's launch gives. */
#ifndef GLL_BACKEND_DAG_GRAPH_LAUNCH_H
#define GLL_BACKEND_DAG_GRAPH_LAUNCH_H

#include "backend/dag/graph/graph.h"

/* A component of a variable with IR_STORAGE_LAUNCH. */
dag_ref gll_dag_built_in(dag_graph *g, const ir_interface *interface, gll_built_in built_in,
                         unsigned axis);

/* Whether a lane has an invocation. */
dag_ref gll_dag_live_lanes(dag_graph *g, const ir_interface *interface);

#endif
