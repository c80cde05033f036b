/* Reads the input's types, integers and names. */
#include "spirv/patch/patcher.h"

bool gll_patch_drops_entry(const patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (!p->only_entry)
        return false;
    if (op == SpvOpEntryPoint)
        return instruction != p->only_entry;
    return spirv_is_mode(op) && instruction[1] != p->only_entry[2];
}

/* ---- Types ---- */

const ir_type *gll_patch_numeric(patcher *p, uint32_t type)
{
    if (!p->items[type].numeric)
        spirv_invalid(p->module, "%%%u: expected a scalar, vector or matrix type", type);
    return p->items[type].numeric;
}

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

static void read_type(patcher *p, const uint32_t *instruction)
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
        item->alignment = UTIL_MAX(item->alignment, part->alignment);
        item->depth = UTIL_MAX(item->depth, UTIL_MIN(part->depth + 1, UINT8_MAX));
    }
    if (item->is_wide && item->depth > IR_MAX_TYPE_DEPTH)
        spirv_past_limit(p->module, "types nest deeper than %d levels", IR_MAX_TYPE_DEPTH);
    if (item->numeric)
        item->alignment = (uint8_t)(ir_bit_width(item->numeric->base) / 8);
    if (patch_is_reference(p, instruction[1])) {
        item->refers_to_wide = item->is_wide;
        item->is_wide = false;
        item->alignment = sizeof(uint64_t);
        item->depth = 0;
    }
    if (item->is_wide && item->is_forward)
        spirv_unsupported(p->module, "a forward pointer to a 64-bit type cannot be kept");
    if (!item->is_wide && (item->numeric || op == SpvOpTypeVoid || op == SpvOpTypeFunction))
        gll_emit_adopt_type(p->out, instruction);
}

static void read_forward_pointer(patcher *p, const uint32_t *instruction)
{
    uint32_t at = p->module->ids[instruction[1]].definition;
    if (at) /* else an unknown instruction defines it */
        gll_spirv_expect(p->module, instruction[1], SpvOpTypePointer);
    p->items[instruction[1]].is_forward = true;
    p->items[instruction[1]].alignment = sizeof(uint64_t);
}

bool gll_patch_read_types(patcher *p)
{
    bool has_wide_types = false;
    spirv_for_each_global (at, p->module) {
        p->module->current = at;
        if (spirv_op(at) == SpvOpTypeForwardPointer)
            read_forward_pointer(p, at);
        if (patch_is_type(spirv_op(at))) {
            read_type(p, at);
            has_wide_types |= p->items[at[1]].is_wide;
        }
    }
    return has_wide_types;
}

/* ---- Integers and names ---- */

bool gll_patch_read_integer(patcher *p, uint32_t id, uint32_t *value)
{
    const uint32_t *definition = spirv_value_or_null(p->module, id);
    if (!definition || spirv_op(definition) != SpvOpConstant ||
        !ir_is_integer(gll_patch_numeric(p, definition[1])->base))
        return false;
    *value = spirv_length(definition) > 4 && definition[4] ? UINT32_MAX : definition[3];
    return true;
}

uint32_t gll_patch_default_value(patcher *p, uint32_t id)
{
    const uint32_t *constant = spirv_value_or_null(p->module, id);
    bool is_stated = constant && (spirv_op(constant) == SpvOpConstant ||
                                  spirv_op(constant) == SpvOpSpecConstant);
    return is_stated ? constant[3] : 1;
}

const char *gll_patch_label(patcher *p, uint32_t id)
{
    const char *name = spirv_name_of(p->module, id);
    return name[0] ? name : gll_arena_format(p->arena, "%%%u", id);
}

const char *gll_patch_member_name(patcher *p, uint32_t type, uint32_t member)
{
    spirv_for_each_decoration (decoration, p->module, type) {
        if (decoration->kind == SPIRV_MEMBER_NAME && decoration->member == member)
            return (const char *)(p->module->words + decoration->value);
    }
    return gll_arena_format(p->arena, "member%u", member);
}
