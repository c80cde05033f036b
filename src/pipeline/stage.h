/* A compiled shader with its reflection and its buffers, ready to run on any target. */
#ifndef GLL_PIPELINE_STAGE_H
#define GLL_PIPELINE_STAGE_H

#include "glsl-lower/program.h"
#include "pipeline/scalar.h"

/* Sets of slot kinds. */
enum {
    STAGE_INPUTS = 1 << GLL_SLOT_INPUT,
    STAGE_OUTPUTS = 1 << GLL_SLOT_OUTPUT,
    STAGE_UNIFORMS = 1 << GLL_SLOT_UNIFORMS | 1 << GLL_SLOT_UNIFORM_BLOCK,
    STAGE_MEMORY = 1 << GLL_SLOT_STORAGE | 1 << GLL_SLOT_ATOMIC_COUNTER | 1 << GLL_SLOT_IMAGE,
    STAGE_PER_INVOCATION = STAGE_INPUTS | STAGE_OUTPUTS | 1 << GLL_SLOT_DISCARDED,
};

/* A program, and what else it takes to run it. */
typedef struct stage_code {
    gll_program *program;
    bool is_simulated;
    uint32_t loop_budget; /* 0 for the default */
} stage_code;

/* A zeroed one is absent, has no slots, and may be closed. */
typedef struct stage {
    stage_code code;
    gll_program_info info;
    gll_slot *slots;
    gll_variable *variables;
    const gll_variable **by_name; /* the variables, sorted */
    gll_buffer *buffers; /* by slot: the stage's own memory, or some that has been lent to it */
    void **owned;        /* by slot */
    void **remembered;   /* by slot: what a buffer that the shader may write held, or null */
} stage;

/* Takes the program over. Each buffer starts as its slot's fixed part, with the initial values. */
void stage_open(stage *s, stage_code code);
void stage_close(stage *s);

/* Keeps the contents, and zeroes what is new. */
void stage_resize(stage *s, uint32_t slot, size_t size);

/* Sizes the inputs and outputs for this many invocations. */
void stage_reserve(stage *s, size_t invocations);

/* Makes room for at least so many elements in the slots of some kinds that have this rate. */
void stage_grow(stage *s, unsigned kinds, gll_rate rate, size_t count);

/* The slot of a kind, with room for at least so many; null if the program has none. */
uint32_t *stage_words(stage *s, gll_slot_kind kind, size_t count);

void stage_set_image_size(stage *s, uint32_t slot, const uint32_t extents[3]);

/* Copies what a buffer holds now to `remembered`. */
void stage_remember(stage *s, uint32_t slot);

/* Lets each of several rounds start from the contents that the first had. */
void stage_start_round(stage *s, uint32_t round);

/* Fills in the dispatch's size, buffers and loop budget. */
gll_status stage_run(const stage *s, gll_dispatch dispatch, gll_error *error);

static inline bool stage_slot_is(const stage *s, uint32_t slot, unsigned kinds)
{
    return (kinds >> s->slots[slot].kind) & 1;
}

static inline bool stage_has_layout(const stage *s, const char *name)
{
    return gll_program_get_layout(s->code.program, name, NULL);
}

static inline char *stage_element(const stage *s, uint32_t slot, size_t element)
{
    return (char *)s->buffers[slot].data + element * s->slots[slot].stride;
}

/* A variable among some kinds of slot, or null. */
const gll_variable *stage_find(const stage *s, unsigned kinds, const char *name);
const gll_variable *stage_find_built_in(const stage *s, unsigned kinds, gll_built_in built_in);

/* By a name that may end in an index, which goes to `*element`. */
const gll_variable *stage_find_element(const stage *s, unsigned kinds, const char *name,
                                       uint32_t *element);

static inline size_t variable_components(const gll_variable *variable)
{
    return (size_t)variable->rows * variable->columns;
}

static inline size_t variable_scalars(const gll_variable *variable)
{
    return variable_components(variable) * variable->length;
}

/* Where a variable's scalars lie in its slot, counted down the columns and then along the array. */
size_t variable_offset(const gll_variable *variable, size_t scalar);

/* For an input or an output, `invocation` says whose; for other variables it is 0. */
static inline char *stage_address(const stage *s, const gll_variable *variable, size_t invocation,
                                  size_t scalar)
{
    return stage_element(s, variable->slot, invocation) + variable_offset(variable, scalar);
}

/* Converts as many of `count` values as the variable has room for. It may be null. */
void stage_put(stage *s, const gll_variable *variable, size_t invocation, const double *values,
               size_t count);

/* One scalar's value; 0 if the variable is null, or has no such scalar. */
double stage_get(const stage *s, const gll_variable *variable, size_t invocation, size_t scalar);

#endif
