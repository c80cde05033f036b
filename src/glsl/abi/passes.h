/* The ABI passes, in the order in which abi.c runs them. Each is described in its own file. */
#ifndef GLL_GLSL_ABI_PASSES_H
#define GLL_GLSL_ABI_PASSES_H

#include "glsl/abi/sample/sample.h"
#include "ir/interface.h"

/* What main, and all that it reaches, does with one variable. */
typedef struct abi_use {
    bool is_used;
    bool is_resource; /* an image or a counter that an intrinsic is called on */
    bool is_written;
    bool is_used_beyond_x; /* and not only for its first component */

    /* What it was before it became a buffer. */
    bool was_counter;
    const ir_format *image_format;
    ir_var *image_size; /* the uniform that holds the width, the height and the layers */
} abi_use;

typedef struct abi_usage {
    abi_use *uses; /* by id, for the variables that were there before the passes */
    uint32_t count;
    bool has_atomics;
    bool has_barrier;
    bool has_derivatives;
    bool has_subgroups; /* their operations or their built-ins */
    bool asks_if_helper;
    bool discards;
    bool emits;
    ir_var *helper;    /* the input gl_HelperInvocation, if the shader heeds it; or null */
    ir_var *discarded; /* the output that has taken the place of the discards */
} abi_usage;

enum { ABI_MAX_SLOTS = 1024 };

/* Which of an array's blocks a buffer is, if they lie apart. Only outputs have an index of their
 * own. */
#define ABI_LAYOUT_ELEMENT IR_LAYOUT_INDEX

void gll_abi_split_block_arrays(ir_shader *shader);
abi_usage gll_abi_find_usage(ir_shader *shader);

void gll_abi_refuse_guessed_layouts(const ir_shader *shader, const abi_usage *usage);
void gll_abi_choose_group_size(const ir_shader *shader, const abi_usage *usage, uint32_t size[3]);

/* primitives.c: does that for a shader that reads primitives, and says how many it takes. */
void gll_abi_count_invocations(ir_shader *shader, abi_usage *usage, ir_interface *interface);

void gll_abi_form_quads(ir_shader *shader, const uint32_t size[3]);
void gll_abi_lower_subgroups(ir_shader *shader, const abi_usage *usage, const lower_plan *plan,
                             ir_interface *interface);
void gll_abi_lower_float_atomics(ir_shader *shader, const abi_usage *usage);
void gll_abi_lower_counters(ir_shader *shader, abi_usage *usage);

/* Returns whether the shader uses any. */
bool gll_abi_lower_images(ir_shader *shader, abi_usage *usage);

/* Whether a node is a derivative, or will be lowered to some. */
bool gll_abi_takes_derivatives(const ir_value *value);

/* Returns whether the shader takes any. */
bool gll_abi_lower_derivatives(ir_shader *shader);

/* The call of main must be the last statement. */
void gll_abi_lower_helpers(ir_shader *shader, abi_usage *usage, const ir_interface *interface);

/* discard.c: moves the statements of the top level into a new function, which nothing calls yet. */
ir_function *gll_abi_gather_top_level(ir_builder *b);

/* layout.c: the slot stays where it is until the next is added. */
gll_slot *gll_abi_add_slot(gll_job *job, ir_interface *interface, gll_slot_kind kind,
                           const char *name);

void gll_abi_lower_discards(ir_shader *shader, abi_usage *usage);
void gll_abi_lay_out(ir_shader *shader, const abi_usage *usage, ir_interface *interface);
void gll_abi_reflect_textures(gll_job *job, const sample_textures *textures,
                              ir_interface *interface);
void gll_abi_reflect(const ir_shader *shader, ir_interface *interface);
void gll_abi_lower_emits(ir_shader *shader, ir_interface *interface);
void gll_abi_lower_primitives(ir_shader *shader, ir_interface *interface);
void gll_abi_lower_inputs_and_outputs(ir_shader *shader, const ir_interface *interface);
void gll_abi_lower_grid(ir_shader *shader, const uint32_t group_size[3]);

/* grid.c: for a built-in of the grid. */
void gll_abi_check_grid_type(gll_job *job, const ir_var *var);

/* ---- unsupported.c. Each check fails with the name of what no target runs, or returns. ---- */

/* Whether a variable has a layout in bytes; only a buffer may end in an unsized array. */
bool gll_abi_has_layout(const ir_var *var);

/* For a variable that is used at `at`. */
void gll_abi_check_variable(gll_job *job, const ir_var *var, gll_location at);

/* For an IR_OP_CONTEXT operation, or a value that is used whole but is not concrete. */
void gll_abi_check_value(gll_job *job, const ir_value *value);

void gll_abi_check_call(gll_job *job, const ir_stmt *call);

/* Those on lanes and on bytes, which only the ABI passes may write. It comes before any of them. */
void gll_abi_refuse_own_intrinsics(gll_job *job, const ir_block *block);

#define ABI_REFUSE(job, at, ...) gll_fail(job, GLL_ERROR_UNSUPPORTED, at, "cannot run " __VA_ARGS__)

/* ---- Questions that several passes ask ---- */

static inline abi_use abi_use_of(const abi_usage *usage, const ir_var *var)
{
    return var->id < usage->count ? usage->uses[var->id] : (abi_use){0};
}

/* The type that the host sees, whatever `int64` and `fp64` have made of it. */
static inline const ir_type *abi_declared_type(const ir_var *var)
{
    const ir_type *declared = ir_var_extras(var)->declared_type;
    return declared ? declared : var->type;
}

/* The same for one element of its slot. */
static inline const ir_type *abi_element_type(const ir_shader *shader, const ir_var *var)
{
    const ir_type *type = abi_declared_type(var);
    return gll_ir_is_per_vertex(shader, var) ? type->element : type;
}

static inline bool abi_holds_counters(const ir_type *type)
{
    return ir_is_opaque(ir_without_arrays(type), GLL_OPAQUE_COUNTER);
}

/* The variable that a statement declares in this mode, or null. */
static inline ir_var *abi_declared_as(const ir_stmt *stmt, ir_mode mode)
{
    return stmt->kind == IR_DECLARE && stmt->var->mode == mode ? stmt->var : NULL;
}

/* Whether an invocation is handed a value of its own for it. */
static inline bool abi_is_supplied(const ir_var *var)
{
    return var->mode == IR_MODE_SYSTEM || var->mode == IR_MODE_INPUT;
}

/* Whether it is supplied, and a built-in with this flag in its row. */
static inline bool abi_is_built_in(const ir_var *var, unsigned flag)
{
    return abi_is_supplied(var) && gll_ir_built_ins[ir_built_in_of(var)].flags & flag;
}

static inline bool abi_reads_primitives(const ir_shader *shader)
{
    return shader->stage == GLL_STAGE_TESS_CONTROL || shader->stage == GLL_STAGE_TESS_EVALUATION ||
           shader->stage == GLL_STAGE_GEOMETRY;
}

/* Whether it is a built-in that needs no slot, since the list of primitives tells it. */
static inline bool abi_follows_from_primitive(const ir_shader *shader, const ir_var *var)
{
    gll_built_in built_in = ir_built_in_of(var);
    return abi_reads_primitives(shader) && abi_is_supplied(var) &&
           (built_in == GLL_BUILT_IN_InvocationID || built_in == GLL_BUILT_IN_PatchVerticesIn);
}

/* The built-in that an input is, if it follows from a pixel's place and coverage; else none. */
static inline gll_built_in abi_pixel_built_in(const ir_var *var)
{
    const ir_type *type = var->type;
    bool has_its_type;
    switch (ir_built_in_of(var)) {
    case GLL_BUILT_IN_FragCoord: has_its_type = type == ir_vector_type(IR_FLOAT, 4); break;
    case GLL_BUILT_IN_SamplePosition: has_its_type = type == ir_vector_type(IR_FLOAT, 2); break;
    case GLL_BUILT_IN_HelperInvocation: has_its_type = type == ir_scalar_type(IR_BOOL); break;
    case GLL_BUILT_IN_SampleMaskIn:
        has_its_type = type->base == IR_ARRAY && ir_is_scalar(type->element) && type->length > 0;
        break;
    default: has_its_type = false;
    }
    return has_its_type ? ir_built_in_of(var) : GLL_NOT_BUILT_IN;
}

static inline void abi_make_private(ir_shader *shader, ir_var *var)
{
    gll_ir_edit_extras(shader, var)->storage = (ir_storage){.kind = IR_STORAGE_PRIVATE};
    var->mode = IR_MODE_AUTO;
}

/* Blocks or images that state one set and binding are one buffer. */
static inline bool abi_share_binding(const ir_var *a, const ir_var *b)
{
    const int32_t *first = ir_var_extras(a)->layout, *second = ir_var_extras(b)->layout;
    return first[IR_LAYOUT_BINDING] != IR_ABSENT &&
           first[IR_LAYOUT_BINDING] == second[IR_LAYOUT_BINDING] &&
           UTIL_MAX(first[IR_LAYOUT_SET], 0) == UTIL_MAX(second[IR_LAYOUT_SET], 0) &&
           UTIL_MAX(first[ABI_LAYOUT_ELEMENT], 0) == UTIL_MAX(second[ABI_LAYOUT_ELEMENT], 0);
}

#endif
