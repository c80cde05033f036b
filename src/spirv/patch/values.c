/* Rewrites the instructions that only move wide values. These keep their ids:
 *
 *     %z = OpCompositeExtract %double %v 2    becomes    %zw = OpCompositeExtract %uvec4 %v 0 1
 *                                                        %z  = OpVectorShuffle %uvec2 %zw %zw 0 1
 */
#include "spirv/patch/values.h"

const ir_type *gll_patch_vector_type(patcher *p, uint32_t id)
{
    const ir_type *type = gll_patch_numeric(p, patch_type_of(p, id));
    if (ir_is_matrix(type))
        gll_spirv_wrong_type(&p->b, "a scalar or a vector", type);
    return type;
}

patch_index gll_patch_index(patcher *p, uint32_t id)
{
    uint32_t value;
    if (gll_patch_read_integer(p, id, &value))
        return gll_patch_constant_index(p, value);
    const ir_type *type = gll_patch_vector_type(p, id);
    if (type->base == IR_INT)
        return (patch_index){.id = id};
    bool is_wide = patch_is_wide_value(p, id);
    uint32_t word =
        is_wide ? EMIT_VALUE(p->out, SpvOpCompositeExtract, patch_words_type(p, 1), id, 0) : id;
    SpvOp conversion = is_wide || type->base == IR_UINT ? SpvOpBitcast : SpvOpSConvert;
    uint32_t index =
        EMIT_VALUE(p->out, conversion, gll_emit_type(p->out, ir_scalar_type(IR_INT)), word);
    if (spirv_find_decoration(p->module, id, SpvDecorationNonUniform))
        gll_emit_decoration(p->out, index, SPIRV_WHOLE, SpvDecorationNonUniform);
    return (patch_index){.id = index};
}

patch_index gll_patch_constant_index(patcher *p, uint32_t value)
{
    return (patch_index){gll_emit_constant(p->out, ir_scalar_type(IR_INT), &(uint64_t){value}),
                         value, true};
}

uint32_t gll_patch_component(patcher *p, const ir_type *type, uint32_t vector, uint32_t index)
{
    if (index >= type->rows)
        spirv_invalid(p->module, "%s has no component %u", type->name, index);
    if (type->rows == 1)
        return vector;
    if (gll_wide_shape(WIDE_PRIVATE, type->rows).holder == WIDE_WRAPPED)
        vector =
            EMIT_VALUE(p->out, SpvOpCompositeExtract, patch_words_type(p, 4), vector, 0, index / 2);
    uint32_t low = index % 2 * 2;
    return EMIT_VALUE(p->out, SpvOpVectorShuffle, patch_words_type(p, 2), vector, vector, low,
                      low + 1);
}

uint32_t gll_patch_join(patcher *p, const ir_type *type, const uint32_t *components)
{
    if (type->rows == 1)
        return components[0];
    uint32_t quad = patch_words_type(p, 4);
    uint32_t low = gll_emit_value(p->out, SpvOpCompositeConstruct, quad, 2, components);
    if (gll_wide_shape(WIDE_PRIVATE, type->rows).holder == WIDE_ALONE)
        return low;
    uint32_t high = EMIT_VALUE(p->out, SpvOpCompositeConstruct, quad, components[2],
                               components[type->rows - 1]);
    const ir_type *wrapped = gll_patch_value_tree_type(p, type);
    uint32_t quads = EMIT_VALUE(p->out, SpvOpCompositeConstruct,
                                gll_emit_type(p->out, wrapped->members[0].type), low, high);
    return EMIT_VALUE(p->out, SpvOpCompositeConstruct, gll_emit_type(p->out, wrapped), quads);
}

static void split(patcher *p, const ir_type *type, uint32_t vector, uint32_t *components)
{
    for (uint32_t i = 0; i < type->rows; i++)
        components[i] = gll_patch_component(p, type, vector, i);
}

/* Before SPIR-V 1.4, a vector needs a vector of conditions. */
uint32_t gll_patch_choose(patcher *p, uint32_t condition, uint32_t chosen, uint32_t otherwise)
{
    uint32_t both =
        EMIT_VALUE(p->out, SpvOpCompositeConstruct, patch_bools_type(p, 2), condition, condition);
    return EMIT_VALUE(p->out, SpvOpSelect, patch_words_type(p, 2), both, chosen, otherwise);
}

static uint32_t equals(patcher *p, uint32_t index, uint32_t number)
{
    uint32_t constant = gll_patch_constant_index(p, number).id;
    return EMIT_VALUE(p->out, SpvOpIEqual, patch_bools_type(p, 1), index, constant);
}

uint32_t gll_patch_dynamic_component(patcher *p, const ir_type *type, uint32_t vector,
                                     uint32_t index)
{
    uint32_t result = gll_patch_component(p, type, vector, 0);
    for (uint32_t i = 1; i < type->rows; i++) {
        uint32_t component = gll_patch_component(p, type, vector, i);
        result = gll_patch_choose(p, equals(p, index, i), component, result);
    }
    return result;
}

/* ---- Instructions ---- */

void gll_patch_finish(patcher *p, const uint32_t *instruction, uint32_t value)
{
    spirv_stream *code = &p->out->code;
    uint32_t *newest = code->words.items + code->newest;
    p->items[instruction[2]].is_replaced = true;
    if (value >= p->module->bound && spirv_describe(spirv_op(newest))->result_word == 2 &&
        newest[2] == value)
        newest[2] = instruction[2];
    else
        EMIT(code, SpvOpCopyObject, gll_patch_value_type(p, instruction[1]), instruction[2], value);
}

uint32_t *gll_patch_retype(patcher *p, spirv_stream *to, const uint32_t *instruction)
{
    uint32_t type = gll_patch_value_type(p, instruction[1]);
    uint32_t *copy = gll_emit_copy(to, instruction);
    copy[1] = type;
    return copy;
}

/* Follows a path of literals until it ends or enters a wide vector. Returns the type there. */
static uint32_t follow_path(patcher *p, uint32_t type, const uint32_t *path, uint32_t *count)
{
    uint32_t taken = 0;
    for (; taken < *count; taken++) {
        const uint32_t *definition = spirv_definition(p->module, type);
        SpvOp op = spirv_op(definition);
        if (op == SpvOpTypeVector && p->items[type].is_wide && taken + 1 == *count)
            break;
        if (op == SpvOpTypeStruct && path[taken] < spirv_length(definition) - 2)
            type = definition[2 + path[taken]];
        else if (op == SpvOpTypeArray || op == SpvOpTypeMatrix || op == SpvOpTypeVector)
            type = definition[2];
        else
            spirv_invalid(p->module, "%%%u has no part %u", type, path[taken]);
    }
    *count = taken;
    return type;
}

/* An extract or an insert with the first `count` literals of the original's path. */
static uint32_t along_path(patcher *p, SpvOp op, uint32_t type, uint32_t operand_count,
                           const uint32_t *operands, uint32_t count, const uint32_t *path)
{
    if (count == 0)
        return operands[0];
    uint32_t id =
        gll_emit_value(p->out, op, gll_patch_value_type(p, type), operand_count, operands);
    gll_emit_more(&p->out->code, count, path);
    return id;
}

static uint32_t extract_or_insert(patcher *p, const uint32_t *instruction)
{
    bool inserts = spirv_op(instruction) == SpvOpCompositeInsert;
    const uint32_t *path = instruction + 4 + inserts;
    uint32_t whole = path[-1];
    uint32_t length = (uint32_t)(spirv_next(instruction) - path);
    uint32_t count = length;
    uint32_t type = follow_path(p, spirv_type_of(p->module, whole), path, &count);
    uint32_t part = instruction[3];

    if (!inserts || count < length)
        part = along_path(p, SpvOpCompositeExtract, type, 1, &whole, count, path);
    if (count < length) {
        const ir_type *vector = p->items[type].numeric;
        if (!inserts || path[count] >= vector->rows)
            return gll_patch_component(p, vector, part, path[count]);
        uint32_t components[4] = {0};
        for (uint32_t i = 0; i < vector->rows; i++)
            components[i] =
                i == path[count] ? instruction[3] : gll_patch_component(p, vector, part, i);
        part = gll_patch_join(p, vector, components);
    }
    return inserts ? along_path(p, SpvOpCompositeInsert, instruction[1], EMIT_LIST(part, whole),
                                count, path)
                   : part;
}

static uint32_t construct(patcher *p, const uint32_t *instruction, const ir_type *type)
{
    uint32_t components[8] = {0};
    uint32_t count = 0;
    for (uint32_t word = 3; word < spirv_length(instruction) && count <= type->rows; word++) {
        const ir_type *operand = gll_patch_vector_type(p, instruction[word]);
        split(p, operand, instruction[word], components + count);
        count += operand->rows;
    }
    if (count != type->rows)
        spirv_invalid(p->module, "the operands do not fill a %s", type->name);
    return gll_patch_join(p, type, components);
}

static uint32_t shuffle(patcher *p, const uint32_t *instruction, const ir_type *type)
{
    const ir_type *first = gll_patch_vector_type(p, instruction[3]);
    const ir_type *second = gll_patch_vector_type(p, instruction[4]);
    uint32_t components[4] = {0};
    for (uint32_t i = 0; i < type->rows; i++) {
        uint32_t index = spirv_word(p->module, instruction, 5 + i);
        index = index == UINT32_MAX ? 0 : index;
        components[i] = index < first->rows
                            ? gll_patch_component(p, first, instruction[3], index)
                            : gll_patch_component(p, second, instruction[4], index - first->rows);
    }
    return gll_patch_join(p, type, components);
}

static uint32_t select_components(patcher *p, const uint32_t *instruction, const ir_type *type)
{
    uint32_t chosen[4] = {0};
    uint32_t otherwise[4] = {0};
    split(p, type, instruction[4], chosen);
    split(p, type, instruction[5], otherwise);
    for (uint32_t i = 0; i < type->rows; i++) {
        uint32_t condition = instruction[3];
        if (gll_patch_vector_type(p, condition)->rows > 1)
            condition =
                EMIT_VALUE(p->out, SpvOpCompositeExtract, patch_bools_type(p, 1), condition, i);
        chosen[i] = gll_patch_choose(p, condition, chosen[i], otherwise[i]);
    }
    return gll_patch_join(p, type, chosen);
}

/* Either the vector or the index is wide, or both. */
static uint32_t dynamic_access(patcher *p, const uint32_t *instruction)
{
    bool inserts = spirv_op(instruction) == SpvOpVectorInsertDynamic;
    uint32_t index = gll_patch_index(p, instruction[4 + inserts]).id;
    const ir_type *type = gll_patch_vector_type(p, instruction[3]);
    if (!patch_is_wide_value(p, instruction[3])) {
        uint32_t operands[] = {instruction[3], inserts ? instruction[4] : index, index};
        return gll_emit_value(p->out, spirv_op(instruction), instruction[1], 2 + inserts, operands);
    }
    if (!inserts)
        return gll_patch_dynamic_component(p, type, instruction[3], index);
    uint32_t components[4] = {0};
    split(p, type, instruction[3], components);
    for (uint32_t i = 0; i < type->rows; i++)
        components[i] = gll_patch_choose(p, equals(p, index, i), instruction[4], components[i]);
    return gll_patch_join(p, type, components);
}

/* Returns 0 for an instruction that is not one of these. */
static uint32_t rebuild(patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    if (op == SpvOpCompositeExtract || op == SpvOpCompositeInsert)
        return extract_or_insert(p, instruction);
    if (op == SpvOpVectorExtractDynamic || op == SpvOpVectorInsertDynamic)
        return dynamic_access(p, instruction);
    if (op == SpvOpCopyLogical) {
        uint32_t type = gll_patch_value_type(p, instruction[1]);
        bool is_same = type == gll_patch_value_type(p, spirv_type_of(p->module, instruction[3]));
        return is_same ? instruction[3] : EMIT_VALUE(p->out, op, type, instruction[3]);
    }

    const ir_type *type = p->items[instruction[1]].numeric;
    bool is_vector = p->items[instruction[1]].is_wide && type && !ir_is_matrix(type);
    if (!is_vector && (op == SpvOpCompositeConstruct || op == SpvOpSelect))
        return gll_emit_value(p->out, op, gll_patch_value_type(p, instruction[1]),
                              spirv_length(instruction) - 3, instruction + 3);
    if (!is_vector)
        return 0;
    switch (op) {
    case SpvOpCompositeConstruct: return construct(p, instruction, type);
    case SpvOpVectorShuffle: return shuffle(p, instruction, type);
    case SpvOpSelect: return select_components(p, instruction, type);
    default: return 0;
    }
}

bool gll_patch_move_values(patcher *p, const uint32_t *instruction)
{
    if (spirv_describe(spirv_op(instruction))->result_word != 2)
        return false;
    uint32_t value = rebuild(p, instruction);
    if (value)
        gll_patch_finish(p, instruction, value);
    return value != 0;
}

/* The new selector is the number of the case that matches, or 0. */
void gll_patch_switch(patcher *p, const uint32_t *merge, const uint32_t *instruction)
{
    enum { CASE_WORDS = 3 };
    uint32_t selector = emit_uint(p->out, 0);
    spirv_words cases = {0};
    for (const uint32_t *at = instruction + 3; at + CASE_WORDS <= spirv_next(instruction);
         at += CASE_WORDS) {
        uint32_t number = cases.count / 2 + 1;
        uint32_t literal =
            gll_emit_constant(p->out, ir_vector_type(IR_UINT, 2), (const uint64_t[]){at[0], at[1]});
        uint32_t same =
            EMIT_VALUE(p->out, SpvOpIEqual, patch_bools_type(p, 2), instruction[1], literal);
        uint32_t matches = EMIT_VALUE(p->out, SpvOpAll, patch_bools_type(p, 1), same);
        uint32_t constant = emit_uint(p->out, number);
        selector =
            EMIT_VALUE(p->out, SpvOpSelect, patch_words_type(p, 1), matches, constant, selector);
        util_push(p->arena, &cases, number);
        util_push(p->arena, &cases, at[2]);
    }
    gll_emit_copy(&p->out->code, merge);
    EMIT(&p->out->code, SpvOpSwitch, selector, instruction[2]);
    gll_emit_more(&p->out->code, cases.count, cases.items);
}
