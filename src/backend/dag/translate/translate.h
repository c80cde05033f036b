/* The translator from the tree to the invocation graph. In one walk it inlines calls, takes vectors
 * and aggregates apart into components, makes variables SSA values, and turns jumps into flags:
 *
 *     vec2 v = vec2(a, 1.0);
 *     if (c) v.x = twice(b);
 *     use(v);
 * becomes
 *     if c;  t = fadd b, b;  else;  end_if
 *     x = merge c, t, a
 *     use(x, 1.0)
 *
 * It works like an interpreter whose values are nodes:
 * - A cell holds the node that is the current value of one component of a variable, so an
 *   assignment to a local makes no node. Above, `v` has two cells.
 * - The stack holds the components of the expression that is being translated.
 * - A place says where a variable, or a part of one, lies: in cells, on the stack or in memory.
 *
 * Each file calls only those on its own line and below:
 *
 *     statement.c, loop.c         statements, calls, jumps and loops
 *     lanes.c                     calls that read other lanes
 *     expression.c, place.c       values; variables and their parts
 *     memory.c, branch.c          loads and stores; cells across an `if`
 *     the others                  one operation on nodes
 */
#ifndef GLL_BACKEND_DAG_TRANSLATE_TRANSLATE_H
#define GLL_BACKEND_DAG_TRANSLATE_TRANSLATE_H

#include "backend/dag/graph/graph.h"

typedef struct dag_cell {
    dag_ref value;
    uint32_t arm; /* for branch.c: the `if` that declared it or last logged it */
} dag_cell;

typedef struct dag_variable {
    uint32_t first; /* its first cell, or if in_memory one more than its address; 0 for none yet */
    uint32_t scan;  /* for loop.c: the latest scan that has met it */
    bool in_memory; /* private memory, and not cells */
    bool in_scope;
} dag_variable;

typedef struct dag_translator {
    dag_graph *g;
    dag_program *program;
    UTIL_ARRAY(dag_cell) cells;
    UTIL_ARRAY(dag_ref) stack;
    dag_variable *variables; /* by id */
    uint64_t work;           /* see dag_spend */

    /* Each belongs to one part of the translator, and is declared with it. */
    struct dag_branches *branches; /* branch.h */
    struct dag_locals *locals;     /* place.h */
    struct dag_memory *memory;     /* memory.c */
    struct dag_flow *flow;         /* flow.h */
} dag_translator;

/* ---- Places ---- */

/* Where a value lies. DAG_IN_MEMORY counts bytes, and the others count components. */
typedef enum dag_place_kind {
    DAG_IN_CELLS,
    DAG_ON_STACK,
    DAG_IN_PRIVATE,
    DAG_IN_MEMORY
} dag_place_kind;

typedef struct dag_place {
    dag_place_kind kind;
    ir_place layout;   /* its type; and in memory, its offset */
    const ir_var *var; /* null for a computed value */
    uint32_t first;    /* outside DAG_IN_MEMORY: its first component */
    dag_ref in_range;  /* whether every index into something sized is */

    /* With an index that is no constant, it lies index * step further on. If `in_range` holds, the
     * index is below `choices`. Without one, `index` is 0. */
    dag_ref index;
    uint32_t step;
    uint32_t choices;
    bool nested; /* several indices went into that one, as a[i][j] of float[2][3] has 3 * i + j */

    /* An index that only the end of its memory bounds, as in an unsized array; or 0. */
    dag_ref element;
    uint32_t stride;
} dag_place;

/* Evaluates the indices. A value that is no variable's part stays on the stack. */
dag_place gll_dag_locate(dag_translator *t, const ir_value *value);

/* Pushes a place's components. */
void gll_dag_read(dag_translator *t, const dag_place *place);

dag_ref gll_dag_unsized_length(dag_translator *t, const dag_place *array);

/* ---- Values ---- */

void gll_dag_push_constant(dag_translator *t, const ir_value *constant);

/* Pushes a value's components, and returns where they start. */
uint32_t gll_dag_push(dag_translator *t, const ir_value *value);

/* A value that has one component. */
dag_ref gll_dag_value_of(dag_translator *t, const ir_value *value);

/* Pushes the result of a call to one of the intrinsics on lanes. */
void gll_dag_cross_lanes(dag_translator *t, const ir_stmt *call);

/* One component of a componentwise operation on `base`. Integers narrower than a word are kept
 * extended by their sign, and a float16 as its bits. */
dag_ref gll_dag_componentwise(dag_graph *g, ir_op op, ir_base base, const dag_ref operands[4]);
dag_ref gll_dag_convert(dag_graph *g, dag_ref value, ir_base from, ir_base to);

/* Brings a word's low `width` bits into that form. */
dag_ref gll_dag_extend(dag_graph *g, dag_ref word, unsigned width, bool is_signed);

static inline void dag_push(dag_translator *t, dag_ref value)
{
    util_push(t->g->arena, &t->stack, value);
}

static inline dag_ref dag_cell_value(const dag_translator *t, uint32_t cell)
{
    return t->cells.items[cell].value;
}

enum { DAG_MOST_WORK = 1 << 25 };

/* Counts towards the cap on inlining, since calls can double the work at every level. */
static inline void dag_spend(dag_translator *t, uint64_t work)
{
    t->work += work;
    if (t->work > DAG_MOST_WORK)
        gll_fail(t->g->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "inlining the shader's calls takes more than %d steps", DAG_MOST_WORK);
}

static inline dag_type dag_type_of(ir_base base)
{
    return base == IR_BOOL ? DAG_BOOL : base == IR_DOUBLE ? DAG_DOUBLE : DAG_WORD;
}

/* From the bits of a constant in the tree. */
static inline dag_ref dag_tree_constant(dag_graph *g, ir_base base, uint64_t bits)
{
    if (bits == 0 && dag_type_of(base) == DAG_WORD)
        return DAG_ZERO;
    return gll_dag_constant(g, dag_type_of(base), base == IR_DOUBLE ? bits : (uint32_t)bits);
}

/* The first cell of a value that is a whole variable of a numeric type, in cells; otherwise 0. */
static inline uint32_t dag_first_cell(const dag_translator *t, const ir_value *value)
{
    if (value->kind != IR_VAR_REF || !ir_is_numeric(value->type))
        return 0;
    const dag_variable *variable = &t->variables[value->var->id];
    return variable->in_memory || !variable->in_scope ? 0 : variable->first;
}

#endif
