/* What the parts of the generator share. No call that draws a random number may be an argument
 * beside another, since compilers evaluate arguments in different orders. */
#ifndef GLL_TESTS_DIFFERENTIAL_GENERATOR_H
#define GLL_TESTS_DIFFERENTIAL_GENERATOR_H

#include "../generate.h"
#include "../numbers.h"
#include "ir/arithmetic.h"
#include "ir/typecheck.h"

typedef enum root_kind {
    ROOT_READ_ONLY,
    ROOT_PRIVATE,
    ROOT_INPUT_BUFFER, /* any element may be read */
    ROOT_OWN_BUFFER,   /* each invocation reads and writes its own element */
} root_kind;

/* Where references start. */
typedef struct root {
    ir_var *var;
    const ir_type *type; /* of a buffer, its element's */
    root_kind kind;
} root;

/* The innermost loop. */
typedef struct loop_state {
    unsigned depth;
    bool has_barriers;
    bool may_continue;
} loop_state;

typedef struct generator {
    ir_builder *b;
    util_arena *arena;
    blueprint *plan;
    random_source random;
    bool is_plain; /* every pick is 0, and nothing counts as a choice */

    ir_type_set types; /* that this shader uses */
    UTIL_ARRAY(const ir_type *) aggregates;
    UTIL_ARRAY(root) roots; /* the globals, then those of the function in hand */
    UTIL_ARRAY(ir_function *) functions;
    ir_var *index, *local_index, *observed, *estimates, *totals[2], *cells, *shared_cells;
    unsigned observed_count, estimate_count;
    bool has_barriers;
    bool keeps_results_together; /* an invocation's are adjacent, and not interleaved */

    ir_function *function;
    ir_block declarations;
    int budget; /* of statements */
    loop_state loop;
} generator;

static inline uint32_t pick(generator *g, uint32_t limit)
{
    return g->is_plain ? 0 : random_below(&g->random, limit);
}

static inline bool one_in(generator *g, uint32_t count)
{
    return pick(g, count) == count - 1;
}

/* Opens a choice. Closing it tells which of its `edits` applies, from 1, or 0 for none. */
uint32_t open_choice(generator *g);
unsigned close_choice(generator *g, uint32_t number, unsigned edits);

/* ---- types.c ---- */

/* One of the shader's scalar types in the set; IR_VOID if there is none. */
ir_base random_base(generator *g, ir_type_set allowed);
const ir_type *random_vector_type(generator *g, ir_type_set allowed);
const ir_type *random_numeric_type(generator *g, ir_type_set allowed);
const ir_type *random_type(generator *g);
void choose_types(generator *g);
ir_value *random_constant(generator *g, const ir_type *type);

/* ---- references.c ---- */

ir_value *invocation_index(generator *g);

/* A variable of the function in hand, which starts as a constant. */
ir_var *add_local(generator *g, const char *name, const ir_type *type);

/* A private variable of exactly this type, which is added if there is none. */
ir_value *variable_of(generator *g, const ir_type *type);

/* A scalar or a vector read from a variable or a buffer. */
ir_value *random_read(generator *g, const ir_type *type, unsigned depth);

/* A place of any type that this invocation alone may write. */
ir_value *random_place(generator *g);

/* ---- expressions.c ---- */

ir_value *random_value(generator *g, const ir_type *type, unsigned depth);
ir_value *random_index(generator *g, uint32_t length, unsigned depth);

/* ---- guards.c ---- */

ir_value *without_nan(ir_builder *b, ir_value *x);

/* The operation, with its operands first moved into the range where its result is defined. */
ir_value *defined_operation(generator *g, ir_op op, const ir_type *type, unsigned count,
                            ir_value *const *operands);

/* ---- effects.c: each appends statements to a block ---- */

void emit_observation(generator *g, ir_block *block, ir_value *value);
void emit_estimate(generator *g, ir_block *block);
void emit_atomic(generator *g, ir_block *block);
void emit_exchange(generator *g, ir_block *block);

/* ---- statements.c ---- */

/* `is_uniform` says that the whole group gets here together. */
void emit_statements(generator *g, ir_block *block, unsigned count, unsigned depth,
                     bool is_uniform);

/* Closes the choice, and moves the statements to the block unless an edit drops them. */
void keep_statements(generator *g, uint32_t number, ir_block *block, ir_block *statements);

static inline void emit(ir_block *block, ir_stmt *stmt)
{
    gll_ir_link(block, NULL, stmt);
}

static inline void move_statements(ir_block *to, ir_block *from)
{
    while (from->first) {
        ir_stmt *stmt = from->first;
        gll_ir_unlink(from, stmt);
        emit(to, stmt);
    }
}

/* ---- prune.c ---- */

/* Removes the functions and variables that nothing mentions. */
void prune_shader(ir_shader *shader);

#endif
