/* What a shader that is about to run takes from its host: the slots of program.h.
 *
 * The interpreter and the back ends share this, so that every target has the same layout, and so
 * that none of them knows about images or atomic counters.
 */
#ifndef GLL_IR_INTERFACE_H
#define GLL_IR_INTERFACE_H

#include "glsl-lower/program.h"
#include "ir/ir.h"

typedef enum ir_home_kind {
    IR_HOME_PRIVATE,    /* each invocation's own; starts as its initializer, or as zeros */
    IR_HOME_BUFFER,     /* at `offset` in the slot's buffer */
    IR_HOME_INVOCATION, /* at the slot's stride times the global x: an input or an output */
    IR_HOME_SHARED,     /* at `offset` in the group's shared memory */
    IR_HOME_LOCAL_ID,   /* the built-ins of compute shaders */
    IR_HOME_LOCAL_INDEX,
    IR_HOME_GROUP_ID,
    IR_HOME_GLOBAL_ID,
    IR_HOME_GROUP_COUNT,
    IR_HOME_GROUP_SIZE,
} ir_home_kind;

/* Where a variable lives. Within that, its type gives the layout: see ir_place.
 *
 * An output acts as a private variable that starts as zeros, and is stored whole when the
 * invocation ends; what a discarded one stores is unspecified. An index outside a sized array, a
 * matrix or a vector reads zero and drops a write, as does an address outside a buffer. */
typedef struct ir_home {
    ir_home_kind kind;
    uint32_t slot;
    uint32_t offset;
} ir_home;

enum {
    IR_DEFAULT_GROUP_SIZE = 64,
    IR_MAX_GROUP_SIZE = 1024,
    IR_MAX_SHARED_BYTES = 1 << 20,
    IR_MAX_SLOTS = 1024,
};

typedef struct ir_interface {
    UTIL_ARRAY(gll_slot) slots;
    UTIL_ARRAY(gll_variable) variables;
    const ir_home *homes; /* by variable id; see ir_home_of */
    uint32_t home_count;
    uint32_t group_size[3];
    uint32_t shared_bytes;
    int32_t discarded_slot; /* -1 if the shader never discards */
    bool writes_memory;
    bool works_together; /* a group has a barrier or shared memory */
} ir_interface;

/* Variables that passes make afterwards are private. */
static inline ir_home ir_home_of(const ir_interface *interface, const ir_var *var)
{
    ir_home private_home = {IR_HOME_PRIVATE, 0, 0};
    return var->id < interface->home_count ? interface->homes[var->id] : private_home;
}

/* Loose uniforms, push constants and inputs are values and not memory: no store changes them. Any
 * two other slots may overlap, unless one's variable is IR_RESTRICT. */
static inline bool ir_slot_holds_values(const gll_slot *slot)
{
    return slot->kind == GLL_SLOT_UNIFORMS || slot->kind == GLL_SLOT_INPUT ||
           (slot->kind == GLL_SLOT_UNIFORM_BLOCK && slot->binding < 0);
}

/* Lays out the slots and reflects the variables, in `arena`, which may outlive the shader. Refuses
 * by name whatever main reaches that no target runs (textures, derivatives, subgroups, undefined
 * types, functions with no body), and a shader whose results rest on what its Mesa dump leaves
 * out. Rewrites the shader so that in what main reaches:
 * - images are storage arrays and counters are storage uints, and no value is opaque;
 * - the only intrinsics are the fences and the atomics that are no shorthand, on 32-bit scalars;
 *   an atomic load is a plain one, from a variable that has become IR_COHERENT;
 * - the only IR_OP_CONTEXT operation is unsized_array_length, on an array in a buffer;
 * - there is no IR_DEMOTE, IR_EMIT_VERTEX or IR_END_PRIMITIVE.
 * Passes may run afterwards, since those that retype a variable keep its id and its bytes. */
const ir_interface *gll_ir_build_interface(ir_shader *shader, util_arena *arena);

/* A gll_dispatch that has been checked, with the defaults filled in. */
typedef struct ir_launch {
    const gll_buffer *buffers;
    uint32_t groups[3];
    uint32_t invocations; /* only those whose global x is below this run */
    uint64_t first_group;
    uint64_t group_count;
    uint32_t loop_budget;
    bool is_hostile; /* for self-checks: the machine is as unkind as a real one may be */
} ir_launch;

ir_launch gll_ir_resolve_dispatch(gll_job *job, const ir_interface *interface,
                                  const gll_dispatch *dispatch);

/* The same bytes every time, with no pattern that code could get right by luck. */
void gll_ir_fill_with_garbage(gll_buffer memory);

/* Readies memory that a shader must write before it reads: zeros, or garbage if it is hostile. */
void gll_ir_refresh(const ir_launch *launch, gll_buffer memory);

/* Fails with GLL_ERROR_LOOP_BUDGET, in the same words for every target. */
__attribute__((noreturn)) void gll_ir_fail_loop_budget(gll_job *job, const ir_launch *launch);

#endif
