/* Streams of instructions, and the interning of types and constants. */
#include "spirv/write/emit.h"

spirv_emitter *gll_emit_start(gll_job *job, uint32_t first_id)
{
    spirv_emitter *out = UTIL_NEW(job->scratch, spirv_emitter);
    out->job = job;
    out->arena = job->scratch;
    out->capabilities = out->names = out->annotations = out->declarations = out->code =
        (spirv_stream){.job = job};
    out->bound = out->first_id = first_id;
    out->is_declared = UTIL_NEW_ARRAY(out->arena, bool, first_id);
    return out;
}

uint32_t gll_emit_new_id(spirv_emitter *out)
{
    if (out->bound == SPIRV_MAX_BOUND)
        spirv_past_limit(out, "the output needs more than %u ids", SPIRV_MAX_BOUND);
    return out->bound++;
}

/* ---- Instructions ---- */

uint32_t gll_emit_value(spirv_emitter *out, SpvOp op, uint32_t type, uint32_t count,
                        const uint32_t *operands)
{
    uint32_t id = gll_emit_new_id(out);
    EMIT(&out->code, op, type, id);
    gll_emit_more(&out->code, count, operands);
    return id;
}

void gll_emit_name(spirv_emitter *out, uint32_t id, uint32_t member, const char *name)
{
    if (member == SPIRV_WHOLE)
        EMIT(&out->names, SpvOpName, id);
    else
        EMIT(&out->names, SpvOpMemberName, id, member);
    gll_emit_string(&out->names, name);
}

void gll_emit_decoration(spirv_emitter *out, uint32_t id, uint32_t member, SpvDecoration kind)
{
    if (member == SPIRV_WHOLE)
        EMIT(&out->annotations, SpvOpDecorate, id, kind);
    else
        EMIT(&out->annotations, SpvOpMemberDecorate, id, member, kind);
}

emit_loop gll_emit_start_loop(spirv_emitter *out)
{
    emit_loop loop;
    loop.header = gll_emit_new_id(out);
    uint32_t body = gll_emit_new_id(out);
    loop.next = gll_emit_new_id(out);
    loop.merge = gll_emit_new_id(out);
    EMIT(&out->code, SpvOpBranch, loop.header);
    EMIT(&out->code, SpvOpLabel, loop.header);
    EMIT(&out->code, SpvOpLoopMerge, loop.merge, loop.next, SpvLoopControlMaskNone);
    EMIT(&out->code, SpvOpBranch, body);
    EMIT(&out->code, SpvOpLabel, body);
    return loop;
}

/* ---- Interning ---- */

/* Where the id is kept for a declaration; `detail` is whatever else tells two of them apart. */
static uint32_t *interned_id(spirv_emitter *out, SpvOp op, uint32_t detail, uint32_t count,
                             const uint32_t *operands)
{
    enum { ID, OP, DETAIL, OPERANDS, SHORT = 8 };
    uint32_t on_stack[OPERANDS + SHORT];
    uint32_t *entry =
        count <= SHORT ? on_stack : UTIL_NEW_ARRAY(out->arena, uint32_t, OPERANDS + count);
    entry[ID] = 0;
    entry[OP] = op;
    entry[DETAIL] = detail;
    for (uint32_t i = 0; i < count; i++)
        entry[OPERANDS + i] = operands[i];

    size_t key_size = (OPERANDS - OP + count) * sizeof *entry;
    uint32_t *kept = gll_map_find(&out->interned, entry + OP, key_size);
    if (!kept) {
        kept = util_duplicate(out->arena, entry, sizeof *entry + key_size);
        *gll_map_entry(out->arena, &out->interned, kept + OP, key_size) = kept;
    }
    return &kept[ID];
}

void gll_emit_adopt_type(spirv_emitter *out, const uint32_t *instruction)
{
    *interned_id(out, spirv_op(instruction), 0, spirv_length(instruction) - 2, instruction + 2) =
        instruction[1];
}

/* An adopted type may be needed before its turn comes, and is then written early. */
static uint32_t intern_type(spirv_emitter *out, SpvOp op, uint32_t detail, uint32_t count,
                            const uint32_t *operands, bool *is_new)
{
    uint32_t *id = interned_id(out, op, detail, count, operands);
    *is_new = !*id;
    if (*is_new)
        *id = gll_emit_new_id(out);
    else if (*id >= out->first_id || out->is_declared[*id])
        return *id;
    else
        out->is_declared[*id] = true;
    gll_emit(&out->declarations, op, 1, id);
    gll_emit_more(&out->declarations, count, operands);
    return *id;
}

uint32_t gll_emit_intern_type(spirv_emitter *out, SpvOp op, uint32_t count,
                              const uint32_t *operands)
{
    bool is_new;
    return intern_type(out, op, 0, count, operands, &is_new);
}

uint32_t gll_emit_array_type(spirv_emitter *out, uint32_t element, uint32_t length, uint32_t stride)
{
    const uint32_t operands[] = {element, length};
    bool is_new;
    uint32_t id = intern_type(out, length ? SpvOpTypeArray : SpvOpTypeRuntimeArray, stride,
                              length ? 2 : 1, operands, &is_new);
    if (is_new && stride)
        EMIT(&out->annotations, SpvOpDecorate, id, SpvDecorationArrayStride, stride);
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

void gll_emit_adopt_capability(spirv_emitter *out, uint32_t capability)
{
    out->has_float_controls_2 |= capability == SPIRV_CAPABILITY_FLOAT_CONTROLS_2;
    for (size_t i = 0; i < UTIL_COUNT(enablers); i++) {
        if (capability == (uint32_t)enablers[i].capability)
            out->enabled_types |= enablers[i].types;
    }
}

/* New code may compute with a type that the module lacks, or only stores. */
static uint32_t number_type(spirv_emitter *out, ir_base base)
{
    for (size_t i = 0; i < UTIL_COUNT(enablers); i++) {
        if (ir_base_in(base, enablers[i].types & ~out->enabled_types)) {
            EMIT(&out->capabilities, SpvOpCapability, enablers[i].capability);
            out->enabled_types |= enablers[i].types;
        }
    }
    const uint32_t operands[] = {ir_bit_width(base), ir_is_signed(base)};
    return ir_is_float(base) ? gll_emit_intern_type(out, SpvOpTypeFloat, 1, operands)
                             : gll_emit_intern_type(out, SpvOpTypeInt, 2, operands);
}

static uint32_t struct_type(spirv_emitter *out, const char *name, uint32_t count,
                            const ir_member *members)
{
    uint32_t *types = UTIL_NEW_ARRAY(out->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = gll_emit_type(out, members[i].type);
    bool is_new;
    uint32_t id = intern_type(out, SpvOpTypeStruct, 0, count, types, &is_new);
    if (is_new)
        gll_emit_name(out, id, SPIRV_WHOLE, name);
    for (uint32_t i = 0; is_new && i < count; i++)
        gll_emit_name(out, id, i, members[i].name);
    return id;
}

static uint32_t element_type(spirv_emitter *out, const ir_type *element)
{
    const ir_member wrapped = {.name = "parts", .type = element};
    return emit_is_wrapped(out, element) ? struct_type(out, "gll_column", 1, &wrapped)
                                         : gll_emit_type(out, element);
}

static uint32_t build_type(spirv_emitter *out, const ir_type *type)
{
    if (type->base > IR_STRUCT || (type->base == IR_ARRAY && !type->length))
        gll_fail(out->job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE, "SPIR-V has no values of type %s",
                 gll_ir_type_name(out->arena, type));
    if (type->base == IR_STRUCT)
        return struct_type(out, type->name, type->length, type->members);
    if (type->base == IR_ARRAY) {
        uint32_t element = element_type(out, type->element);
        return gll_emit_array_type(out, element, emit_uint(out, type->length), 0);
    }
    if (type->base == IR_VOID || type == ir_scalar_type(IR_BOOL))
        return gll_emit_intern_type(out, type->base == IR_VOID ? SpvOpTypeVoid : SpvOpTypeBool, 0,
                                    NULL);
    if (ir_is_scalar(type))
        return number_type(out, type->base);
    uint32_t part = gll_emit_type(out, gll_ir_element_type(type));
    return gll_emit_intern_type(out, ir_is_matrix(type) ? SpvOpTypeMatrix : SpvOpTypeVector,
                                EMIT_LIST(part, gll_ir_element_count(type)));
}

uint32_t gll_emit_type(spirv_emitter *out, const ir_type *type)
{
    uint32_t *id = ir_is_numeric(type)
                       ? &out->numeric_types[type->base][type->columns - 1][type->rows - 1]
                       : gll_map_find(&out->aggregates, &type, sizeof(const ir_type *));
    if (!id) {
        id = UTIL_NEW(out->arena, uint32_t);
        *gll_map_copied_entry(out->arena, &out->aggregates, &type, sizeof(const ir_type *)) = id;
    }
    if (!*id)
        *id = build_type(out, type);
    return *id;
}

uint32_t gll_emit_intern_constant(spirv_emitter *out, SpvOp op, uint32_t type, uint32_t count,
                                  const uint32_t *operands)
{
    uint32_t *id = interned_id(out, op, type, count, operands);
    if (!*id) {
        *id = gll_emit_new_id(out);
        EMIT(&out->declarations, op, type, *id);
        gll_emit_more(&out->declarations, count, operands);
    }
    return *id;
}

uint32_t gll_emit_constant(spirv_emitter *out, const ir_type *type, const uint64_t *bits)
{
    uint32_t type_id = gll_emit_type(out, type);
    if (type == ir_scalar_type(IR_BOOL))
        return gll_emit_intern_constant(out, *bits ? SpvOpConstantTrue : SpvOpConstantFalse,
                                        type_id, 0, NULL);
    if (ir_is_scalar(type)) {
        const uint32_t words[] = {(uint32_t)*bits, (uint32_t)(*bits >> 32)};
        return gll_emit_intern_constant(out, SpvOpConstant, type_id, type->size == 8 ? 2 : 1,
                                        words);
    }

    bool is_struct = type->base == IR_STRUCT;
    uint32_t count = is_struct ? type->length : gll_ir_element_count(type);
    uint32_t *parts = UTIL_NEW_ARRAY(out->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const ir_type *part = is_struct ? type->members[i].type : gll_ir_element_type(type);
        parts[i] = gll_emit_constant(out, part, bits);
        if (!is_struct && emit_is_wrapped(out, part))
            parts[i] = gll_emit_intern_constant(out, SpvOpConstantComposite,
                                                element_type(out, part), 1, &parts[i]);
        bits += part->components;
    }
    return gll_emit_intern_constant(out, SpvOpConstantComposite, type_id, count, parts);
}

uint32_t gll_emit_specialization(spirv_emitter *out, const ir_type *type, uint64_t bits,
                                 uint32_t number)
{
    uint32_t type_id = gll_emit_type(out, type), id = gll_emit_new_id(out);
    const uint32_t operands[] = {type_id, id, (uint32_t)bits, (uint32_t)(bits >> 32)};
    if (type->base == IR_BOOL)
        gll_emit(&out->declarations, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, 2,
                 operands);
    else
        gll_emit(&out->declarations, SpvOpSpecConstant, type->size == 8 ? 4 : 3, operands);
    EMIT(&out->annotations, SpvOpDecorate, id, SpvDecorationSpecId, number);
    return id;
}
