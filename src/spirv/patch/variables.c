/* Retypes the variables that hold wide types, and refuses those whose layout others fix. */
#include "spirv/patch/phases.h"
#include "spirv/patch/values.h"

/* ---- Transform feedback ---- */

/* The bytes that a type takes in the buffer. Clears `is_alike` unless its stand-in puts each word
 * at the same offset: that has no 3-vectors' 24 bytes, and no padding to a multiple of 8. */
static uint32_t captured_size(patcher *p, uint32_t type, bool *is_alike)
{
    const patch_item *item = &p->items[type];
    const uint32_t *definition = spirv_definition(p->module, type);
    spirv_spend(p->module, 1);
    if (item->numeric) {
        *is_alike &= !item->is_wide || item->numeric->rows != 3;
        return item->numeric->components * ir_bit_width(item->numeric->base) / 8;
    }
    if (spirv_op(definition) == SpvOpTypeArray)
        return gll_patch_default_value(p, definition[3]) *
               captured_size(p, definition[2], is_alike);
    uint32_t size = 0;
    for (uint32_t i = 2; spirv_op(definition) == SpvOpTypeStruct && i < spirv_length(definition);
         i++) {
        *is_alike &= !p->items[definition[i]].is_wide || size % sizeof(uint64_t) == 0;
        size += captured_size(p, definition[i], is_alike);
    }
    *is_alike &= !item->is_wide || size % sizeof(uint64_t) == 0;
    return size;
}

/* An output is captured if it has an offset, and so is a member of its block. */
static bool is_captured_alike(patcher *p, const uint32_t *variable, const uint32_t *innermost)
{
    bool is_alike = true;
    if (spirv_find_decoration(p->module, variable[2], SpvDecorationOffset))
        captured_size(p, innermost[1], &is_alike);
    if (spirv_op(innermost) != SpvOpTypeStruct ||
        !spirv_find_decoration(p->module, innermost[1], SpvDecorationBlock))
        return is_alike;
    spirv_for_each_decoration (decoration, p->module, innermost[1]) {
        if (decoration->kind == SpvDecorationOffset &&
            decoration->member < spirv_length(innermost) - 2)
            captured_size(p, innermost[2 + decoration->member], &is_alike);
    }
    return is_alike;
}

/* ---- Variables ---- */

static void check_interface(patcher *p, const uint32_t *variable, const uint32_t *innermost)
{
    spirv_module *module = p->module;
    uint32_t storage_class = variable[3];
    bool is_shared = gll_patch_rules(storage_class) == PATCH_PRIVATE &&
                     storage_class != SpvStorageClassFunction &&
                     storage_class != SpvStorageClassPrivate;
    const char *why = NULL;
    if (spirv_find_decoration(module, variable[2], SpvDecorationBuiltIn))
        why = "is a built-in of a 64-bit type";
    else if (is_shared && spirv_find_decoration(module, innermost[1], SpvDecorationBlock))
        why = "is a shared block with a 64-bit type";
    else if (storage_class == SpvStorageClassOutput && !is_captured_alike(p, variable, innermost))
        why = "is captured by transform feedback, where its words would leave their offsets";
    if (why)
        spirv_unsupported(module, "'%s' cannot be kept: it %s", gll_patch_label(p, variable[2]),
                          why);
}

/* GLSL wants integers flat where they leave a stage, and SPIR-V where they enter the last. */
static bool gains_flat(patcher *p, const uint32_t *variable, const uint32_t *innermost)
{
    return variable[3] == SpvStorageClassOutput && !p->has_fragment_stage &&
           spirv_op(innermost) != SpvOpTypeStruct &&
           !spirv_find_decoration(p->module, variable[2], SpvDecorationFlat);
}

/* Declares the variable for the last component of a split vector, or of one for each vertex. */
static uint32_t add_sibling(patcher *p, const uint32_t *variable, const patch_shape *shape)
{
    uint32_t type = patch_words_type(p, 2);
    if (shape->form == PATCH_ARRAY) {
        uint32_t length = shape->length ? emit_uint(p->out, shape->length)
                                        : spirv_definition(p->module, shape->original)[3];
        type = gll_emit_array_type(p->out, type, length, 0);
    }
    uint32_t id = gll_emit_new_id(p->out);
    uint32_t operands[] = {emit_pointer_type(p->out, variable[3], type), id, variable[3], 0};
    if (spirv_length(variable) > 4)
        operands[3] = gll_emit_intern_constant(p->out, SpvOpConstantNull, type, 0, NULL);
    gll_emit(&p->out->declarations, SpvOpVariable, operands[3] ? 4 : 3, operands);

    const char *name = spirv_name_of(p->module, variable[2]);
    if (name[0])
        gll_emit_name(p->out, id, SPIRV_WHOLE, gll_arena_format(p->arena, "%s_z", name));
    spirv_for_each_decoration (decoration, p->module, variable[2]) {
        if (gll_patch_keeps_decoration(p, variable[2], decoration->kind))
            gll_patch_decorate_sibling(p, decoration, id, SPIRV_WHOLE);
    }
    return id;
}

void gll_patch_variable(patcher *p, const uint32_t *instruction, spirv_stream *to)
{
    spirv_module *module = p->module;
    uint32_t id = instruction[2];
    uint32_t storage_class = instruction[3];
    const uint32_t *innermost = gll_spirv_innermost_type(module, instruction);
    uint32_t type = spirv_definition(module, instruction[1])[3];
    patch_rules rules = gll_patch_rules(storage_class);
    if (rules == PATCH_UNIFORM &&
        spirv_find_decoration(module, innermost[1], SpvDecorationBufferBlock))
        rules = PATCH_STORAGE;
    bool is_split = p->items[id].is_split != NULL;
    const patch_shape *shape = gll_patch_shape(p, type, rules, is_split);
    check_interface(p, instruction, innermost);

    uint32_t operands[] = {emit_pointer_type(p->out, storage_class, shape->type), id, storage_class,
                           0};
    if (spirv_length(instruction) > 4 && patch_is_block(rules))
        spirv_invalid(module, "a block cannot have an initialiser");
    if (spirv_length(instruction) > 4)
        operands[3] = gll_patch_constant_in_shape(
            p, gll_spirv_value_definition(module, instruction[4]), shape);
    gll_emit(to, SpvOpVariable, operands[3] ? 4 : 3, operands);
    uint32_t sibling = is_split ? add_sibling(p, instruction, shape) : 0;
    p->items[id].sibling = sibling;
    gll_patch_note_variable(p, instruction, shape);

    if (gains_flat(p, instruction, innermost)) {
        gll_emit_decoration(p->out, id, SPIRV_WHOLE, SpvDecorationFlat);
        if (sibling)
            gll_emit_decoration(p->out, sibling, SPIRV_WHOLE, SpvDecorationFlat);
    }
}
