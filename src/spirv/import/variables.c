/* Imports variables, with the names and qualifiers that GLSL gives them. */
#include "spirv/import/declarations.h"
#include "spirv/import/instructions.h"
#include "spirv/tables.h"

static const ir_format *format_of(importer *in, uint32_t number)
{
    for (size_t row = 0; row < IR_FORMAT_COUNT; row++) {
        if (gll_spirv_image_formats[row] == number)
            return &gll_ir_formats[row];
    }
    gll_spirv_refuse(in->module, "image format", gll_spirv_image_format_names, number);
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

/* Whether it holds one value throughout. A uniform block does not, since a buffer that is written
 * to may overlap it. */
static bool is_stable(const ir_var *var)
{
    if (var->qualifiers & IR_VOLATILE)
        return false;
    if (var->mode == IR_MODE_UNIFORM)
        return !ir_without_arrays(var->type)->is_block || var->qualifiers & IR_PUSH_CONSTANT;
    return var->mode == IR_MODE_INPUT || var->mode == IR_MODE_SYSTEM;
}

/* Globals come before the functions, which are linked last. */
static void declare(importer *in, ir_var *var, bool is_global)
{
    gll_built_in built_in = gll_ir_find_built_in(var->name);
    if (built_in)
        gll_ir_edit_extras(in->b.shader, var)->built_in = built_in;
    import_variable *info = gll_import_variable_info(in, var);
    info->is_stable = is_stable(var);
    info->is_private = is_global && var->mode == IR_MODE_AUTO;
    gll_ir_link(is_global ? &in->b.shader->body : in->scope->block, NULL,
                gll_ir_declare(&in->b, var));
}

static bool is_built_in_block(importer *in, const ir_type *type, const uint32_t *definition)
{
    if (!type->is_block)
        return false;
    spirv_for_each_decoration (decoration, in->module, definition[1]) {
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
        gll_import_decorate_variable(in, *var, variable, SPIRV_WHOLE);
        gll_import_decorate_variable(in, *var, type[1], (uint32_t)member);
        declare(in, *var, true);
    }
    return *var;
}

/* Only a decoration makes a variable one of the built-ins that the library supplies. */
static void name_variable(importer *in, ir_var *var, uint32_t id)
{
    const char *name = spirv_name_of(in->module, id);
    if (*name && !gll_ir_built_ins[gll_ir_find_built_in(name)].flags) {
        var->name = import_string(in, name);
    } else if (var->type->is_block) {
        var->name = var->type->name;
        var->qualifiers |= IR_ANONYMOUS;
    } else if (in->scope) {
        var->name = "local";
    } else {
        var->name = gll_import_numbered_name(in, "variable", id);
    }
}

static void set_initializer(importer *in, ir_var *var, const ir_value *constant)
{
    gll_ir_edit_extras(in->b.shader, var)->initializer =
        gll_ir_constant(&in->b, var->type, constant->bits);
}

static ir_value *initial_value(importer *in, const uint32_t *variable, const ir_type *type)
{
    ir_value *value = (in->scope ? gll_import_value : gll_import_fixed_value)(in, variable[4]);
    if (!gll_ir_same_type(value->type, type))
        gll_spirv_wrong_type(&in->b, gll_ir_type_name(in->arena, type), value->type);
    return value;
}

static void initialize(importer *in, const uint32_t *variable, ir_var *var)
{
    ir_value *value = initial_value(in, variable, var->type);
    switch (variable[3]) {
    case SpvStorageClassFunction: import_emit(in, ir_assign(&in->b, var, value)); break;
    case SpvStorageClassWorkgroup: in->initializes_shared = true; break; /* see shared.c */
    case SpvStorageClassPrivate:
    case SpvStorageClassOutput:
    case SpvStorageClassUniformConstant: set_initializer(in, var, value); break;
    default:
        gll_spirv_refuse(in->module, "initialiser of the class", gll_spirv_storage_class_names,
                         variable[3]);
    }
}

/* Its members are declared as they are used, or at once if they have initialisers. */
static void import_built_in_block(importer *in, const uint32_t *variable, const ir_type *type)
{
    spirv_spend(in->module, type->length);
    in->items[variable[2]] = (import_item){
        .kind = IMPORT_BUILT_INS, .members = UTIL_NEW_ARRAY(in->arena, ir_var *, type->length)};
    if (spirv_length(variable) <= 4)
        return;
    if (variable[3] != SpvStorageClassOutput)
        spirv_invalid(in->module, "an input has no initialiser");
    ir_value *value = initial_value(in, variable, type);
    for (uint32_t i = 0; i < type->length; i++)
        set_initializer(in, gll_import_built_in_member(in, variable[2], i),
                        gll_import_part(in, value, i));
}

void gll_import_variable(importer *in, const uint32_t *instruction)
{
    uint32_t id = instruction[2];
    uint32_t storage_class = instruction[3];
    const ir_type *type = import_item_of(in, instruction[1], IMPORT_POINTER_TYPE)->type;
    const uint32_t *innermost = gll_spirv_innermost_type(in->module, instruction);
    if ((storage_class == SpvStorageClassFunction) != (in->scope != NULL) ||
        (in->scope && in->scope->parent))
        spirv_invalid(in->module,
                      "variables of the class Function, and no others, open a function");
    ir_mode mode = mode_of(in, storage_class, innermost);
    bool is_varying = mode == IR_MODE_INPUT || mode == IR_MODE_OUTPUT;
    if (is_varying && ir_without_arrays(type)->is_block)
        gll_import_note_redeclared(in, instruction, ir_without_arrays(type));
    if (is_varying && is_built_in_block(in, type, innermost)) {
        import_built_in_block(in, instruction, type);
        return;
    }

    ir_var *var = gll_ir_variable(&in->b, "", type, mode);
    name_variable(in, var, id);
    uint32_t of_members = in->items[instruction[1]].qualifiers;
    if (mode != IR_MODE_AUTO)
        var->qualifiers |= ir_is_memory(var) ? of_members : of_members & IMPORT_ACCESS_QUALIFIERS;
    gll_import_decorate_variable(in, var, id, SPIRV_WHOLE);
    if (storage_class == SpvStorageClassPushConstant)
        var->qualifiers |= IR_PUSH_CONSTANT;
    if (spirv_op(innermost) == SpvOpTypeImage && innermost[8] != SpvImageFormatUnknown)
        gll_ir_edit_extras(in->b.shader, var)->image_format = format_of(in, innermost[8]);
    bool is_resource = !ir_is_private(var) && !is_varying &&
                       (ir_without_arrays(type)->is_block || !type->is_concrete);
    bool may_hold_array = type->base == IR_ARRAY || (type->base == IR_STRUCT && !type->is_block);
    if (is_resource && may_hold_array && !in->has_non_uniform)
        in->b.shader->settings[IR_SETTING_uniform_indices].is_set = true;
    declare(in, var, !in->scope);
    if (spirv_length(instruction) > 4)
        initialize(in, instruction, var);
    gll_import_define_pointer(in, instruction, ir_load(&in->b, var));
}
