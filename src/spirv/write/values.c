/* Exports values: references, and the operations that need a pointer for an operand. */
#include "ir/opaque.h"
#include "spirv/write/exporter.h"

/* ---- Arrays of resources ---- */

typedef struct indexing {
    SpvCapability dynamic;
    SpvCapability non_uniform;
} indexing;

#define INDEXING(kind)                                                                             \
    (indexing)                                                                                     \
    {                                                                                              \
        SpvCapability##kind##ArrayDynamicIndexing, SpvCapability##kind##ArrayNonUniformIndexing    \
    }

static indexing indexing_of(const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    if (type->is_block)
        return var->mode == IR_MODE_STORAGE ? INDEXING(StorageBuffer) : INDEXING(UniformBuffer);
    bool is_buffer = type->opaque.dimension == GLL_DIMENSION_BUFFER;
    if (type->opaque.kind == GLL_OPAQUE_IMAGE)
        return is_buffer ? INDEXING(StorageTexelBuffer) : INDEXING(StorageImage);
    if (type->opaque.kind == GLL_OPAQUE_SUBPASS_INPUT)
        return INDEXING(InputAttachment);
    return is_buffer ? INDEXING(UniformTexelBuffer) : INDEXING(SampledImage);
}

/* Unless the shader says otherwise, each invocation may choose its own resource. Vulkan must be
 * told. */
static bool chooses_non_uniformly(spirv_exporter *to, const export_pointer *array,
                                  const ir_value *element)
{
    if (ir_is_constant(element->src[1]) || !export_is_for(to, SPIRV_VULKAN) || !array->root ||
        array->last || !export_is_resource_array(array->root))
        return false;
    indexing needs = indexing_of(array->root);
    export_enable(to, needs.dynamic);
    if (!gll_ir_chooses_freely(to->b->shader, element))
        return false;
    export_enable(to, SpvCapabilityShaderNonUniform);
    export_enable(to, needs.non_uniform);
    return true;
}

/* ---- References ---- */

static uint32_t export_index(spirv_exporter *to, const ir_value *index)
{
    return ir_bit_width(index->type->base) == 32
               ? gll_export_value(to, index)
               : gll_export_value_as(to, index, ir_scalar_type(IR_INT));
}

static export_pointer spill(spirv_exporter *to, const ir_value *value)
{
    uint32_t id = gll_export_value(to, value);
    export_pointer copy = gll_export_local(to, value->type, ir_is_constant(value) ? id : 0);
    if (!ir_is_constant(value))
        gll_export_store(to, &copy, id);
    return copy;
}

static export_pointer point_to_member(spirv_exporter *to, const ir_value *reference)
{
    export_pointer whole = gll_export_pointer(to, reference->src[0]);
    const ir_member *member = &whole.type->members[reference->member];
    if (member->built_in && (whole.storage_class == SpvStorageClassInput ||
                             whole.storage_class == SpvStorageClassOutput))
        gll_export_enable_built_in(to, gll_export_find_built_in(member->built_in, member->name),
                                   member->name);
    return gll_export_member(to, whole, reference->member);
}

/* What is no part of a variable in memory is copied into one. */
export_pointer gll_export_pointer(spirv_exporter *to, const ir_value *reference)
{
    if (reference->kind == IR_RECORD_REF)
        return point_to_member(to, reference);
    if (reference->kind == IR_ARRAY_REF) {
        export_pointer whole = gll_export_pointer(to, reference->src[0]);
        whole.is_non_uniform |= chooses_non_uniformly(to, &whole, reference);
        return gll_export_element(to, whole, export_index(to, reference->src[1]));
    }
    if (reference->kind == IR_VAR_REF && to->variables[reference->var->id].handle)
        return to->variables[reference->var->id].handle->resource;
    if (reference->type->base == IR_ARRAY && !reference->type->length && ir_root_var(reference))
        EXPORT_REFUSE(to, "'%s': the input does not state its length",
                      ir_root_var(reference)->name);
    if (!reference->type->is_concrete)
        EXPORT_REFUSE(to, "'%s': a value of type %s must be a uniform",
                      reference->kind == IR_VAR_REF ? reference->var->name : "an expression",
                      gll_ir_type_name(to->out->arena, reference->type));
    return spill(to, reference);
}

export_handle gll_export_handle(spirv_exporter *to, const ir_value *opaque)
{
    if (opaque->kind == IR_VAR_REF && to->variables[opaque->var->id].handle)
        return *to->variables[opaque->var->id].handle;
    return (export_handle){.resource = gll_export_pointer(to, opaque)};
}

static bool needs_memory(const spirv_exporter *to, const ir_value *value)
{
    for (; value->kind == IR_ARRAY_REF || value->kind == IR_RECORD_REF; value = value->src[0]) {
        if (value->kind == IR_ARRAY_REF &&
            !(ir_is_constant(value->src[1]) &&
              value->src[1]->bits[0] < gll_ir_element_count(value->src[0]->type)))
            return true;
    }
    return value->kind == IR_VAR_REF &&
           (to->variables[value->var->id].handle || !value->type->is_concrete);
}

static uint32_t export_reference(spirv_exporter *to, const ir_value *value)
{
    if (needs_memory(to, value)) {
        export_pointer pointer = gll_export_pointer(to, value);
        return gll_export_load(to, &pointer);
    }
    if (value->kind == IR_VAR_REF) {
        uint32_t id = to->variables[value->var->id].value;
        return id ? id : emit_null(to->out, value->type);
    }
    uint32_t index =
        value->kind == IR_RECORD_REF ? value->member : (uint32_t)value->src[1]->bits[0];
    return gll_export_extract(to, gll_export_value(to, value->src[0]), value->src[0]->type, index);
}

/* ---- Operations on pointers ---- */

static uint32_t export_length(spirv_exporter *to, const ir_value *array)
{
    const ir_type *as_int = ir_scalar_type(IR_INT), *as_uint = ir_scalar_type(IR_UINT);
    if (array->type->length)
        return gll_emit_constant(to->out, as_int, &(uint64_t){array->type->length});
    const ir_var *var = ir_root_var(array);
    if (!var || var->mode != IR_MODE_STORAGE || ir_without_arrays(array->type)->is_block)
        EXPORT_REFUSE(to, "'%s': only a linker knows its length", var ? var->name : "an array");

    /* A bare array is the only member of its variable. */
    bool is_bare = array->kind != IR_RECORD_REF;
    export_pointer holder = gll_export_pointer(to, is_bare ? array : array->src[0]);
    uint32_t block = is_bare ? holder.base : gll_export_address(to, &holder);
    uint32_t length = EMIT_VALUE(to->out, SpvOpArrayLength, gll_emit_type(to->out, as_uint), block,
                                 is_bare ? 0 : array->member);
    return gll_export_convert(to, length, as_uint, as_int);
}

/* `input` is the expression's operand, or what that takes components of. */
static uint32_t interpolate(spirv_exporter *to, const ir_value *expression, const ir_value *input)
{
    if (input->kind == IR_SWIZZLE)
        return gll_export_swizzle(to, interpolate(to, expression, input->src[0]),
                                  input->src[0]->type, input->swizzle, input->type->rows);
    if (ir_is_op(input, IR_vector_extract)) {
        uint32_t operands[] = {interpolate(to, expression, input->src[0]), 0};
        operands[1] = gll_export_value(to, input->src[1]);
        return gll_export_operation(to, input, operands);
    }
    const char *name = gll_ir_ops[expression->op].spelling;
    const ir_var *var = ir_root_var(input);
    if (!var || var->mode != IR_MODE_INPUT || input->type->base != IR_FLOAT)
        EXPORT_REFUSE(to, "'%s' needs an input of 32-bit floats", name);
    export_require_stage(to, EXPORT_STAGE(FRAGMENT), name);
    export_enable(to, SpvCapabilityInterpolationFunction);

    export_pointer pointer = gll_export_pointer(to, input);
    uint32_t operands[2] = {gll_export_address(to, &pointer)};
    enum GLSLstd450 number = GLSLstd450InterpolateAtCentroid;
    if (expression->op == IR_interpolate_at_sample) {
        number = GLSLstd450InterpolateAtSample;
        operands[1] = gll_export_value(to, expression->src[1]);
    } else if (expression->op == IR_interpolate_at_offset) {
        number = GLSLstd450InterpolateAtOffset;
        operands[1] = gll_export_value_as(to, expression->src[1], ir_vector_type(IR_FLOAT, 2));
    }
    return gll_export_extended(to, number, input->type, expression->count, operands);
}

/* ---- Any value ---- */

static uint32_t export_expression(spirv_exporter *to, const ir_value *expression)
{
    const ir_op_info *info = &gll_ir_ops[expression->op];
    if (info->signature == IR_SIG_LENGTH)
        return export_length(to, expression->src[0]);
    if (info->signature == IR_SIG_INTERPOLATE)
        return interpolate(to, expression, expression->src[0]);
    if (info->signature == IR_SIG_DECLARED)
        EXPORT_REFUSE(to, "SPIR-V has nothing for '%s'", info->spelling);
    uint32_t operands[IR_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < expression->count; i++)
        operands[i] = gll_export_value(to, expression->src[i]);
    return gll_export_operation(to, expression, operands);
}

uint32_t gll_export_value(spirv_exporter *to, const ir_value *value)
{
    switch (value->kind) {
    case IR_CONSTANT: return gll_emit_constant(to->out, value->type, value->bits);
    case IR_SWIZZLE:
        return gll_export_swizzle(to, gll_export_value(to, value->src[0]), value->src[0]->type,
                                  value->swizzle, value->type->rows);
    case IR_EXPRESSION: return export_expression(to, value);
    case IR_TEXTURE: return gll_export_texture(to, value);
    default: return export_reference(to, value);
    }
}

uint32_t gll_export_value_as(spirv_exporter *to, const ir_value *value, const ir_type *type)
{
    const ir_type *from = value->type;
    if (ir_is_constant(value) && ir_is_integer(from->base) && ir_is_integer(type->base) &&
        from->rows >= type->rows) /* some instructions take only constants */
        return gll_export_value(to, gll_ir_constant(to->b, type, value->bits));
    return gll_export_fit(to, gll_export_value(to, value), from, type);
}
