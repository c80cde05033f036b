/* Control flow: statement.c and loop.c, which call each other. */
#ifndef GLL_BACKEND_DAG_TRANSLATE_FLOW_H
#define GLL_BACKEND_DAG_TRANSLATE_FLOW_H

#include "backend/dag/translate/branch.h"

/* The first cells are flags that stand for jumps. Cell 0 is unused. */
enum {
    DAG_STOPPED = 1, /* by any jump: the statements that follow are skipped */
    DAG_LEFT,        /* by a break or a return: the innermost loop of the graph ends */
    DAG_RETURNED,
    DAG_FLAG_END
};

/* The call that is being inlined. */
typedef struct dag_frame {
    struct dag_loop *loop; /* its innermost */
    uint32_t result;       /* the first cell of its result */
    uint32_t results;      /* how many cells that has */
} dag_frame;

struct dag_flow {
    dag_frame frame;
    UTIL_ARRAY(dag_place) targets; /* the results and out arguments of the calls in progress */
    uint32_t scans;                /* how many loops have been scanned for what they change */
    uint32_t *function_scans;      /* by id: the latest scan that has met it */
};

/* Translates from `first` up to `end`, which is null for the rest of the block. */
void gll_dag_statements(dag_translator *t, const ir_stmt *first, const ir_stmt *end);

void gll_dag_loop(dag_translator *t, const ir_stmt *stmt);
void gll_dag_break(dag_translator *t);
void gll_dag_return(dag_translator *t);

/* Opens an arm for the invocations that have not jumped. */
void gll_dag_guard_rest(dag_translator *t);

#endif
