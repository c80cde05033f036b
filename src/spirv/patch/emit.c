/* Writes instructions, and declares each new type and constant once. */
#include "spirv/patch/patcher.h"

uint32_t gll_patch_new_id(patcher *p)
{
    if (p->bound == SPIRV_MAX_BOUND)
        spirv_past_limit(p->module, "the output needs more than %u ids", SPIRV_MAX_BOUND);
    return p->bound++;
}

void gll_patch_append(patcher *p, patch_words *to, uint32_t count, const uint32_t *words)
{
    if (count == 0)
        return;
    util_reserve(p->arena, to, (size_t)to->count + count);
    memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += count;
}

void gll_patch_extend(patcher *p, patch_words *to, uint32_t start, uint32_t count,
                      const uint32_t *operands)
{
    gll_patch_append(p, to, count, operands);
    uint32_t length = to->count - start;
    if (length > UINT16_MAX)
        spirv_past_limit(p->module, "the output needs an instruction of %u words", length);
    to->items[start] = length << SpvWordCountShift | spirv_op(&to->items[start]);
}

void gll_patch_extend_by_string(patcher *p, patch_words *to, uint32_t start, const char *text)
{
    size_t length = strlen(text);
    uint32_t *words = UTIL_NEW_ARRAY(p->arena, uint32_t, length / 4 + 1);
    memcpy(words, text, length + 1);
    gll_patch_extend(p, to, start, (uint32_t)length / 4 + 1, words);
}

void gll_patch_put(patcher *p, patch_words *to, SpvOp op, uint32_t count, const uint32_t *operands)
{
    util_push(p->arena, to, op);
    gll_patch_extend(p, to, to->count - 1, count, operands);
}

uint32_t *gll_patch_copy(patcher *p, patch_words *to, const uint32_t *instruction)
{
    gll_patch_append(p, to, spirv_length(instruction), instruction);
    return to->items + to->count - spirv_length(instruction);
}

uint32_t gll_patch_value(patcher *p, SpvOp op, uint32_t type, uint32_t count,
                         const uint32_t *operands)
{
    uint32_t id = gll_patch_new_id(p);
    p->newest_value = p->code.count;
    gll_patch_put(p, &p->code, op, PATCH_LIST(type, id));
    gll_patch_extend(p, &p->code, p->newest_value, count, operands);
    return id;
}

void gll_patch_finish(patcher *p, const uint32_t *instruction, uint32_t value)
{
    uint32_t *newest = p->code.items + p->newest_value;
    p->items[instruction[2]].is_replaced = true;
    if (value >= p->module->bound && spirv_next(newest) == p->code.items + p->code.count &&
        newest[2] == value)
        newest[2] = instruction[2];
    else
        gll_patch_put(p, &p->code, SpvOpCopyObject,
                      PATCH_LIST(gll_patch_value_type(p, instruction[1]), instruction[2], value));
}

void gll_patch_name(patcher *p, uint32_t id, uint32_t member, const char *name)
{
    uint32_t start = p->names.count;
    if (member == SPIRV_WHOLE)
        gll_patch_put(p, &p->names, SpvOpName, PATCH_LIST(id));
    else
        gll_patch_put(p, &p->names, SpvOpMemberName, PATCH_LIST(id, member));
    gll_patch_extend_by_string(p, &p->names, start, name);
}

/* ---- Interning ---- */

/* Where the id is kept for a declaration; `detail` is whatever else tells two of them apart. */
static uint32_t *interned_id(patcher *p, SpvOp op, uint32_t detail, uint32_t count,
                             const uint32_t *operands)
{
    enum { ID, OP, DETAIL, OPERANDS, SHORT = 8 };
    uint32_t on_stack[OPERANDS + SHORT];
    uint32_t *entry =
        count <= SHORT ? on_stack : UTIL_NEW_ARRAY(p->arena, uint32_t, OPERANDS + count);
    entry[ID] = 0;
    entry[OP] = op;
    entry[DETAIL] = detail;
    for (uint32_t i = 0; i < count; i++)
        entry[OPERANDS + i] = operands[i];

    size_t key_size = (OPERANDS - OP + count) * sizeof *entry;
    uint32_t *kept = gll_map_find(&p->interned, entry + OP, key_size);
    if (!kept) {
        kept = util_duplicate(p->arena, entry, sizeof *entry + key_size);
        *gll_map_slot(p->arena, &p->interned, kept + OP, key_size) = kept;
    }
    return &kept[ID];
}

void gll_patch_register_type(patcher *p, const uint32_t *instruction)
{
    *interned_id(p, spirv_op(instruction), 0, spirv_length(instruction) - 2, instruction + 2) =
        instruction[1];
}

/* A type of the input may be needed before its turn comes, and is then written early. */
static uint32_t intern_type(patcher *p, SpvOp op, uint32_t detail, uint32_t count,
                            const uint32_t *operands, bool *is_new)
{
    uint32_t *id = interned_id(p, op, detail, count, operands);
    *is_new = !*id;
    if (*is_new)
        *id = gll_patch_new_id(p);
    else if (*id >= p->module->bound || p->items[*id].is_written)
        return *id;
    else
        p->items[*id].is_written = true;
    uint32_t start = p->declarations.count;
    gll_patch_put(p, &p->declarations, op, 1, id);
    gll_patch_extend(p, &p->declarations, start, count, operands);
    return *id;
}

uint32_t gll_patch_intern_type(patcher *p, SpvOp op, uint32_t count, const uint32_t *operands)
{
    bool is_new;
    return intern_type(p, op, 0, count, operands, &is_new);
}

uint32_t gll_patch_pointer_type(patcher *p, uint32_t storage_class, uint32_t pointee)
{
    return gll_patch_intern_type(p, SpvOpTypePointer, PATCH_LIST(storage_class, pointee));
}

uint32_t gll_patch_array_type(patcher *p, uint32_t element, uint32_t length, uint32_t stride)
{
    const uint32_t operands[] = {element, length};
    bool is_new;
    uint32_t id = intern_type(p, length ? SpvOpTypeArray : SpvOpTypeRuntimeArray, stride,
                              length ? 2 : 1, operands, &is_new);
    if (is_new && stride)
        gll_patch_put(p, &p->annotations, SpvOpDecorate,
                      PATCH_LIST(id, SpvDecorationArrayStride, stride));
    return id;
}

/* What arithmetic on a scalar type needs. */
static const struct {
    SpvCapability capability;
    ir_type_set types;
} enablers[] = {
    {SpvCapabilityInt8, IR_TYPES_INT8},      {SpvCapabilityInt16, IR_TYPES_INT16},
    {SpvCapabilityInt64, IR_TYPES_INT64},    {SpvCapabilityFloat16, IR_TYPES_FLOAT16},
    {SpvCapabilityFloat64, IR_TYPES_DOUBLE},
};

void gll_patch_register_capability(patcher *p, uint32_t capability)
{
    for (size_t i = 0; i < UTIL_COUNT(enablers); i++) {
        if (capability == (uint32_t)enablers[i].capability)
            p->enabled_types |= enablers[i].types;
    }
}

/* A recipe may compute with a type that the input lacks, or only stores. */
static uint32_t number_type(patcher *p, ir_base base)
{
    for (size_t i = 0; i < UTIL_COUNT(enablers); i++) {
        if (ir_base_in(base, enablers[i].types & ~p->enabled_types)) {
            gll_patch_put(p, &p->capabilities, SpvOpCapability, PATCH_LIST(enablers[i].capability));
            p->enabled_types |= enablers[i].types;
        }
    }
    const uint32_t operands[] = {ir_bit_width(base), ir_is_signed(base)};
    return ir_is_float(base) ? gll_patch_intern_type(p, SpvOpTypeFloat, 1, operands)
                             : gll_patch_intern_type(p, SpvOpTypeInt, 2, operands);
}

static uint32_t struct_type(patcher *p, const char *name, uint32_t count, const ir_member *members)
{
    uint32_t *types = UTIL_NEW_ARRAY(p->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = gll_patch_type(p, members[i].type);
    bool is_new;
    uint32_t id = intern_type(p, SpvOpTypeStruct, 0, count, types, &is_new);
    if (is_new)
        gll_patch_name(p, id, SPIRV_WHOLE, name);
    for (uint32_t i = 0; is_new && i < count; i++)
        gll_patch_name(p, id, i, members[i].name);
    return id;
}

/* An array that is an element is wrapped in a struct. */
static uint32_t element_type(patcher *p, const ir_type *element)
{
    const ir_member wrapped = {.name = "parts", .type = element};
    return element->base == IR_ARRAY ? struct_type(p, "gll_column", 1, &wrapped)
                                     : gll_patch_type(p, element);
}

uint32_t gll_patch_type(patcher *p, const ir_type *type)
{
    if (type->base == IR_STRUCT)
        return struct_type(p, type->name, type->length, type->members);
    if (type->base == IR_ARRAY) {
        uint32_t element = element_type(p, type->element);
        return gll_patch_array_type(p, element, gll_patch_uint(p, type->length), 0);
    }
    if (type->base == IR_VOID || type == ir_scalar_type(IR_BOOL))
        return gll_patch_intern_type(p, type->base == IR_VOID ? SpvOpTypeVoid : SpvOpTypeBool, 0,
                                     NULL);
    if (ir_is_scalar(type))
        return number_type(p, type->base);
    uint32_t part = gll_patch_type(p, gll_ir_element_type(type));
    return gll_patch_intern_type(p, ir_is_matrix(type) ? SpvOpTypeMatrix : SpvOpTypeVector,
                                 PATCH_LIST(part, gll_ir_element_count(type)));
}

uint32_t gll_patch_intern_constant(patcher *p, SpvOp op, uint32_t type, uint32_t count,
                                   const uint32_t *operands)
{
    uint32_t *id = interned_id(p, op, type, count, operands);
    if (!*id) {
        *id = gll_patch_new_id(p);
        uint32_t start = p->declarations.count;
        gll_patch_put(p, &p->declarations, op, PATCH_LIST(type, *id));
        gll_patch_extend(p, &p->declarations, start, count, operands);
    }
    return *id;
}

uint32_t gll_patch_constant(patcher *p, const ir_type *type, const uint64_t *bits)
{
    uint32_t type_id = gll_patch_type(p, type);
    if (type == ir_scalar_type(IR_BOOL))
        return gll_patch_intern_constant(p, *bits ? SpvOpConstantTrue : SpvOpConstantFalse, type_id,
                                         0, NULL);
    if (ir_is_scalar(type)) {
        const uint32_t words[] = {(uint32_t)*bits, (uint32_t)(*bits >> 32)};
        return gll_patch_intern_constant(p, SpvOpConstant, type_id, type->size == 8 ? 2 : 1, words);
    }

    bool is_struct = type->base == IR_STRUCT;
    uint32_t count = is_struct ? type->length : gll_ir_element_count(type);
    uint32_t *parts = UTIL_NEW_ARRAY(p->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const ir_type *part = is_struct ? type->members[i].type : gll_ir_element_type(type);
        parts[i] = gll_patch_constant(p, part, bits);
        if (!is_struct && part->base == IR_ARRAY)
            parts[i] = gll_patch_intern_constant(p, SpvOpConstantComposite, element_type(p, part),
                                                 1, &parts[i]);
        bits += part->components;
    }
    return gll_patch_intern_constant(p, SpvOpConstantComposite, type_id, count, parts);
}

uint32_t gll_patch_uint(patcher *p, uint32_t value)
{
    return gll_patch_constant(p, ir_scalar_type(IR_UINT), &(uint64_t){value});
}
