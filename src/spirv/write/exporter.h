/* What the parts of the writer share. From the bottom: uses.c, operations.c, types.c and
 * pointers.c, which values.c and images.c build on; then intrinsics.c, export.c and globals.c. */
#ifndef GLL_SPIRV_WRITE_EXPORTER_H
#define GLL_SPIRV_WRITE_EXPORTER_H

#include "spirv/tables.h"
#include "spirv/write/export.h"
#include "spirv/write/target.h"

/* A variable and a way into it. Nothing is emitted for it until gll_export_address. */
typedef struct export_pointer {
    const ir_type *type; /* with the layout that it has there */
    const ir_var *root;  /* null for the writer's own variables */
    SpvStorageClass storage_class;
    uint32_t base;
    const struct export_step {
        const struct export_step *previous;
        uint32_t index;
    } * last;
    bool is_non_uniform; /* invocations may have chosen different resources */
} export_pointer;

/* What an opaque value is made from. SPIR-V cannot store one, so it is made anew for each use. */
typedef struct export_handle {
    export_pointer resource;
    export_pointer sampler; /* has no type unless the two were combined */
} export_handle;

typedef struct export_variable {
    /* uses.c finds these. */
    const bool *is_in_reach; /* whether the walk is still in the block of its only assignment */
    bool is_used;
    bool is_used_beyond_x;
    bool is_written;
    bool in_memory; /* it cannot be an SSA value */

    uint32_t value;        /* if it is one; 0 until it is assigned */
    export_handle *handle; /* otherwise; `resource` serves for a variable of any type */
} export_variable;

struct spirv_exporter {
    spirv_emitter *out;
    ir_builder *b;
    spirv_target *target; /* null for recipes */
    gll_location at;      /* of the statement in hand */
    bool is_exact;        /* no float arithmetic may be contracted */
    bool is_precise;      /* the statement in hand assigns to a precise variable */
    bool has_barrier;

    spirv_words function_ids;            /* by the ids of its functions; 0 until one is asked for */
    UTIL_ARRAY(ir_function *) functions; /* those that have one */
    export_variable *variables;          /* by id */
    spirv_stream locals;                 /* the OpVariables of the function in hand */
    spirv_words interface;               /* the ids that the entry point lists */
    util_map stored_types;
    uint16_t opcodes[IR_OP_COUNT][IR_SCALAR_COUNT];
};

#define EXPORT_REFUSE(to, ...)                                                                     \
    gll_fail((to)->out->job, GLL_ERROR_UNSUPPORTED, (to)->at, __VA_ARGS__)

static inline void export_enable(spirv_exporter *to, SpvCapability capability)
{
    if (to->target)
        gll_target_enable(to->target, capability, to->at);
}

static inline bool export_is_for(const spirv_exporter *to, unsigned environments)
{
    return to->target && to->target->environment & environments;
}

static inline void export_require_stage(spirv_exporter *to, unsigned stages, const char *what)
{
    if (to->target && !(stages >> to->b->shader->stage & 1))
        EXPORT_REFUSE(to, "'%s' cannot be used in this stage", what);
}

/* A set for that function. */
#define EXPORT_STAGE(name) (1U << GLL_STAGE_##name)

static inline void export_require_derivatives(spirv_exporter *to, const char *what)
{
    if (!ir_has_derivatives(to->b->shader))
        export_require_stage(to, 0, what);
}

static inline bool export_is_input_or_output(const ir_var *var)
{
    return var->mode == IR_MODE_INPUT || var->mode == IR_MODE_OUTPUT || var->mode == IR_MODE_SYSTEM;
}

static inline bool export_is_specialization(const ir_var *var)
{
    const int32_t *layout = ir_var_extras(var)->layout;
    return layout[IR_LAYOUT_CONSTANT_ID] != IR_ABSENT || layout[IR_LAYOUT_FIXED_ID] != IR_ABSENT;
}

/* Whether the host knows it by a binding. */
static inline bool export_is_bound(const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    if (var->mode != IR_MODE_UNIFORM)
        return var->mode == IR_MODE_STORAGE;
    return (type->is_block || type->base == IR_OPAQUE) && !(var->qualifiers & IR_PUSH_CONSTANT);
}

static inline bool export_is_resource_array(const ir_var *var)
{
    const ir_type *element = ir_without_arrays(var->type);
    return export_is_bound(var) && element != var->type &&
           (element->is_block || element->base == IR_OPAQUE);
}

/* ---- uses.c ---- */

/* Fills in `variables` from the functions that have ids, and gives ids to those that they call. */
void gll_export_find_uses(spirv_exporter *to);

/* ---- operations.c ---- */

void gll_export_choose_opcodes(spirv_exporter *to);

/* Emits an expression whose operands have these ids. */
uint32_t gll_export_operation(spirv_exporter *to, const ir_value *expression, uint32_t *operands);

/* Between scalars or vectors of one length. */
uint32_t gll_export_convert(spirv_exporter *to, uint32_t x, const ir_type *from,
                            const ir_type *type);

/* `swizzle` as in the tree, for `rows` components. */
uint32_t gll_export_swizzle(spirv_exporter *to, uint32_t id, const ir_type *from, unsigned swizzle,
                            unsigned rows);

/* Converts, and drops the components that `type` has no room for. A scalar is repeated. */
uint32_t gll_export_fit(spirv_exporter *to, uint32_t id, const ir_type *from, const ir_type *type);

/* A member, an element, a column or a component. */
uint32_t gll_export_extract(spirv_exporter *to, uint32_t id, const ir_type *whole, uint32_t index);

uint32_t gll_export_extended(spirv_exporter *to, enum GLSLstd450 number, const ir_type *type,
                             uint32_t count, const uint32_t *operands);

/* ---- types.c ---- */

/* What a pointer points to. In the interface that may differ from the type of its value. */
uint32_t gll_export_stored_type(spirv_exporter *to, const export_pointer *pointer);

uint32_t gll_export_stored_constant(spirv_exporter *to, const export_pointer *pointer,
                                    const uint64_t *bits);

/* The OpTypeImage of a resource. */
uint32_t gll_export_image_type(spirv_exporter *to, ir_opaque opaque, const ir_format *format);

static inline bool export_is_laid_out(SpvStorageClass storage_class)
{
    return storage_class == SpvStorageClassUniform ||
           storage_class == SpvStorageClassPushConstant ||
           storage_class == SpvStorageClassStorageBuffer;
}

/* A buffer's struct is a block, even if the tree does not say so. */
static inline bool export_is_block(const ir_var *root, const ir_type *type)
{
    return type->is_block ||
           (root->mode == IR_MODE_STORAGE && type == root->type && type->base == IR_STRUCT);
}

/* From SPIR-V 1.6 on, a samplerBuffer is only its image. */
static inline bool export_has_sampler(const spirv_exporter *to, ir_opaque opaque)
{
    return opaque.kind == GLL_OPAQUE_COMBINED &&
           !(opaque.dimension == GLL_DIMENSION_BUFFER && export_is_for(to, SPIRV_VULKAN_1_3));
}

/* ---- decorations.c ---- */

/* Its qualifiers, and its numbers unless it is a built-in. */
void gll_export_decorate_variable(spirv_exporter *to, const ir_var *var, uint32_t id);

/* For a member of the input or output block `root`. */
void gll_export_decorate_member(spirv_exporter *to, const ir_var *root, uint32_t id,
                                uint32_t index);

/* SPIRV_NONE if a variable or a member of this name is no built-in of SPIR-V's. */
uint32_t gll_export_find_built_in(gll_built_in built_in, const char *name);

static inline bool export_is_tessellation_level(uint32_t built_in)
{
    return built_in == SpvBuiltInTessLevelInner || built_in == SpvBuiltInTessLevelOuter;
}

/* For a use of one. */
void gll_export_enable_built_in(spirv_exporter *to, uint32_t built_in, const char *name);

/* ---- layout.c ---- */

/* Notes which environments allow a block to lie as it does. */
void gll_export_check_layout(spirv_exporter *to, const ir_var *var, const ir_type *block);

/* ---- pointers.c ---- */

/* A new variable of the function in hand. `initializer` may be 0. */
export_pointer gll_export_local(spirv_exporter *to, const ir_type *type, uint32_t initializer);

export_pointer gll_export_member(spirv_exporter *to, export_pointer whole, uint32_t member);
export_pointer gll_export_element(spirv_exporter *to, export_pointer whole, uint32_t index_id);
uint32_t gll_export_address(spirv_exporter *to, const export_pointer *pointer);
uint32_t gll_export_load(spirv_exporter *to, const export_pointer *pointer);
void gll_export_store(spirv_exporter *to, const export_pointer *pointer, uint32_t value);

/* Returns `id`, which it decorates if it comes from a resource that was so chosen. */
uint32_t gll_export_mark_non_uniform(spirv_exporter *to, bool is_non_uniform, uint32_t id);

/* ---- values.c ---- */

uint32_t gll_export_value(spirv_exporter *to, const ir_value *value);
uint32_t gll_export_value_as(spirv_exporter *to, const ir_value *value, const ir_type *type);

/* Evaluates the indices of a reference to a variable that is in memory. */
export_pointer gll_export_pointer(spirv_exporter *to, const ir_value *reference);
export_handle gll_export_handle(spirv_exporter *to, const ir_value *opaque);

/* ---- images.c and intrinsics.c ---- */

uint32_t gll_export_texture(spirv_exporter *to, const ir_value *node);

/* The id and the type of what a call gives; the type is null if it gives nothing. */
typedef struct export_result {
    uint32_t id;
    const ir_type *type;
} export_result;

/* A load, a store or a query. */
export_result gll_export_image_call(spirv_exporter *to, const ir_stmt *call);

/* What an image's atomic works on. `*next` becomes the index in `src` of the next argument. */
export_result gll_export_texel_pointer(spirv_exporter *to, const ir_stmt *call, unsigned *next);

export_result gll_export_intrinsic(spirv_exporter *to, const ir_stmt *call);

/* ---- export.c, globals.c and modes.c ---- */

/* As gll_export_functions, once the uses are found and the globals declared. */
void gll_export_bodies(spirv_exporter *to);

void gll_export_globals(spirv_exporter *to);

/* Once the rest is written. */
void gll_export_modes(spirv_exporter *to, spirv_stream *modes, uint32_t entry);

#endif
