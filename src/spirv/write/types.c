/* The types of what lies in the interface: with names, decorations and layouts of their own. */
#include "spirv/write/exporter.h"

/* ---- Opaque types ---- */

static void enable_dimension(spirv_exporter *to, ir_opaque opaque)
{
    /* For a texture and for a storage image. */
    static const SpvCapability needs[IR_DIMENSION_COUNT][2] = {
        [GLL_DIMENSION_NONE] = {SpvCapabilityInputAttachment, SpvCapabilityInputAttachment},
        [GLL_DIMENSION_1D] = {SpvCapabilitySampled1D, SpvCapabilityImage1D},
        [GLL_DIMENSION_CUBE] = {SpvCapabilitySampledCubeArray, SpvCapabilityImageCubeArray},
        [GLL_DIMENSION_RECT] = {SpvCapabilitySampledRect, SpvCapabilityImageRect},
        [GLL_DIMENSION_BUFFER] = {SpvCapabilitySampledBuffer, SpvCapabilityImageBuffer},
    };
    bool is_storage = opaque.kind == GLL_OPAQUE_IMAGE;
    SpvCapability capability = needs[opaque.dimension][is_storage];
    if (capability && (opaque.dimension != GLL_DIMENSION_CUBE || opaque.is_arrayed))
        export_enable(to, capability);
    if (is_storage && opaque.is_multisampled)
        export_enable(to, SpvCapabilityStorageImageMultisample);
    if (is_storage && opaque.is_multisampled && opaque.is_arrayed)
        export_enable(to, SpvCapabilityImageMSArray);
}

static uint32_t format_number(spirv_exporter *to, const ir_format *format)
{
    if (!format)
        return SpvImageFormatUnknown;
    bool is_normalized = format->kind == IR_CHANNEL_UNORM || format->kind == IR_CHANNEL_SNORM;
    bool is_basic = format->widths[1] ? format->widths[3] == format->widths[0] &&
                                            (!is_normalized || format->widths[0] == 8)
                                      : format->widths[0] >= 32;
    if (!is_basic)
        export_enable(to, SpvCapabilityStorageImageExtendedFormats);
    return gll_spirv_image_formats[format - gll_ir_formats];
}

uint32_t gll_export_image_type(spirv_exporter *to, ir_opaque opaque, const ir_format *format)
{
    if (opaque.dimension == GLL_DIMENSION_EXTERNAL || opaque.sampled == IR_FLOAT16)
        EXPORT_REFUSE(to, "SPIR-V has no type for %s",
                      gll_ir_opaque_type(to->b->shader, to->at, opaque)->name);
    if (ir_bit_width(opaque.sampled) == 64)
        export_enable(to, SpvCapabilityInt64ImageEXT);
    enable_dimension(to, opaque);
    bool is_sampled = opaque.kind == GLL_OPAQUE_TEXTURE || opaque.kind == GLL_OPAQUE_COMBINED;
    uint32_t texel = gll_emit_type(to->out, ir_scalar_type(opaque.sampled));
    uint32_t number = format_number(to, opaque.kind == GLL_OPAQUE_IMAGE ? format : NULL);
    return gll_emit_intern_type(to->out, SpvOpTypeImage,
                                EMIT_LIST(texel, gll_spirv_dimensions[opaque.dimension],
                                          opaque.is_shadow, opaque.is_arrayed,
                                          opaque.is_multisampled, is_sampled ? 1 : 2, number));
}

static uint32_t opaque_type(spirv_exporter *to, const export_pointer *pointer)
{
    ir_opaque opaque = pointer->type->opaque;
    if (opaque.kind == GLL_OPAQUE_COUNTER)
        return gll_emit_type(to->out, ir_scalar_type(IR_UINT));
    if (opaque.kind == GLL_OPAQUE_SAMPLER)
        return gll_emit_intern_type(to->out, SpvOpTypeSampler, 0, NULL);
    uint32_t image = gll_export_image_type(to, opaque, gll_ir_image_format(pointer->root));
    return export_has_sampler(to, opaque)
               ? gll_emit_intern_type(to->out, SpvOpTypeSampledImage, 1, &image)
               : image;
}

/* ---- Arrays and structs ---- */

static uint32_t type_of_part(spirv_exporter *to, export_pointer pointer, const ir_type *part)
{
    pointer.type = part;
    return gll_export_stored_type(to, &pointer);
}

static uint32_t array_type(spirv_exporter *to, const export_pointer *pointer)
{
    const ir_type *type = pointer->type;
    bool has_stride =
        export_is_laid_out(pointer->storage_class) && !ir_without_arrays(type)->is_block;
    uint32_t element = type_of_part(to, *pointer, type->element);
    return gll_emit_array_type(to->out, element,
                               type->length ? emit_uint(to->out, type->length) : 0,
                               has_stride ? type->stride : 0);
}

static void lay_out_member(spirv_exporter *to, const ir_type *type, uint32_t id, uint32_t index)
{
    ir_place place = gll_ir_place_member((ir_place){.type = type}, index);
    if (ir_is_empty_struct(place.type)) /* the tree leaves it on others' bytes */
        place.offset = (uint32_t)util_align_up(type->size, 16);
    EMIT(&to->out->annotations, SpvOpMemberDecorate, id, index, SpvDecorationOffset, place.offset);
    place.type = ir_without_arrays(place.type);
    if (!ir_is_matrix(place.type))
        return;
    gll_emit_decoration(to->out, id, index,
                        place.row_major ? SpvDecorationRowMajor : SpvDecorationColMajor);
    EMIT(&to->out->annotations, SpvOpMemberDecorate, id, index, SpvDecorationMatrixStride,
         ir_matrix_stride(place));
}

static uint32_t struct_type(spirv_exporter *to, const export_pointer *pointer, bool is_block)
{
    const ir_type *type = pointer->type;
    bool is_laid_out = export_is_laid_out(pointer->storage_class);
    uint32_t count = is_laid_out && ir_is_empty_struct(type) ? 0 : type->length;
    uint32_t *operands = UTIL_NEW_ARRAY(to->out->arena, uint32_t, 1 + count);
    for (uint32_t i = 0; i < count; i++)
        operands[1 + i] = type_of_part(to, *pointer, type->members[i].type);
    uint32_t id = operands[0] = gll_emit_new_id(to->out);
    gll_emit(&to->out->declarations, SpvOpTypeStruct, 1 + count, operands);

    gll_emit_name(to->out, id, SPIRV_WHOLE, type->name);
    bool is_old_buffer =
        pointer->root->mode == IR_MODE_STORAGE && pointer->storage_class == SpvStorageClassUniform;
    if (is_block)
        gll_emit_decoration(to->out, id, SPIRV_WHOLE,
                            is_old_buffer ? SpvDecorationBufferBlock : SpvDecorationBlock);
    for (uint32_t i = 0; i < count; i++) {
        gll_emit_name(to->out, id, i, type->members[i].name);
        if (is_laid_out)
            lay_out_member(to, type, id, i);
        else if (type == ir_without_arrays(pointer->root->type))
            gll_export_decorate_member(to, pointer->root, id, i);
    }
    return id;
}

/* A variable's outermost struct may have decorations that are only its own. */
static uint32_t aggregate_type(spirv_exporter *to, const export_pointer *pointer)
{
    const ir_type *innermost = ir_without_arrays(pointer->type);
    bool is_outermost = innermost->is_block || innermost == ir_without_arrays(pointer->root->type);
    const uintptr_t key[] = {(uintptr_t)pointer->type, export_is_laid_out(pointer->storage_class),
                             is_outermost ? pointer->root->id + 1 : 0};
    uint32_t *id = gll_map_find(&to->stored_types, key, sizeof key);
    if (!id) {
        id = UTIL_NEW(to->out->arena, uint32_t);
        *id = pointer->type->base == IR_ARRAY
                  ? array_type(to, pointer)
                  : struct_type(to, pointer, export_is_block(pointer->root, pointer->type));
        *gll_map_copied_entry(to->out->arena, &to->stored_types, key, sizeof key) = id;
    }
    return *id;
}

/* ---- Any type ---- */

/* In the interface only built-ins can hold bools. Mesa's tessellation levels are vectors, where
 * SPIR-V's are arrays. */
static const ir_type *stored_number(spirv_exporter *to, const export_pointer *pointer)
{
    const ir_type *type = pointer->type;
    const ir_var *root = pointer->root;
    uint32_t built_in = gll_export_find_built_in(ir_built_in_of(root), root->name);
    if (export_is_tessellation_level(built_in) && type->rows > 1)
        return gll_ir_array_type(to->b->shader, to->at, ir_scalar_type(type->base), type->rows, 0);
    return type->base == IR_BOOL && built_in == SPIRV_NONE ? ir_with_base(type, IR_UINT) : type;
}

uint32_t gll_export_stored_type(spirv_exporter *to, const export_pointer *pointer)
{
    const ir_type *type = pointer->type;
    const ir_var *root = pointer->root;
    if (!root || ir_is_private(root) || root->mode == IR_MODE_SHARED)
        return gll_emit_type(to->out, type);
    switch (type->base) {
    case IR_OPAQUE: return opaque_type(to, pointer);
    case IR_ARRAY:
    case IR_STRUCT: return aggregate_type(to, pointer);
    default: return gll_emit_type(to->out, stored_number(to, pointer));
    }
}

uint32_t gll_export_stored_constant(spirv_exporter *to, const export_pointer *pointer,
                                    const uint64_t *bits)
{
    const ir_type *type = pointer->type;
    if (ir_is_private(pointer->root))
        return gll_emit_constant(to->out, type, bits);
    if (ir_is_numeric(type))
        return gll_emit_constant(to->out, stored_number(to, pointer), bits);
    uint32_t *parts = UTIL_NEW_ARRAY(to->out->arena, uint32_t, type->length);
    export_pointer part = *pointer;
    for (uint32_t i = 0; i < type->length; i++, bits += part.type->components) {
        part.type = ir_part_type(type, i);
        parts[i] = gll_export_stored_constant(to, &part, bits);
    }
    return gll_emit_intern_constant(to->out, SpvOpConstantComposite,
                                    gll_export_stored_type(to, pointer), type->length, parts);
}
