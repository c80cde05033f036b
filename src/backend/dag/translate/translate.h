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
 */
#ifndef GLL_BACKEND_DAG_TRANSLATE_TRANSLATE_H
#define GLL_BACKEND_DAG_TRANSLATE_TRANSLATE_H

#include "backend/dag/graph/launch.h"
#include "util/map.h"

/* One component of a variable, or a flag. */
typedef struct dag_cell {
    dag_ref value;
    uint32_t arm; /* the arm that declared it or last logged it; any other must log it first */
} dag_cell;

/* An entry in the log that branch.c describes. */
typedef struct dag_change {
    uint32_t cell;
    dag_cell before;
    dag_ref after_then; /* once the first arm has ended */
} dag_change;

/* An `if` that is being translated. */
typedef struct dag_branch {
    dag_ref condition;
    dag_ref opening;
    dag_ref marker; /* the latest */
    uint32_t first_change;
    uint32_t outer_arm;
} dag_branch;

typedef struct dag_variable {
    uint32_t first; /* its first cell, or if in_memory one more than its address; 0 for none yet */
    uint32_t scan;  /* the latest scan that has met it */
    bool in_memory;
    bool in_scope;
} dag_variable;

/* Where a value lies. DAG_IN_MEMORY counts bytes, and the others count components. */
typedef enum dag_place_kind {
    DAG_IN_CELLS,
    DAG_ON_STACK,
    DAG_IN_PRIVATE,
    DAG_IN_MEMORY
} dag_place_kind;

typedef struct dag_place {
    dag_place_kind kind;
    ir_place layout;   /* its offset matters only in memory */
    const ir_var *var; /* null for a computed value, and for an output's buffer */
    uint32_t first;
    dag_ref in_range; /* whether every index into something sized is */

    /* With an index that is no constant, it lies index * step further on. If `in_range` holds, the
     * index is below `choices`. Without one, `index` is 0. */
    dag_ref index;
    uint32_t step;
    uint32_t choices;
    bool nested; /* several indices went into that one */

    bool is_shared; /* or else it lies in the buffer of `slot` */
    uint32_t slot;
    dag_ref element; /* the index into an unsized array, or 0 */
    uint32_t stride;
} dag_place;

/* The cells of the flags that stand for jumps. Cell 0 is unused. */
enum {
    DAG_STOPPED = 1, /* by any jump: the statements that follow are skipped */
    DAG_LEFT,        /* by a break or a return: the innermost loop of the graph ends */
    DAG_RETURNED,
    DAG_DISCARDED,
    DAG_FLAG_END
};

typedef struct dag_loop dag_loop;

typedef struct dag_translator {
    dag_graph *g;
    const ir_shader *shader;
    const ir_interface *interface;
    dag_variable *variables;  /* by id */
    uint32_t *function_scans; /* by id: the latest scan that has met it */
    uint32_t scans;
    uint64_t work;

    UTIL_ARRAY(dag_cell) cells;
    UTIL_ARRAY(dag_change) changes;
    UTIL_ARRAY(dag_branch) branches;
    UTIL_ARRAY(dag_ref) stack; /* the components of values that are being computed */
    UTIL_ARRAY(dag_place) arguments;
    UTIL_ARRAY(uint32_t) scope; /* the ids of the variables that are in scope */
    uint32_t arms;              /* how many numbers have been given out: one for each `if` */
    uint32_t arm;               /* the number of the innermost open one */
    uint32_t block_arm;         /* the arm in which the current block began */

    dag_loop *loop;   /* the innermost one of this function */
    uint32_t result;  /* the first cell of this function's result */
    uint32_t results; /* how many cells that has */

    /* Variables in cells that met an index with many choices, and so belong in memory. */
    UTIL_ARRAY(const ir_var *) indexed;
    bool may_retry;
    /* The tree lets a local be used outside its block. If one is, translation starts again with
     * `hoists_locals`, which declares every local at the start of its function. */
    bool scope_escaped;
    bool hoists_locals;
    uint32_t dynamic_indices;
    /* What may have run so far, or in an earlier iteration of a loop around this point. */
    bool has_stored; /* to a buffer that others may overlap */
    bool has_fenced; /* with the device */
    uint32_t private_bytes;
    UTIL_ARRAY(uint32_t) table;
    util_map tables; /* from words that are in it to their address */
} dag_translator;

enum { DAG_MOST_WORK = 1 << 25 };

/* Counts towards the cap on inlining. */
static inline void dag_spend(dag_translator *t, uint64_t work)
{
    t->work += work;
    if (t->work > DAG_MOST_WORK)
        gll_fail(t->g->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "inlining the shader's calls takes more than %d steps", DAG_MOST_WORK);
}

/* ---- branch.c ---- */

uint32_t gll_dag_new_cell(dag_translator *t, dag_ref value);

/* Saves the value of a cell that this arm is about to change for the first time. */
void gll_dag_log_change(dag_translator *t, uint32_t cell);

/* Starts the life of a cell whose earlier value means nothing here. */
void gll_dag_declare_cell(dag_translator *t, uint32_t cell, dag_ref value);

void gll_dag_begin_if(dag_translator *t, dag_ref condition);
void gll_dag_begin_else(dag_translator *t);

/* Ends the innermost branches, which are in their second arms, until `depth` are left. */
void gll_dag_end_ifs(dag_translator *t, uint32_t depth);

/* ---- statement.c and loop.c ---- */

/* Translates from `first` up to `end`, which is null for the rest of the block. */
void gll_dag_statements(dag_translator *t, const ir_stmt *first, const ir_stmt *end);
void gll_dag_loop(dag_translator *t, const ir_stmt *stmt);
void gll_dag_break(dag_translator *t);
void gll_dag_return(dag_translator *t);

/* Returns if the condition holds. */
void gll_dag_return_if(dag_translator *t, dag_ref condition);

/* In an arm that only stopped invocations take: makes the loop's variables undefined. */
void gll_dag_forget_stopped(dag_translator *t);

/* ---- place.c and memory.c ---- */

/* Gives a variable its cells or its memory, and its first value. */
void gll_dag_declare(dag_translator *t, const ir_var *var);

/* Gives a variable its initializer's value, if it has one. */
void gll_dag_initialise(dag_translator *t, const ir_var *var);

/* Ends the scope of all but the first `count` variables in t->scope. */
void gll_dag_end_scope(dag_translator *t, uint32_t count);

void gll_dag_push_constant(dag_translator *t, const ir_value *constant);

dag_place gll_dag_place_of_variable(dag_translator *t, const ir_var *var);

/* Evaluates the indices. A value that is no variable's part stays on the stack. */
dag_place gll_dag_locate(dag_translator *t, const ir_value *value);

/* Pushes a place's components; and stores those at `from` on the stack, by a statement's mask. */
void gll_dag_read(dag_translator *t, const dag_place *place);
void gll_dag_write(dag_translator *t, const dag_place *place, unsigned mask, uint32_t from);

/* The same for places in memory, private or not. */
void gll_dag_read_memory(dag_translator *t, const dag_place *place);
void gll_dag_write_memory(dag_translator *t, const dag_place *place, unsigned mask, uint32_t from);

/* Note that a variable is written or a function called, for the sake of the loads that follow. */
void gll_dag_note_write(dag_translator *t, const ir_var *var);
void gll_dag_note_call(dag_translator *t, const ir_function *function);
void gll_dag_fence(dag_translator *t, const ir_function *fence);

/* Replaces the constants from `first` on the stack, which are a place's choices, by its value. */
void gll_dag_read_table(dag_translator *t, const dag_place *place, uint32_t first);
void gll_dag_clear_private(dag_translator *t, uint32_t address, uint32_t bytes);
dag_ref gll_dag_atomic(dag_translator *t, const dag_place *place, dag_atomic_kind kind,
                       dag_ref value, dag_ref comparand);
dag_ref gll_dag_unsized_length(dag_translator *t, const dag_place *array);

/* ---- expression.c, componentwise.c and convert.c ---- */

/* Pushes a value's components, and returns where they start. */
uint32_t gll_dag_push(dag_translator *t, const ir_value *value);
dag_ref gll_dag_value_of(dag_translator *t, const ir_value *value);

/* One component of a componentwise operation on `base`. Integers narrower than a word are kept
 * extended by their sign, and a float16 as its bits. */
dag_ref gll_dag_componentwise(dag_graph *g, ir_op op, ir_base base, const dag_ref operands[4]);
dag_ref gll_dag_convert(dag_graph *g, dag_ref value, ir_base from, ir_base to);

/* Brings a word's low `width` bits into that form. */
dag_ref gll_dag_extend(dag_graph *g, dag_ref word, unsigned width, bool is_signed);

/* Pushes the result of an IR_SIG_FIXED operation on the components from `from` to the top. */
void gll_dag_repack(dag_translator *t, ir_op op, uint32_t from);

/* Saturating arithmetic on `count` components, in place of `a`'s. */
void gll_dag_saturate(dag_graph *g, const ir_value *expression, unsigned count, dag_ref *a,
                      const dag_ref *b);

static inline void dag_push(dag_translator *t, dag_ref value)
{
    util_push(t->g->arena, &t->stack, value);
}

static inline dag_ref dag_cell_value(const dag_translator *t, uint32_t cell)
{
    return t->cells.items[cell].value;
}

static inline void dag_set_cell(dag_translator *t, uint32_t cell, dag_ref value)
{
    dag_cell *held = &t->cells.items[cell];
    if (held->value == value)
        return;
    if (held->arm != t->arm)
        gll_dag_log_change(t, cell);
    held->value = value;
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

/* The bytes of each component of a variable in private memory. */
static inline uint32_t dag_private_pitch(const ir_type *type)
{
    return type->contains & IR_TYPES_DOUBLE ? 8 : 4;
}

#endif
