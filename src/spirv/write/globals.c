/* Declares the global variables, in their order. Those that a host or another stage knows stay
 * even if they are unused, as long as SPIR-V can hold them. */
#include "spirv/write/exporter.h"

/* ---- What can be written ---- */

/* The first part of a type that has no form in SPIR-V, or null. */
static const ir_type *find_gap(const ir_type *type, bool may_be_unsized, bool may_be_opaque)
{
    if (type->is_concrete)
        return NULL;
    if (type->base == IR_ARRAY)
        return type->length || may_be_unsized
                   ? find_gap(type->element, may_be_unsized && type->element->is_block,
                              may_be_opaque)
                   : type;
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++) {
        const ir_type *member = type->members[i].type;
        bool is_tail = may_be_unsized && i + 1 == type->length && member->base == IR_ARRAY;
        const ir_type *gap = find_gap(member, is_tail, may_be_opaque && !type->is_block);
        if (gap)
            return gap;
    }
    return type->base == IR_STRUCT || (type->base == IR_OPAQUE && may_be_opaque) ? NULL : type;
}

static bool has_location(const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    return ir_var_extras(var)->layout[IR_LAYOUT_LOCATION] != IR_ABSENT ||
           (type->is_block &&
            (type->members[0].built_in || type->members[0].layout[IR_LAYOUT_LOCATION]));
}

static const char *find_varying_problem(const ir_var *var)
{
    if (gll_export_find_built_in(ir_built_in_of(var), var->name) != SPIRV_NONE)
        return NULL;
    /* An old built-in with a location is a plain varying, unless it steers the clipper. */
    bool clips = !strncmp(var->name, "gl_Clip", 7) || !strncmp(var->name, "gl_Cull", 7);
    if (var->mode == IR_MODE_SYSTEM || clips || (ir_built_in_of(var) && !has_location(var)))
        return "SPIR-V has no such built-in";
    if (var->type->contains & IR_TYPES_INT8)
        return "an input or an output cannot hold 8-bit integers";
    return has_location(var) ? NULL : "it has no location";
}

/* Why SPIR-V cannot hold a variable, or null. */
static const char *find_problem(spirv_exporter *to, const ir_var *var)
{
    bool is_bound = export_is_bound(var);
    bool may_be_unsized = var->mode == IR_MODE_STORAGE || (is_bound && var->type->base == IR_ARRAY);
    const ir_type *gap = find_gap(var->type, may_be_unsized, var->mode == IR_MODE_UNIFORM);
    if (gap && gap->base == IR_ARRAY)
        return "an array in it has no size, and does not end a buffer";
    if (gap)
        return gll_arena_format(to->out->arena,
                                gap->base == IR_OPAQUE ? "only a loose uniform can hold a %s"
                                                       : "the input never defines its type '%s'",
                                gap->name);
    if (var->mode == IR_MODE_TASK_PAYLOAD || var->qualifiers & (IR_BINDLESS | IR_PER_PRIMITIVE))
        return "bindless resources and the interfaces of meshes are not supported";
    if (var->mode == IR_MODE_SHARED && to->b->shader->stage != GLL_STAGE_COMPUTE)
        return "only a compute shader has shared memory";
    if (is_bound && ir_var_extras(var)->layout[IR_LAYOUT_BINDING] == IR_ABSENT)
        return "it has no binding";
    return export_is_input_or_output(var) ? find_varying_problem(var) : NULL;
}

static SpvStorageClass storage_class_of(spirv_exporter *to, const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    switch (var->mode) {
    case IR_MODE_UNIFORM:
        if (var->qualifiers & IR_PUSH_CONSTANT)
            return SpvStorageClassPushConstant;
        if (ir_is_opaque(type, GLL_OPAQUE_COUNTER))
            return SpvStorageClassAtomicCounter;
        return type->is_block ? SpvStorageClassUniform : SpvStorageClassUniformConstant;
    case IR_MODE_STORAGE:
        return export_is_for(to, SPIRV_FROM_VULKAN_1_1) || type->contains & IR_TYPES_INT8
                   ? SpvStorageClassStorageBuffer
                   : SpvStorageClassUniform;
    case IR_MODE_SHARED: return SpvStorageClassWorkgroup;
    case IR_MODE_INPUT:
    case IR_MODE_SYSTEM: return SpvStorageClassInput;
    case IR_MODE_OUTPUT: return SpvStorageClassOutput;
    default: return SpvStorageClassPrivate;
    }
}

/* ---- What each needs ---- */

typedef struct restriction {
    unsigned environments;
    const char *what;
} restriction;

static restriction restriction_of(const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    if (var->mode != IR_MODE_UNIFORM && var->mode != IR_MODE_STORAGE)
        return (restriction){SPIRV_ANYWHERE, NULL};
    if (var->qualifiers & IR_PUSH_CONSTANT)
        return (restriction){SPIRV_VULKAN, "the push constant"};
    if (!export_is_bound(var))
        return (restriction){SPIRV_OPENGL, "the loose uniform"};
    if (ir_is_opaque(type, GLL_OPAQUE_COUNTER))
        return (restriction){SPIRV_OPENGL, "the atomic counter"};
    if (type->base == IR_OPAQUE && type->opaque.dimension == GLL_DIMENSION_RECT)
        return (restriction){SPIRV_OPENGL, "the rectangle texture"};
    if (export_is_resource_array(var) && var->type->element->base == IR_ARRAY)
        return (restriction){SPIRV_OPENGL, "the array of arrays"};
    if (ir_is_opaque(type, GLL_OPAQUE_SAMPLER) || ir_is_opaque(type, GLL_OPAQUE_TEXTURE))
        return (restriction){SPIRV_VULKAN, "the separate texture or sampler"};
    if (ir_var_extras(var)->layout[IR_LAYOUT_SET] > 0)
        return (restriction){SPIRV_VULKAN, "the descriptor set of"};
    return (restriction){SPIRV_ANYWHERE, NULL};
}

static void enable_small_types(spirv_exporter *to, const ir_var *var)
{
    bool is_push = var->qualifiers & IR_PUSH_CONSTANT, is_buffer = var->mode == IR_MODE_STORAGE;
    if (!export_is_input_or_output(var) && !is_push && !export_is_bound(var))
        return;
    if (var->type->contains & (IR_TYPES_INT16 | IR_TYPES_FLOAT16))
        export_enable(to, export_is_input_or_output(var) ? SpvCapabilityStorageInputOutput16
                          : is_push                      ? SpvCapabilityStoragePushConstant16
                          : is_buffer                    ? SpvCapabilityStorageBuffer16BitAccess
                                                         : SpvCapabilityStorageUniform16);
    if (var->type->contains & IR_TYPES_INT8)
        export_enable(to, is_push     ? SpvCapabilityStoragePushConstant8
                          : is_buffer ? SpvCapabilityStorageBuffer8BitAccess
                                      : SpvCapabilityUniformAndStorageBuffer8BitAccess);
}

static void note_needs(spirv_exporter *to, const export_pointer *pointer)
{
    const ir_var *var = pointer->root;
    restriction limit = restriction_of(var);
    if (limit.what)
        gll_target_needs(to->target, limit.environments, var->at,
                         gll_arena_format(to->out->arena, "%s '%s'", limit.what, var->name));
    enable_small_types(to, var);
    if (export_is_input_or_output(var))
        gll_export_enable_built_in(to, gll_export_find_built_in(ir_built_in_of(var), var->name),
                                   var->name);
    if (export_is_resource_array(var) && !var->type->length)
        export_enable(to, SpvCapabilityRuntimeDescriptorArray);
    if (export_is_laid_out(pointer->storage_class))
        gll_export_check_layout(to, var, ir_without_arrays(pointer->type));
    if (pointer->storage_class == SpvStorageClassAtomicCounter)
        export_enable(to, SpvCapabilityAtomicStorage);
    if (pointer->storage_class == SpvStorageClassStorageBuffer &&
        !export_is_for(to, SPIRV_FROM_VULKAN_1_1))
        gll_target_extend(to->target, "SPV_KHR_storage_buffer_storage_class");
}

/* ---- Declarations ---- */

/* `buffer uint data[];` becomes `buffer data { uint data[]; };` */
static bool is_bare(const export_pointer *pointer)
{
    return export_is_laid_out(pointer->storage_class) &&
           !export_is_block(pointer->root, ir_without_arrays(pointer->type));
}

static void declare(spirv_exporter *to, const ir_var *var)
{
    spirv_emitter *out = to->out;
    export_pointer pointer = {var->type, var, .storage_class = storage_class_of(to, var)};
    bool is_wrapped = is_bare(&pointer);
    if (is_wrapped)
        pointer.type = gll_ir_struct_type(to->b->shader, var->at, var->name,
                                          &(ir_member){.name = var->name, .type = var->type}, 1,
                                          IR_STRUCT_BLOCK);
    note_needs(to, &pointer);

    const ir_value *initializer = ir_var_extras(var)->initializer;
    if (pointer.storage_class != SpvStorageClassPrivate &&
        pointer.storage_class != SpvStorageClassUniformConstant)
        initializer = NULL;
    uint32_t operands[4] = {0, 0, pointer.storage_class};
    operands[0] =
        emit_pointer_type(out, pointer.storage_class, gll_export_stored_type(to, &pointer));
    operands[3] = initializer ? gll_export_stored_constant(to, &pointer, initializer->bits) : 0;
    operands[1] = pointer.base = gll_emit_new_id(out);
    gll_emit(&out->declarations, SpvOpVariable, initializer ? 4 : 3, operands);
    bool is_anonymous = is_wrapped || var->qualifiers & IR_ANONYMOUS;
    gll_emit_name(out, pointer.base, SPIRV_WHOLE, is_anonymous ? "" : var->name);
    gll_export_decorate_variable(to, var, pointer.base);
    if (export_is_input_or_output(var) || export_is_for(to, SPIRV_FROM_VULKAN_1_2))
        util_push(out->arena, &to->interface, pointer.base);

    export_handle *handle = to->variables[var->id].handle = UTIL_NEW(out->arena, export_handle);
    handle->resource = is_wrapped ? gll_export_member(to, pointer, 0) : pointer;
}

/* It is a value, and has no memory. */
static void declare_specialization(spirv_exporter *to, const ir_var *var)
{
    const ir_var_extra *extras = ir_var_extras(var);
    export_variable *variable = &to->variables[var->id];
    if (!ir_is_private(var) || !extras->initializer || variable->is_written)
        EXPORT_REFUSE(
            to, "'%s': a specialisation constant is private, has a default, and is never assigned",
            var->name);
    int32_t number = extras->layout[IR_LAYOUT_CONSTANT_ID];
    if (number == IR_ABSENT) {
        variable->value = gll_export_value(to, extras->initializer);
        return;
    }
    if (!ir_is_scalar(var->type))
        EXPORT_REFUSE(to,
                      "'%s': a specialisation constant must be a scalar, and one of 64 bits has no "
                      "32-bit form",
                      var->name);
    variable->value =
        gll_emit_specialization(to->out, var->type, extras->initializer->bits[0], (uint32_t)number);
    gll_emit_name(to->out, variable->value, SPIRV_WHOLE, var->name);
}

static bool is_kept_unused(spirv_exporter *to, const ir_var *var)
{
    bool is_known_outside = !ir_is_private(var) && var->mode != IR_MODE_SHARED;
    return is_known_outside && !ir_built_in_of(var) && !find_problem(to, var) &&
           restriction_of(var).environments & to->target->environment;
}

void gll_export_globals(spirv_exporter *to)
{
    ir_for_each_stmt (stmt, &to->b->shader->body) {
        if (stmt->kind != IR_DECLARE)
            continue;
        const ir_var *var = stmt->var;
        to->at = var->at;
        if (export_is_specialization(var)) {
            declare_specialization(to, var);
            continue;
        }
        if (!to->variables[var->id].is_used && !is_kept_unused(to, var))
            continue;
        const char *problem = find_problem(to, var);
        if (problem)
            EXPORT_REFUSE(to, "'%s': %s", var->name, problem);
        declare(to, var);
    }
}
