/* Writing statements, and the routines that a pass adds to a shader.
 *
 * An emitter only gathers statements; they join the shader together, as share.h describes.
 * So a value is computed where it is first used. Give it a variable with gll_wide_let if it is used
 * both inside a branch and after it, or if it reads a variable that is assigned meanwhile.
 */
#ifndef GLL_GLSL_TYPES_EMIT_H
#define GLL_GLSL_TYPES_EMIT_H

#include "glsl/lower/words/pair.h"
#include "util/map.h"

typedef struct wide_routine wide_routine;

/* The routines that one run of a pass has built. */
typedef struct wide_library {
    util_map functions;   /* by the routine's name */
    util_map taken_names; /* of all the shader's functions */
    ir_block definitions; /* each before its callers */
} wide_library;

typedef struct wide_emitter {
    ir_builder *b;
    ir_block *block;
    wide_library *library;
} wide_emitter;

#define WIDE_TYPE(base, rows) (&gll_ir_numeric_types[base][0][(rows)-1])
#define WIDE_PAIR WIDE_TYPE(IR_UINT, 2)

/* A function that is added to the shader when it is first called. */
struct wide_routine {
    const char *name;
    const ir_type *result;
    struct wide_parameter {
        const char *name;
        const ir_type *type;
    } parameters[3];

    /* Gives the result. A parameter of type WIDE_PAIR comes split, any other as `low`. */
    ir_value *(*build)(wide_emitter *e, const word_pair *parameters);
};

static inline void wide_emit(wide_emitter *e, ir_stmt *stmt)
{
    gll_ir_link(e->block, NULL, stmt);
}

/* Assigns a value to a new variable here, and gives a read of that. */
ir_value *gll_wide_let(wide_emitter *e, const char *name, ir_value *value);

static inline word_pair wide_let_pair(wide_emitter *e, const char *name, word_pair x)
{
    return gll_pair_split(e->b, gll_wide_let(e, name, gll_pair_join(e->b, x)));
}

/* Assigns again to a variable from gll_wide_let, or to a parameter. */
static inline void wide_set(wide_emitter *e, const ir_value *variable, ir_value *value)
{
    wide_emit(e, ir_assign(e->b, variable->var, value));
}

/* Emits an `if` or a loop, and gives an emitter for its body. */
wide_emitter gll_wide_when(wide_emitter *e, ir_value *condition);
wide_emitter gll_wide_loop(wide_emitter *e);

/* Emits a call. The arguments and the result are in the form that `build` takes. */
word_pair gll_wide_call(wide_emitter *e, const wide_routine *routine, const word_pair *arguments);

void gll_wide_library_open(wide_library *library, ir_shader *shader);

/* Moves the routines to the top of the shader. */
void gll_wide_library_close(wide_library *library, ir_shader *shader);

/* `name`, with a number added if a function has it already. */
const char *gll_wide_unique_name(wide_library *library, ir_shader *shader, const char *name);

/* f(int64_t), f(uint64_t) and f(uvec2) all become f(uvec2), so the retyped ones may need names.
 * `retyped` is by function id. */
void gll_wide_separate_overloads(wide_library *library, ir_shader *shader, const bool *retyped);

#endif
