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
    ROOT_OWN_INPUT,    /* each reads its own element, which it may write through another view */
} root_kind;

/* Where references start. */
typedef struct root {
    ir_var *var;
    const ir_type *type; /* of a buffer, its element's */
    root_kind kind;
    /* Of a view or an image: its elements in each cell, and how many of the pool's it starts past.
     * See resources.c. */
    uint32_t per_cell, shift;
} root;

static inline bool is_writable(const root *start)
{
    return start->kind == ROOT_PRIVATE || start->kind == ROOT_OWN_BUFFER;
}

static inline bool takes_atomics(const ir_type *type)
{
    return ir_is_scalar(type) && ir_base_in(type->base, IR_TYPES_INT32);
}

typedef struct texture_root {
    ir_var *var; /* the texture, or an array of them */
    ir_opaque opaque;
    unsigned axes; /* of a coordinate, without the layer */
} texture_root;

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
    UTIL_ARRAY(root) resources; /* the views and the images */
    UTIL_ARRAY(texture_root) textures;
    const grid_shape *grid;
    ir_var *global_id, *local_id, *local_index, *group_id, *group_count;
    ir_var *lane, *subgroup_size;
    ir_var *index; /* its first component numbers the invocations */
    ir_var *observed, *estimates, *totals[2], *cells, *shared_cells;
    ir_var *outbox, *inbox; /* one memory, through which a group's members talk */
    unsigned observed_count, estimate_count;
    int32_t varyings[2]; /* inputs and outputs so far */
    bool lacks_sets;     /* as OpenGL does, where Vulkan lacks loose uniforms */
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

/* A buffer or an image gets a binding of its own, and random memory qualifiers. */
ir_var *add_global(generator *g, const char *name, const ir_type *type, ir_mode mode);
const char *next_name(generator *g, const char *stem);

/* ---- grid.c ---- */

ir_var *add_built_in(generator *g, gll_built_in built_in, unsigned rows);
void choose_grid(generator *g);

/* Sets `index`, unless it is a built-in. */
void emit_numbering(generator *g, ir_block *block);

/* How many invocations the groups before this one have. */
ir_value *group_start(generator *g);

/* ---- lanes.c ---- */

/* Sets `lane` and `subgroup_size` if the shader is to have derivatives and subgroup operations. */
void choose_lanes(generator *g);
void emit_crossing(generator *g, ir_block *block);

/* For a value that takes derivatives: zero unless all of the quad runs. */
ir_value *zero_in_broken_quads(generator *g, ir_block *block, ir_value *value);

/* ---- lookups.c ---- */

void add_textures(generator *g);
void emit_lookup(generator *g, ir_block *block);

/* ---- resources.c ---- */

void add_resources(generator *g);
void add_mailboxes(generator *g);
ir_value *own_element_index(generator *g, root resource);
void emit_accesses(generator *g, ir_block *block);

/* ---- types.c ---- */

/* One of the shader's scalar types in the set; IR_VOID if there is none. */
ir_base random_base(generator *g, ir_type_set allowed);
const ir_type *random_vector_type(generator *g, ir_type_set allowed);
const ir_type *random_numeric_type(generator *g, ir_type_set allowed);
const ir_type *random_type(generator *g);
const ir_type *array_of(generator *g, const ir_type *element, uint32_t length);
void choose_types(generator *g);
ir_value *random_constant(generator *g, const ir_type *type);

/* ---- references.c ---- */

ir_value *invocation_index(generator *g);
void add_root(generator *g, ir_var *var, const ir_type *type, root_kind kind);

/* A variable of the function in hand, which starts as a constant. */
ir_var *add_local(generator *g, const char *name, const ir_type *type);

/* A private variable of exactly this type, which is added if there is none. */
ir_value *variable_of(generator *g, const ir_type *type);

/* The variable, or an element of a buffer that this invocation may touch. */
ir_value *start_at(generator *g, root start, unsigned depth);

/* A scalar or a vector read from a variable or a buffer. */
ir_value *random_read(generator *g, const ir_type *type, unsigned depth);

/* A place of any type that this invocation alone may write. */
ir_value *random_place(generator *g);

/* ---- expressions.c ---- */

ir_value *random_value(generator *g, const ir_type *type, unsigned depth);
ir_value *random_index(generator *g, uint32_t length, unsigned depth);
ir_value *random_in_range(generator *g, const ir_type *type, double lowest, double highest);

/* ---- formulas.c ---- */

typedef struct bounded_value {
    ir_value *value;
    double error; /* relative, in units of the type's epsilon */
} bounded_value;

/* Float arithmetic that has one right result, however it is relaxed. */
ir_value *random_formula(generator *g, const ir_type *type);
bounded_value positive_formula(generator *g, ir_base base, unsigned depth);

/* ---- guards.c ---- */

ir_value *without_nan(ir_builder *b, ir_value *x);

/* In a relaxed shader, +0 for a float that is a zero or nearly subnormal in `format`. */
ir_value *flushed(generator *g, ir_value *x, ir_base format);

/* Zero for a small float, and infinity for a large one. */
ir_value *moderate(generator *g, ir_value *x);

/* The operation, with its operands first moved into the range where its result is defined. */
ir_value *defined_operation(generator *g, ir_op op, const ir_type *type, unsigned count,
                            ir_value *const *operands);

/* ---- effects.c: each appends statements to a block ---- */

void emit_observation(generator *g, ir_block *block, ir_value *value);
void emit_estimate(generator *g, ir_block *block);
void emit_atomic(generator *g, ir_block *block);
void emit_own_atomic(generator *g, ir_block *block, ir_value *place);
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
