/* Finds the wide types, and retypes the constants and signatures that have them. */
#include "spirv/patch/patcher.h"

/* ---- Types ---- */

/* Null also for an extension's numbers (other widths, encodings or lengths), which pass through. */
static const ir_type *numeric_type(patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (op == SpvOpTypeBool)
        return ir_scalar_type(IR_BOOL);
    if ((op == SpvOpTypeInt && instruction[2] >= 8) ||
        (op == SpvOpTypeFloat && spirv_length(instruction) == 3))
        return gll_spirv_number_type(p->module, instruction);
    if (op != SpvOpTypeVector && op != SpvOpTypeMatrix)
        return NULL;
    const patch_item *part = &p->items[instruction[2]];
    if (!part->is_wide && (!part->numeric || instruction[3] > 4))
        return NULL;
    return gll_spirv_shaped_type(&p->b, instruction, gll_patch_numeric(p, instruction[2]));
}

void gll_patch_survey_type(patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    const spirv_opcode *row = spirv_describe(op);
    patch_item *item = &p->items[instruction[1]];
    item->numeric = numeric_type(p, instruction);
    item->is_wide = item->numeric && ir_base_in(item->numeric->base, p->wide_types);

    for (uint32_t word = 2; word < spirv_length(instruction); word++) {
        if (!spirv_word_is_id(row, word))
            continue;
        const patch_item *part = &p->items[instruction[word]];
        if (p->module->ids[instruction[word]].definition >= spirv_offset(p->module, instruction) &&
            !part->is_forward)
            spirv_invalid(p->module, "%%%u is used before its definition", instruction[word]);
        item->is_wide |= part->is_wide;
        item->depth = UTIL_MAX(item->depth, UTIL_MIN(part->depth + 1, UINT8_MAX));
    }
    if (item->is_wide && item->depth > IR_MAX_TYPE_DEPTH)
        spirv_past_limit(p->module, "types nest deeper than %d levels", IR_MAX_TYPE_DEPTH);
    if (item->is_wide && op == SpvOpTypePointer &&
        (item->is_forward || instruction[2] == SpvStorageClassPhysicalStorageBuffer))
        spirv_unsupported(p->module, "a buffer reference to a 64-bit type cannot be kept");
    if (!item->is_wide && (item->numeric || op == SpvOpTypeVoid || op == SpvOpTypeFunction))
        gll_patch_register_type(p, instruction);
}

void gll_patch_survey_forward_pointer(patcher *p, const uint32_t *instruction)
{
    uint32_t at = p->module->ids[instruction[1]].definition;
    if (at) /* else an unknown instruction defines it */
        gll_spirv_expect(p->module, instruction[1], SpvOpTypePointer);
    p->items[instruction[1]].is_forward = true;
}

patch_rules gll_patch_rules(uint32_t storage_class)
{
    switch (storage_class) {
    case SpvStorageClassUniformConstant: return PATCH_LOOSE;
    case SpvStorageClassInput:
    case SpvStorageClassOutput: return PATCH_STAGE;
    case SpvStorageClassUniform: return PATCH_UNIFORM;
    case SpvStorageClassPushConstant:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR: return PATCH_STORAGE;
    default: return PATCH_PRIVATE;
    }
}

static uint32_t new_function_type(patcher *p, const uint32_t *definition)
{
    uint32_t count = spirv_length(definition) - 2;
    uint32_t *types = UTIL_NEW_ARRAY(p->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = gll_patch_value_type(p, definition[2 + i]);
    return gll_patch_intern_type(p, SpvOpTypeFunction, count, types);
}

/* In a block, the type alone does not tell how its values are held. */
static uint32_t new_pointer_type(patcher *p, const uint32_t *definition)
{
    patch_rules rules = gll_patch_rules(definition[2]);
    if (rules >= PATCH_UNIFORM)
        spirv_unsupported(p->module,
                          "a variable pointer to a 64-bit type in a block cannot be kept");
    return gll_patch_pointer_type(p, definition[2], gll_patch_shape(p, definition[3], rules)->type);
}

uint32_t gll_patch_value_type(patcher *p, uint32_t type)
{
    patch_item *item = &p->items[type];
    if (!item->is_wide)
        return type;
    if (!item->value_type) {
        const uint32_t *definition = spirv_definition(p->module, type);
        item->value_type = spirv_op(definition) == SpvOpTypeFunction
                               ? new_function_type(p, definition)
                           : spirv_op(definition) == SpvOpTypePointer
                               ? new_pointer_type(p, definition)
                               : gll_patch_shape(p, type, PATCH_PRIVATE)->type;
    }
    return item->value_type;
}

uint32_t *gll_patch_retype(patcher *p, patch_words *to, const uint32_t *instruction)
{
    uint32_t type = gll_patch_value_type(p, instruction[1]);
    uint32_t *copy = gll_patch_copy(p, to, instruction);
    copy[1] = type;
    return copy;
}

/* ---- Constants ---- */

static bool is_zero_or_undefined(const uint32_t *constant)
{
    return spirv_op(constant) == SpvOpConstantNull || spirv_op(constant) == SpvOpUndef;
}

static const uint32_t *constant_part(patcher *p, const uint32_t *constant, uint32_t index)
{
    if (is_zero_or_undefined(constant))
        return constant;
    if (spirv_op(constant) != SpvOpConstantComposite &&
        spirv_op(constant) != SpvOpSpecConstantComposite)
        spirv_invalid(p->module, "%%%u must be a composite constant", constant[2]);
    return gll_spirv_value_definition(p->module, spirv_word(p->module, constant, 3 + index));
}

/* Puts a wide scalar's or vector's words in `words`, which has room for eight. */
static void read_words(patcher *p, const uint32_t *constant, unsigned rows, uint64_t *words)
{
    for (unsigned i = 0; i < rows; i++) {
        const uint32_t *scalar = rows > 1 ? constant_part(p, constant, i) : constant;
        if (is_zero_or_undefined(scalar))
            continue;
        if (spirv_op(scalar) != SpvOpConstant)
            spirv_invalid(p->module, "%%%u must be a scalar constant", scalar[2]);
        words[2 * i] = scalar[3];
        words[2 * i + 1] = spirv_word(p->module, scalar, 4);
    }
}

static void check_not_split(patcher *p, const patch_shape *shape)
{
    if (shape->form == PATCH_SIBLINGS)
        spirv_unsupported(p->module, "a 64-bit 3-vector that shares a location by Component can be "
                                     "initialised only with OpConstantNull");
}

/* The operands of the composite that stands for a wide constant. */
static patch_words constant_parts(patcher *p, const uint32_t *constant, const patch_shape *shape)
{
    patch_words parts = {0};
    if (shape->form >= PATCH_ARRAY && shape->form <= PATCH_ROWS) {
        for (uint32_t i = 0; i < spirv_length(constant) - 3; i++) {
            if (shape->members && i >= shape->length)
                spirv_invalid(p->module, "the constant has too many members");
            const patch_shape *part = shape->members ? shape->members[i].shape : shape->element;
            check_not_split(p, part);
            util_push(p->arena, &parts,
                      gll_patch_constant_in_shape(p, constant_part(p, constant, i), part));
        }
        return parts;
    }

    check_not_split(p, shape);
    uint64_t words[8] = {0};
    read_words(p, constant, shape->numeric->rows, words);
    const ir_type *type = gll_patch_value_tree_type(p, shape->numeric);
    if (shape->form == PATCH_QUADS)
        type = type->members[0].type;
    const ir_type *part =
        type->base == IR_STRUCT ? type->members[0].type : gll_ir_element_type(type);
    for (uint32_t used = 0; used < type->components; used += part->components)
        util_push(p->arena, &parts, gll_patch_constant(p, part, words + used));
    return parts;
}

/* A constant may hold specialisation constants of other types. */
static SpvOp composite_op(const uint32_t *constant)
{
    return spirv_op(constant) == SpvOpSpecConstantComposite ? SpvOpSpecConstantComposite
                                                            : SpvOpConstantComposite;
}

uint32_t gll_patch_constant_in_shape(patcher *p, const uint32_t *constant, const patch_shape *shape)
{
    spirv_spend(p->module, 16);
    if (shape->type == gll_patch_value_type(p, constant[1]))
        return constant[2];
    if (shape->form == PATCH_UNCHANGED)
        spirv_invalid(p->module, "%%%u has the wrong type", constant[2]);
    if (is_zero_or_undefined(constant))
        return gll_patch_intern_constant(p, SpvOpConstantNull, shape->type, 0, NULL);
    patch_words parts = constant_parts(p, constant, shape);
    return gll_patch_intern_constant(p, composite_op(constant), shape->type, parts.count,
                                     parts.items);
}

static void retype_constant(patcher *p, const uint32_t *instruction)
{
    const patch_shape *shape = gll_patch_shape(p, instruction[1], PATCH_PRIVATE);
    patch_words parts = constant_parts(p, instruction, shape);
    uint32_t start = p->declarations.count;
    gll_patch_put(p, &p->declarations, composite_op(instruction),
                  PATCH_LIST(shape->type, instruction[2]));
    gll_patch_extend(p, &p->declarations, start, parts.count, parts.items);
}

/* ---- Any declaration ---- */

static bool computes_with_wide_constant(const patcher *p, const uint32_t *instruction)
{
    const spirv_opcode *inner = spirv_describe(instruction[3] & SpvOpCodeMask);
    for (uint32_t word = 4; word < spirv_length(instruction); word++) {
        if (spirv_word_is_id(inner, word - 1) && patch_is_wide_value(p, instruction[word]))
            return true;
    }
    return false;
}

static void retype_declaration(patcher *p, const uint32_t *instruction)
{
    switch (spirv_op(instruction)) {
    case SpvOpVariable: gll_patch_variable(p, instruction, &p->declarations); break;
    case SpvOpUndef:
    case SpvOpConstantNull: gll_patch_retype(p, &p->declarations, instruction); break;
    case SpvOpConstant:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: retype_constant(p, instruction); break;
    default:
        spirv_unsupported(
            p->module, "'%s' cannot be kept: a 64-bit specialisation constant has no 32-bit form",
            gll_patch_label(p, instruction[2]));
    }
}

/* The word at which an array type's lengths start, also in debug information; or else 0. */
static uint32_t first_length_word(const patcher *p, const uint32_t *instruction)
{
    enum { DEBUG_TYPE_ARRAY = 5 }; /* in each of the three sets */
    if (spirv_op(instruction) == SpvOpTypeArray)
        return 3;
    if (spirv_op(instruction) != SpvOpExtInst || instruction[4] != DEBUG_TYPE_ARRAY)
        return 0;
    const uint32_t *set = gll_spirv_expect(p->module, instruction[3], SpvOpExtInstImport);
    return strstr(gll_spirv_string(p->module, set, 2), "DebugInfo") ? 6 : 0;
}

/* A length must stay a scalar, so a wide one becomes a uint. */
static void copy_declaration(patcher *p, const uint32_t *instruction)
{
    uint32_t count = spirv_length(instruction);
    uint32_t *copy = NULL;
    for (uint32_t word = first_length_word(p, instruction), length; word && word < count; word++) {
        if (!patch_is_wide_value(p, instruction[word]) ||
            !gll_patch_read_integer(p, instruction[word], &length))
            continue;
        copy = copy ? copy : util_duplicate(p->arena, instruction, count * sizeof *copy);
        copy[word] = gll_patch_uint(p, length);
    }
    gll_patch_copy(p, &p->declarations, copy ? copy : instruction);
}

void gll_patch_declaration(patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    uint32_t result_word = spirv_describe(op)->result_word;
    patch_item *type = result_word ? &p->items[instruction[1]] : NULL;
    if (op == SpvOpVariable && p->items[instruction[2]].is_dropped)
        return;
    if (result_word == 2 && (type->is_wide || (op == SpvOpSpecConstantOp &&
                                               computes_with_wide_constant(p, instruction)))) {
        retype_declaration(p, instruction);
        return;
    }
    if (result_word == 1 && (type->is_wide || type->is_written))
        return;
    if (result_word == 1)
        type->is_written = true;
    copy_declaration(p, instruction);
}
