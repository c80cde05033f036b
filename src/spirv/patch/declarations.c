/* Copies the declarations of types and constants. Wide types are left out, and their constants get
 * new shapes:
 *
 *     dvec2(1, 2)    becomes    uvec4(0, 0x3ff00000, 0, 0x40000000)
 */
#include "spirv/patch/phases.h"
#include "spirv/patch/values.h"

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
    if (patch_has_siblings(shape))
        spirv_unsupported(p->module, "a 64-bit 3-vector that shares a location by Component can be "
                                     "initialised only with OpConstantNull");
}

/* The operands of the composite that stands for a wide constant. */
static spirv_words constant_parts(patcher *p, const uint32_t *constant, const patch_shape *shape)
{
    spirv_words parts = {0};
    if (shape->form == PATCH_STRUCT || shape->element) {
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
    const ir_type *type = gll_wide_shape_type(&p->b, shape->words, 0);
    const ir_type *part =
        type->base == IR_STRUCT ? type->members[0].type : gll_ir_element_type(type);
    for (uint32_t used = 0; used < type->components; used += part->components)
        util_push(p->arena, &parts, gll_emit_constant(p->out, part, words + used));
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
        return gll_emit_intern_constant(p->out, SpvOpConstantNull, shape->type, 0, NULL);
    spirv_words parts = constant_parts(p, constant, shape);
    return gll_emit_intern_constant(p->out, composite_op(constant), shape->type, parts.count,
                                    parts.items);
}

static void retype_constant(patcher *p, const uint32_t *instruction)
{
    const patch_shape *shape = gll_patch_shape(p, instruction[1], PATCH_PRIVATE, false);
    spirv_words parts = constant_parts(p, instruction, shape);
    EMIT(&p->out->declarations, composite_op(instruction), shape->type, instruction[2]);
    gll_emit_more(&p->out->declarations, parts.count, parts.items);
}

/* ---- Any declaration ---- */

static void retype_declaration(patcher *p, const uint32_t *instruction)
{
    switch (spirv_op(instruction)) {
    case SpvOpUndef:
    case SpvOpConstantNull: gll_patch_retype(p, &p->out->declarations, instruction); break;
    case SpvOpConstant:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: retype_constant(p, instruction); break;
    default:
        spirv_unsupported(p->module, "'%s' cannot be kept without its 64-bit type",
                          gll_patch_label(p, instruction[2]));
    }
}

/* The word at which an array type's lengths start, also in debug information; or else 0. */
static uint32_t first_length_word(const patcher *p, const uint32_t *instruction)
{
    enum { DEBUG_TYPE_ARRAY = 5 }; /* in each of the three sets */
    if (spirv_op(instruction) == SpvOpTypeArray)
        return 3;
    if (!spirv_is_non_semantic(p->module, instruction) || instruction[4] != DEBUG_TYPE_ARRAY)
        return 0;
    const uint32_t *set = spirv_definition(p->module, instruction[3]);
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
        copy[word] = emit_uint(p->out, length);
    }
    gll_emit_copy(&p->out->declarations, copy ? copy : instruction);
}

void gll_patch_declaration(patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    uint32_t result_word = spirv_describe(op)->result_word;
    bool is_wide = result_word && p->items[instruction[1]].is_wide;
    if (op == SpvOpTypePointer && p->items[instruction[1]].refers_to_wide) {
        uint32_t pointee = gll_patch_shape(p, instruction[3], PATCH_STORAGE, false)->type;
        EMIT(&p->out->declarations, op, instruction[1], instruction[2], pointee);
    } else if (result_word == 1) {
        if (!is_wide && !p->out->is_declared[instruction[1]])
            copy_declaration(p, instruction);
        p->out->is_declared[instruction[1]] = true;
    } else if (is_wide) {
        retype_declaration(p, instruction);
    } else {
        copy_declaration(p, instruction);
    }
}
