/* Imports types, with the layout that their decorations give. */
#include "spirv/import/declarations.h"
#include "spirv/tables.h"
#include "util/map.h"

/* What a variable has if any member has it, however deep. */
enum { DEMANDS = IMPORT_ACCESS_QUALIFIERS | IMPORT_ALIASED };

/* Which variables are of a struct type, or arrays of it. */
enum { OUTPUT_HOLDS = 1, OTHER_HOLDS = 2 };

void gll_import_find_holders(importer *in)
{
    spirv_module *module = in->module;
    spirv_for_each_global (at, module) {
        if (spirv_op(at) != SpvOpVariable || at[3] == SpvStorageClassInput)
            continue;
        import_focus(in, at);
        const uint32_t *type = gll_spirv_innermost_type(module, at);
        if (spirv_op(type) == SpvOpTypeStruct)
            in->items[type[1]].holders |=
                at[3] == SpvStorageClassOutput ? OUTPUT_HOLDS : OTHER_HOLDS;
    }
}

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

/* Offsets are read as those of transform feedback, which only some members need have. This makes
 * them say where the members lie. Returns flags for gll_ir_struct_type. */
static unsigned take_offsets(ir_member *members, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!members[i].layout[IR_LAYOUT_XFB_OFFSET])
            return 0;
    }
    for (ir_member *member = members; member < members + count; member++) {
        /* A placeholder that lay at the end would lengthen the struct. */
        member->offset =
            ir_is_empty_struct(member->type) ? 0 : member->layout[IR_LAYOUT_XFB_OFFSET] - 1;
        member->layout[IR_LAYOUT_XFB_OFFSET] = 0;
    }
    return IR_STRUCT_EXPLICIT_LAYOUT;
}

/* A promise holds for a variable if all its members make it, and a demand if any does. */
static uint32_t take_memory_qualifiers(ir_member *members, uint32_t count)
{
    uint32_t promises = IR_READONLY | IR_WRITEONLY | IR_RESTRICT;
    uint32_t demands = 0;
    for (ir_member *member = members; member < members + count; member++) {
        promises &= member->qualifiers;
        demands |= member->qualifiers & DEMANDS;
        member->qualifiers &= IR_MEMBER_QUALIFIERS;
    }
    return promises | demands;
}

/* IR text finds members by name, and SPIR-V's may be missing or equal. */
static void complete_names(importer *in, ir_member *members, uint32_t count)
{
    util_map seen = {0};
    for (uint32_t i = 0; i < count; i++) {
        const char *name = members[i].name;
        if (!name)
            name = gll_import_numbered_name(in, "member", i);
        while (count > 1 && gll_map_find(&seen, name, strlen(name)))
            name = gll_arena_format(in->arena, "%s_%u", name, i);
        if (i + 1 < count)
            *gll_map_entry(in->arena, &seen, name, strlen(name)) = &members[i];
        members[i].name = name;
    }
}

static import_item struct_type(importer *in, const uint32_t *instruction)
{
    uint32_t id = instruction[1];
    uint32_t count = spirv_length(instruction) - 2;
    import_item item = {.kind = IMPORT_TYPE, .holds_empty_struct = count == 0};
    ir_member *members = UTIL_NEW_ARRAY(in->arena, ir_member, UTIL_MAX(count, 1));
    for (uint32_t i = 0; i < count; i++) {
        members[i].type = data_type(in, instruction[2 + i]);
        members[i].qualifiers = in->items[instruction[2 + i]].qualifiers & DEMANDS;
        item.holds_empty_struct |= in->items[instruction[2 + i]].holds_empty_struct;
    }

    unsigned flags = 0;
    spirv_for_each_decoration (decoration, in->module, id) {
        if (decoration->member < count)
            gll_import_decorate_member(in, &members[decoration->member], decoration);
        else if (decoration->member != SPIRV_WHOLE)
            spirv_invalid(in->module, "member %u is decorated, but there are only %u",
                          decoration->member, count);
        else if (decoration->kind == SpvDecorationBlock ||
                 decoration->kind == SpvDecorationBufferBlock)
            flags |= IR_STRUCT_BLOCK;
    }
    if (count == 0)
        members[count++] = (ir_member){.name = IR_PLACEHOLDER, .type = ir_scalar_type(IR_UINT)};
    complete_names(in, members, count);
    if (!(flags & IR_STRUCT_BLOCK) || in->items[id].holders != OUTPUT_HOLDS)
        flags |= take_offsets(members, count);
    item.qualifiers = take_memory_qualifiers(members, count);
    const char *name = spirv_name_of(in->module, id);
    item.type = gll_ir_struct_type(in->b.shader, in->b.at,
                                   *name ? name : gll_import_numbered_name(in, "struct", id),
                                   members, count, flags);
    return item;
}

/* An OpTypeImage, alone or combined with a sampler. */
static const ir_type *image_type(importer *in, const uint32_t *image, bool has_sampler)
{
    enum { TEXEL = 2, DIMENSIONS, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED };
    gll_dimension dimension = GLL_DIMENSION_NONE;
    while (dimension < GLL_DIMENSION_EXTERNAL &&
           gll_spirv_dimensions[dimension] != image[DIMENSIONS])
        dimension++;

    const ir_type *texel = import_type(in, image[TEXEL]);
    if (!ir_is_scalar(texel) ||
        !ir_base_in(texel->base, IR_TYPES_INT32 | IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32))
        gll_spirv_wrong_type(&in->b, "texels of float, int or uint", texel);
    if (dimension == GLL_DIMENSION_EXTERNAL)
        spirv_unsupported(in->module, "the image's dimensions, %u, are unknown", image[DIMENSIONS]);
    ir_opaque opaque = {
        .kind = image[DIMENSIONS] == SpvDimSubpassData ? GLL_OPAQUE_SUBPASS_INPUT
                : has_sampler                          ? GLL_OPAQUE_COMBINED
                : image[SAMPLED] == 2                  ? GLL_OPAQUE_IMAGE
                                                       : GLL_OPAQUE_TEXTURE,
        .dimension = dimension,
        .sampled = texel->base,
        .is_arrayed = image[ARRAYED],
        .is_multisampled = image[MULTISAMPLED],
        .is_shadow = has_sampler && image[DEPTH] == 1,
    };
    return gll_ir_opaque_type(in->b.shader, in->b.at, opaque);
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
    case SpvOpTypeImage: return image_type(in, instruction, false);
    case SpvOpTypeSampledImage:
        return image_type(in, gll_spirv_expect(in->module, instruction[2], SpvOpTypeImage), true);
    case SpvOpTypeSampler:
        return gll_ir_opaque_type(in->b.shader, in->b.at, (ir_opaque){.kind = GLL_OPAQUE_SAMPLER});
    default: spirv_unsupported(in->module, "this type is not supported");
    }
}

/* SPIR-V's atomic counters are uints in a storage class of their own. */
static const ir_type *as_counters(importer *in, const ir_type *type)
{
    if (type->base != IR_ARRAY)
        return gll_ir_opaque_type(in->b.shader, in->b.at, (ir_opaque){.kind = GLL_OPAQUE_COUNTER});
    return gll_ir_array_type(in->b.shader, in->b.at, as_counters(in, type->element), type->length,
                             0);
}

static import_item pointer_type(importer *in, const uint32_t *instruction)
{
    const ir_type *pointee = data_type(in, instruction[3]);
    import_item item = in->items[instruction[3]];
    item.kind = IMPORT_POINTER_TYPE;
    item.type = instruction[2] == SpvStorageClassAtomicCounter ? as_counters(in, pointee) : pointee;
    return item;
}

void gll_import_type(importer *in, const uint32_t *instruction)
{
    import_item item;
    switch (spirv_op(instruction)) {
    case SpvOpTypePointer: item = pointer_type(in, instruction); break;
    case SpvOpTypeStruct: item = struct_type(in, instruction); break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        item = in->items[instruction[2]];
        item.type = array_type(in, instruction);
        break;
    default: item = (import_item){.kind = IMPORT_TYPE, .type = build_type(in, instruction)};
    }
    in->items[instruction[1]] = item;
}
