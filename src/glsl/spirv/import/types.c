/* Imports types, with the layout that their decorations give. */
#include "glsl/spirv/import/importer.h"

static const ir_type *data_type(importer *in, uint32_t id)
{
    const ir_type *type = import_type(in, id);
    if (type->base == IR_VOID)
        gll_spirv_wrong_type(&in->b, "a type that holds something", type);
    return type;
}

static const ir_type *array_type(importer *in, const uint32_t *instruction)
{
    uint64_t length = 0;
    if (spirv_op(instruction) == SpvOpTypeArray) {
        length = gll_import_integer(in, instruction[3]);
        if ((int64_t)length <= 0)
            spirv_invalid(in->module, "an array's length must be positive");
    }
    const spirv_decoration *stride =
        spirv_find_decoration(in->module, instruction[1], SpvDecorationArrayStride);
    return gll_ir_array_type(in->b.shader, in->b.at, data_type(in, instruction[2]),
                             (uint32_t)UTIL_MIN(length, UINT32_MAX), stride ? stride->value : 0);
}

/* Returns flags for gll_ir_struct_type. */
static unsigned decorate_member(importer *in, ir_member *member, const spirv_decoration *decoration)
{
    switch (decoration->kind) {
    case SPIRV_MEMBER_NAME: {
        const char *name = (const char *)(in->module->words + decoration->value);
        member->name = member->name || !*name ? member->name : name;
        break;
    }
    case SpvDecorationBuiltIn:
        member->name = gll_import_built_in_name(in, decoration->value, true);
        break;
    case SpvDecorationOffset: member->offset = decoration->value; return IR_STRUCT_EXPLICIT_LAYOUT;
    case SpvDecorationMatrixStride: member->matrix_stride = decoration->value; break;
    case SpvDecorationRowMajor: member->row_major = true; break;
    case SpvDecorationFlat: member->interpolation = GLL_INTERPOLATION_FLAT; break;
    case SpvDecorationNoPerspective: member->interpolation = GLL_INTERPOLATION_NOPERSPECTIVE; break;
    default: break;
    }
    return 0;
}

/* IR text finds members by name, and SPIR-V's may be missing or equal. */
static void complete_names(importer *in, ir_member *members, uint32_t count)
{
    util_map seen = {0};
    for (uint32_t i = 0; i < count; i++) {
        const char *name = members[i].name;
        if (!name)
            name = gll_arena_format(in->arena, "member%u", i);
        while (count > 1 && gll_map_find(&seen, name, strlen(name)))
            name = gll_arena_format(in->arena, "%s_%u", name, i);
        if (i + 1 < count)
            *gll_map_slot(in->arena, &seen, name, strlen(name)) = &members[i];
        members[i].name = name;
    }
}

static const ir_type *struct_type(importer *in, const uint32_t *instruction)
{
    uint32_t id = instruction[1];
    uint32_t count = spirv_length(instruction) - 2;
    ir_member *members = UTIL_NEW_ARRAY(in->arena, ir_member, count);
    for (uint32_t i = 0; i < count; i++)
        members[i].type = data_type(in, instruction[2 + i]);

    unsigned flags = 0;
    spirv_for_each_decoration(decoration, in->module, id)
    {
        if (decoration->member < count)
            flags |= decorate_member(in, &members[decoration->member], decoration);
        else if (decoration->member != SPIRV_WHOLE)
            spirv_invalid(in->module, "member %u is decorated, but there are only %u",
                          decoration->member, count);
        else if (decoration->kind == SpvDecorationBlock ||
                 decoration->kind == SpvDecorationBufferBlock)
            flags |= IR_STRUCT_BLOCK;
    }
    complete_names(in, members, count);
    const char *name = spirv_name_of(in->module, id);
    return gll_ir_struct_type(in->b.shader, in->b.at,
                              *name ? name : gll_arena_format(in->arena, "struct%u", id), members,
                              count, flags);
}

/* GLSL's name for an OpTypeImage, alone or combined with a sampler. */
static const ir_type *image_type(importer *in, const uint32_t *image, bool has_sampler)
{
    enum { TEXEL = 2, DIMENSIONS, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED };
    static const char *const dimensions[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", ""};
    static const char *const prefixes[IR_SCALAR_COUNT] = {
        [IR_INT] = "i", [IR_UINT] = "u", [IR_FLOAT] = "", [IR_FLOAT16] = "f16"};

    const ir_type *texel = import_type(in, image[TEXEL]);
    if (!ir_is_scalar(texel) || !prefixes[texel->base])
        gll_spirv_wrong_type(&in->b, "texels of float, int or uint", texel);
    if (image[DIMENSIONS] >= UTIL_COUNT(dimensions))
        spirv_unsupported(in->module, "the image's dimensions, %u, are unknown", image[DIMENSIONS]);
    const char *kind = image[DIMENSIONS] == SpvDimSubpassData ? "subpassInput"
                       : has_sampler                          ? "sampler"
                       : image[SAMPLED] == 2                  ? "image"
                                                              : "texture";
    const char *name = gll_arena_format(
        in->b.shader->arena, "%s%s%s%s%s%s", prefixes[texel->base], kind,
        dimensions[image[DIMENSIONS]], image[MULTISAMPLED] ? "MS" : "",
        image[ARRAYED] ? "Array" : "", has_sampler && image[DEPTH] == 1 ? "Shadow" : "");
    return gll_ir_named_type(in->b.shader, IR_OPAQUE, name);
}

static const ir_type *build_type(importer *in, const uint32_t *instruction)
{
    switch (spirv_op(instruction)) {
    case SpvOpTypeVoid: return &gll_ir_void_type;
    case SpvOpTypeBool: return ir_scalar_type(IR_BOOL);
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return gll_spirv_number_type(in->module, instruction);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return gll_spirv_shaped_type(&in->b, instruction, import_type(in, instruction[2]));
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return array_type(in, instruction);
    case SpvOpTypeStruct: return struct_type(in, instruction);
    case SpvOpTypeImage: return image_type(in, instruction, false);
    case SpvOpTypeSampledImage:
        return image_type(in, gll_spirv_expect(in->module, instruction[2], SpvOpTypeImage), true);
    case SpvOpTypeSampler: return gll_ir_named_type(in->b.shader, IR_OPAQUE, "sampler");
    default: spirv_unsupported(in->module, "this type is not supported");
    }
}

/* SPIR-V's atomic counters are uints in a storage class of their own. */
static const ir_type *as_counters(importer *in, const ir_type *type)
{
    if (type->base != IR_ARRAY)
        return gll_ir_named_type(in->b.shader, IR_OPAQUE, "atomic_uint");
    return gll_ir_array_type(in->b.shader, in->b.at, as_counters(in, type->element), type->length,
                             0);
}

void gll_import_type(importer *in, const uint32_t *instruction)
{
    import_item item = {.kind = IMPORT_TYPE};
    if (spirv_op(instruction) == SpvOpTypePointer) {
        item = (import_item){.kind = IMPORT_POINTER_TYPE, .type = data_type(in, instruction[3])};
        if (instruction[2] == SpvStorageClassAtomicCounter)
            item.type = as_counters(in, item.type);
    } else {
        item.type = build_type(in, instruction);
    }
    in->items[instruction[1]] = item;
}
