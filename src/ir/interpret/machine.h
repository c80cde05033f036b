/* The interpreter's state.
 *
 * A row is one component for every lane of the batch, each a 64-bit word in the form of a
 * constant's bits; a value takes a row for each component. Shaders do not recurse, so each private
 * variable has fixed rows, and intermediate values go on a stack of rows behind them.
 */
#ifndef GLL_IR_INTERPRET_MACHINE_H
#define GLL_IR_INTERPRET_MACHINE_H

#include "ir/interpret/interpret.h"

typedef struct interp_variable {
    uint32_t row; /* its first, unless it is in memory or constant */
    bool used;
    bool written;
    const uint64_t *constant; /* its initializer, if nothing ever changes that */
    const ir_block *home;     /* where assignments to it are made in idle lanes too; or null */
} interp_variable;

struct ir_interpreter {
    const ir_shader *shader;
    const ir_interface *interface;
    interp_variable *variables;        /* by id */
    UTIL_ARRAY(const ir_var *) preset; /* those whose rows do not start as zeros */
    uint32_t *first_argument; /* by function id: where its calls keep their arguments' places */
    uint32_t argument_count;
    uint32_t variable_rows;
    uint32_t stack_rows;
    uint32_t most_lanes; /* in a batch; one whole group if its invocations work together */
};

static inline bool interp_crosses_lanes(const ir_interface *interface)
{
    return interface->uses_quads || interface->uses_subgroups;
}

/* A batch holds a multiple of so many lanes. Those that have no invocation stay idle. */
static inline uint32_t interp_lane_unit(const ir_interface *interface)
{
    return interp_crosses_lanes(interface) ? interface->subgroup_size : 1;
}

/* homes.c: sets each variable's `home`. */
void gll_interp_find_homes(ir_interpreter *program);

/* A point in the code at which lanes wait to go on. */
typedef uint32_t interp_label;
enum { INTERP_RUNNING, INTERP_NEVER, INTERP_FIRST_LABEL };

/* Where break, continue and return lead. */
typedef struct interp_exits {
    interp_label after_loop;
    interp_label next_iteration;
    interp_label after_call;
    uint64_t *result;
    /* The function's last statement, until a lane has returned: idle lanes may share its result. */
    const ir_stmt *sole_return;
} interp_exits;

typedef struct interp_machine {
    gll_job *job;
    const ir_interpreter *program;
    const ir_launch *launch;
    gll_buffer shared;

    size_t lanes;
    uint64_t *rows;
    uint64_t *stack; /* the first free row */
    struct interp_place *arguments;

    /* The mask, in two forms: where each lane waits, and a list of those that do not. */
    interp_label *waiting;
    uint32_t *running;
    size_t running_count;
    uint32_t *every_lane; /* 0, 1, 2, ..., to stand in for that list */

    interp_label next_label;
    interp_exits exits;
    uint32_t iterations_left;
} interp_machine;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define interp_for_each_running(lane, m)                                                           \
    for (size_t lane##_index = 0, lane = 0, lane##_count = (m)->running_count;                     \
         lane##_index < lane##_count && (lane = (m)->running[lane##_index], true); lane##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint64_t *interp_push(interp_machine *m, size_t rows)
{
    uint64_t *first = m->stack;
    m->stack += rows * m->lanes;
    return first;
}

static inline uint64_t *interp_rows_of(const interp_machine *m, const ir_var *var)
{
    return m->rows + m->program->variables[var->id].row * m->lanes;
}

static inline void interp_fill(uint64_t *row, size_t lanes, uint64_t bits)
{
    for (size_t lane = 0; lane < lanes; lane++)
        row[lane] = bits;
}

/* ---- place.c ---- */

/* An offset that is this or more lies outside everything. */
#define INTERP_OUTSIDE ((uint64_t)1 << 62)

/* Where a value is kept: in a buffer, by bytes, or else in rows or a constant, by components. */
typedef struct interp_place {
    ir_place part; /* its offset is the same for every lane */
    const gll_buffer *buffer;
    uint64_t *rows;
    const uint64_t *constant;
    uint64_t *lane_offsets; /* a row of further offsets, or null */
} interp_place;

/* Evaluates the indices in a chain of references. What it pushes stays on the stack. */
void gll_interp_locate(interp_machine *m, const ir_value *value, interp_place *place);

/* The result may be a variable's own rows. Its lanes that are not running hold any valid bits. */
const uint64_t *gll_interp_load(interp_machine *m, const interp_place *place);

/* Writes the running lanes. `mask` is an assignment's. */
void gll_interp_store(interp_machine *m, const interp_place *place, unsigned mask,
                      const uint64_t *value);

/* The bytes that lie `offset` past a lane's own offset; null outside the buffer. */
static inline char *interp_address(const interp_place *place, size_t lane, uint32_t offset,
                                   size_t size)
{
    uint64_t start = offset + (place->lane_offsets ? place->lane_offsets[lane] : 0);
    return start + size <= place->buffer->size ? (char *)place->buffer->data + start : NULL;
}

/* ---- value.c ---- */

/* The result is on the stack, or is a variable's own rows. */
const uint64_t *gll_interp_evaluate(interp_machine *m, const ir_value *value);

/* Performs an atomic intrinsic lane by lane, and gives the values that were there before. */
const uint64_t *gll_interp_atomic(interp_machine *m, const ir_stmt *call);

/* ---- lanes.c ---- */

/* Gives the result of one of the intrinsics on lanes. */
const uint64_t *gll_interp_cross_lanes(interp_machine *m, const ir_stmt *call);

/* ---- statement.c ---- */

/* Runs the shader's top level in the lanes that `waiting` has as running. */
void gll_interp_run_shader(interp_machine *m);

#endif
