/* Imports variables, with the names and qualifiers that GLSL gives them. */
#include "glsl/spirv/import/importer.h"

/* The others are `gl_` and SPIR-V's name. */
static const spirv_name renamed_built_ins[] = {
    {SpvBuiltInVertexId, "gl_VertexID"},
    {SpvBuiltInInstanceId, "gl_InstanceID"},
    {SpvBuiltInPrimitiveId, "gl_PrimitiveID"},
    {SpvBuiltInInvocationId, "gl_InvocationID"},
    {SpvBuiltInPatchVertices, "gl_PatchVerticesIn"},
    {SpvBuiltInSampleId, "gl_SampleID"},
    {SpvBuiltInNumWorkgroups, "gl_NumWorkGroups"},
    {SpvBuiltInWorkgroupSize, "gl_WorkGroupSize"},
    {SpvBuiltInWorkgroupId, "gl_WorkGroupID"},
    {SpvBuiltInLocalInvocationId, "gl_LocalInvocationID"},
    {SpvBuiltInGlobalInvocationId, "gl_GlobalInvocationID"},
    {SpvBuiltInSubgroupId, "gl_SubgroupID"},
    {SpvBuiltInSubgroupLocalInvocationId, "gl_SubgroupInvocationID"},
    {SpvBuiltInDrawIndex, "gl_DrawID"},
    {0, NULL},
};

const char *gll_import_built_in_name(importer *in, uint32_t built_in, bool is_output)
{
    if (built_in == SpvBuiltInSampleMask && !is_output)
        return "gl_SampleMaskIn";
    const char *name = gll_spirv_find_name(renamed_built_ins, built_in);
    if (name)
        return name;
    name = gll_spirv_find_name(gll_spirv_built_in_names, built_in);
    if (!name)
        gll_spirv_refuse(in->module, "built-in", gll_spirv_built_in_names, built_in);
    return gll_arena_format(in->b.shader->arena, "gl_%s", name);
}

static uint32_t qualifier_of(uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationRelaxedPrecision: return IR_MEDIUMP;
    case SpvDecorationPatch: return IR_PATCH;
    case SpvDecorationCentroid: return IR_CENTROID;
    case SpvDecorationSample: return IR_SAMPLE;
    case SpvDecorationInvariant: return IR_INVARIANT;
    case SpvDecorationRestrict: return IR_RESTRICT;
    case SpvDecorationVolatile: return IR_VOLATILE;
    case SpvDecorationCoherent: return IR_COHERENT;
    case SpvDecorationNonWritable: return IR_READONLY;
    case SpvDecorationNonReadable: return IR_WRITEONLY;
    default: return 0;
    }
}

static ir_layout layout_of(uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationDescriptorSet: return IR_LAYOUT_SET;
    case SpvDecorationBinding: return IR_LAYOUT_BINDING;
    case SpvDecorationLocation: return IR_LAYOUT_LOCATION;
    case SpvDecorationComponent: return IR_LAYOUT_COMPONENT;
    case SpvDecorationOffset: return IR_LAYOUT_OFFSET;
    default: return IR_LAYOUT_COUNT;
    }
}

int32_t gll_import_layout_number(importer *in, uint32_t number)
{
    if (number > INT32_MAX)
        spirv_past_limit(in->module, "a layout number is %u; the limit is %d", number, INT32_MAX);
    return (int32_t)number;
}

static void apply_decoration(importer *in, ir_var *var, const spirv_decoration *decoration)
{
    ir_shader *shader = in->b.shader;
    ir_layout layout = layout_of(decoration->kind);
    var->qualifiers |= qualifier_of(decoration->kind);
    if (layout != IR_LAYOUT_COUNT) {
        gll_ir_edit_extras(shader, var)->layout[layout] =
            gll_import_layout_number(in, decoration->value);
    } else if (decoration->kind == SpvDecorationFlat) {
        gll_ir_edit_extras(shader, var)->interpolation = GLL_INTERPOLATION_FLAT;
    } else if (decoration->kind == SpvDecorationNoPerspective) {
        gll_ir_edit_extras(shader, var)->interpolation = GLL_INTERPOLATION_NOPERSPECTIVE;
    } else if (decoration->kind == SpvDecorationBuiltIn) {
        var->name = gll_import_built_in_name(in, decoration->value, var->mode == IR_MODE_OUTPUT);
        if (var->mode == IR_MODE_INPUT && shader->stage == GLL_STAGE_COMPUTE)
            var->mode = IR_MODE_SYSTEM;
    }
}

static void apply_decorations(importer *in, ir_var *var, uint32_t id, uint32_t member)
{
    spirv_for_each_decoration(decoration, in->module, id)
    {
        spirv_spend(in->module, 1);
        if (decoration->member == member)
            apply_decoration(in, var, decoration);
    }
}

/* The memory qualifiers that all of a block's members have. */
static uint32_t common_qualifiers(importer *in, const uint32_t *block)
{
    uint32_t count = spirv_length(block) - 2;
    uint32_t *qualifiers = UTIL_NEW_ARRAY(in->arena, uint32_t, count);
    spirv_spend(in->module, count);
    spirv_for_each_decoration(decoration, in->module, block[1])
    {
        spirv_spend(in->module, 1);
        if (decoration->member < count)
            qualifiers[decoration->member] |= qualifier_of(decoration->kind);
    }
    uint32_t common = IR_READONLY | IR_WRITEONLY | IR_COHERENT | IR_VOLATILE | IR_RESTRICT;
    for (uint32_t i = 0; i < count; i++)
        common &= qualifiers[i];
    return common;
}

/* GLSL spells Rgba8Snorm as rgba8_snorm, and R11fG11fB10f as r11f_g11f_b10f. */
static const char *image_format_name(importer *in, uint32_t format)
{
    const char *name = gll_spirv_find_name(gll_spirv_image_format_names, format);
    if (!name)
        gll_spirv_refuse(in->module, "image format", gll_spirv_image_format_names, format);
    if (format == SpvImageFormatRgb10a2ui)
        return "rgb10_a2ui";
    char *spelling = util_allocate(in->b.shader->arena, 2 * strlen(name));
    for (size_t from = 0, to = 0; name[from]; from++) {
        bool is_capital = name[from] >= 'A' && name[from] <= 'Z';
        if (is_capital && from > 0)
            spelling[to++] = '_';
        spelling[to++] = (char)(is_capital ? name[from] - 'A' + 'a' : name[from]);
    }
    return spelling;
}

static ir_mode mode_of(importer *in, uint32_t storage_class, const uint32_t *innermost)
{
    switch (storage_class) {
    case SpvStorageClassUniform:
        return spirv_find_decoration(in->module, innermost[1], SpvDecorationBufferBlock)
                   ? IR_MODE_STORAGE
                   : IR_MODE_UNIFORM;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassAtomicCounter: return IR_MODE_UNIFORM;
    case SpvStorageClassStorageBuffer: return IR_MODE_STORAGE;
    case SpvStorageClassInput: return IR_MODE_INPUT;
    case SpvStorageClassOutput: return IR_MODE_OUTPUT;
    case SpvStorageClassWorkgroup: return IR_MODE_SHARED;
    case SpvStorageClassPrivate:
    case SpvStorageClassFunction: return IR_MODE_AUTO;
    default:
        gll_spirv_refuse(in->module, "storage class", gll_spirv_storage_class_names, storage_class);
    }
}

/* Globals come before the functions, which are linked last. */
static void declare(importer *in, ir_var *var, bool is_global)
{
    import_variable *info = gll_import_variable_info(in, var);
    info->is_stable =
        var->mode == IR_MODE_UNIFORM || var->mode == IR_MODE_INPUT || var->mode == IR_MODE_SYSTEM;
    info->is_private = is_global && var->mode == IR_MODE_AUTO;
    gll_ir_link(is_global ? &in->b.shader->body : in->scope->block, NULL,
                gll_ir_declare(&in->b, var));
}

static bool is_built_in_block(importer *in, const ir_type *type, const uint32_t *definition)
{
    if (!type->is_block)
        return false;
    spirv_for_each_decoration(decoration, in->module, definition[1])
    {
        spirv_spend(in->module, 1);
        if (decoration->kind == SpvDecorationBuiltIn)
            return true;
    }
    return false;
}

ir_var *gll_import_built_in_member(importer *in, uint32_t variable, uint64_t member)
{
    const uint32_t *definition = spirv_definition(in->module, variable);
    const ir_type *block = in->items[definition[1]].type;
    if (member >= block->length)
        spirv_invalid(in->module, "'%s' has only %u members", block->name, block->length);
    ir_var **var = &in->items[variable].members[member];
    if (!*var) {
        const uint32_t *type = gll_spirv_innermost_type(in->module, definition);
        *var = gll_ir_variable(&in->b, block->members[member].name, block->members[member].type,
                               mode_of(in, definition[3], type));
        apply_decorations(in, *var, type[1], (uint32_t)member);
        declare(in, *var, true);
    }
    return *var;
}

static void name_variable(importer *in, ir_var *var, uint32_t id)
{
    const char *name = spirv_name_of(in->module, id);
    if (*name) {
        var->name = import_string(in, name);
    } else if (var->type->is_block) {
        var->name = var->type->name;
        var->qualifiers |= IR_ANONYMOUS;
    } else if (in->scope) {
        var->name = "local";
    } else {
        var->name = gll_arena_format(in->b.shader->arena, "variable%u", id);
    }
}

static void initialize(importer *in, ir_var *var, uint32_t id)
{
    ir_value *value = gll_spirv_coerce(&in->b, gll_import_value(in, id), var->type);
    if (in->scope)
        import_emit(in, ir_assign(&in->b, var, value));
    else
        gll_ir_edit_extras(in->b.shader, var)->initializer =
            gll_ir_constant(&in->b, var->type, in->items[id].value->bits);
}

void gll_import_variable(importer *in, const uint32_t *instruction)
{
    uint32_t id = instruction[2];
    uint32_t storage_class = instruction[3];
    const ir_type *type = gll_import_item(in, instruction[1], IMPORT_POINTER_TYPE)->type;
    const uint32_t *innermost = gll_spirv_innermost_type(in->module, instruction);
    if ((storage_class == SpvStorageClassFunction) != (in->scope != NULL) ||
        (in->scope && in->scope->parent))
        spirv_invalid(in->module,
                      "variables of the class Function, and no others, open a function");
    ir_mode mode = mode_of(in, storage_class, innermost);
    if ((mode == IR_MODE_INPUT || mode == IR_MODE_OUTPUT) &&
        is_built_in_block(in, type, innermost)) {
        spirv_spend(in->module, type->length);
        in->items[id] = (import_item){.kind = IMPORT_BUILT_INS,
                                      .members = UTIL_NEW_ARRAY(in->arena, ir_var *, type->length)};
        return;
    }

    ir_var *var = gll_ir_variable(&in->b, "", type, mode);
    name_variable(in, var, id);
    apply_decorations(in, var, id, SPIRV_WHOLE);
    if (storage_class == SpvStorageClassPushConstant)
        var->qualifiers |= IR_PUSH_CONSTANT;
    if (mode == IR_MODE_STORAGE && spirv_op(innermost) == SpvOpTypeStruct)
        var->qualifiers |= common_qualifiers(in, innermost);
    if (spirv_op(innermost) == SpvOpTypeImage && innermost[8] != SpvImageFormatUnknown)
        gll_ir_edit_extras(in->b.shader, var)->image_format = image_format_name(in, innermost[8]);
    declare(in, var, !in->scope);
    if (spirv_length(instruction) > 4)
        initialize(in, var, instruction[4]);
    gll_import_define_pointer(in, instruction, ir_load(&in->b, var));
}
