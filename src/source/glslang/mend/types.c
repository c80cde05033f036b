/* Converts the operands to which glslang 12 gives the wrong type. A block holds a bool as a uint,
 * and glslang forgets that when it copies, chooses or compares a whole struct. It also fills a
 * 16-bit matrix with 32-bit zeros and ones.
 *
 *     %equal = OpIEqual %bool %stored %local
 * becomes
 *     %b = OpINotEqual %bool %stored %uint_0      %equal = OpLogicalEqual %bool %b %local
 */
#include "source/glslang/mend/mend.h"

typedef struct mended_id {
    uint32_t splats[2]; /* of a type of uints: 0 and 1, once they are declared */
    bool means_bools;   /* a value whose uints stand for bools */
} mended_id;

typedef struct mender {
    const spirv_module *module;
    util_arena *arena;
    util_map bool_members; /* by two words: the struct's id and the member's index */
    mended_id *ids;
    uint32_t bool_types[5]; /* by components */
    uint32_t return_type;
    spirv_stream declarations;
    spirv_stream functions;
} mender;

/* An OpNop if the id comes from an instruction that the reader does not know. */
static const uint32_t *definition(const mender *m, uint32_t id)
{
    static const uint32_t nothing[] = {SpvOpNop};
    uint32_t at = m->module->ids[id].definition;
    return at ? m->module->words + at : nothing;
}

static uint32_t type_id_of(const mender *m, uint32_t value)
{
    const uint32_t *words = spirv_value_or_null(m->module, value);
    return words ? words[1] : 0;
}

static bool is_composite(const uint32_t *type)
{
    return spirv_op(type) == SpvOpTypeArray || spirv_op(type) == SpvOpTypeStruct;
}

static uint32_t component_count(const uint32_t *type)
{
    return spirv_op(type) == SpvOpTypeVector ? type[3] : 1;
}

static SpvOp component_kind(const mender *m, const uint32_t *type)
{
    return spirv_op(spirv_op(type) == SpvOpTypeVector ? definition(m, type[2]) : type);
}

static uint32_t part_type(const mender *m, const uint32_t *type, uint32_t index)
{
    return spirv_word(m->module, type, spirv_op(type) == SpvOpTypeStruct ? 2 + index : 2);
}

static uint32_t part_count(const mender *m, const uint32_t *type)
{
    if (spirv_op(type) == SpvOpTypeStruct)
        return spirv_length(type) - 2;
    const uint32_t *length = definition(m, type[3]);
    if (spirv_op(length) != SpvOpConstant)
        spirv_unsupported(
            m->module,
            "an array whose length is a specialisation constant cannot be copied whole here");
    if (length[3] > SPIRV_MAX_CONSTITUENTS)
        spirv_past_limit(m->module,
                         "an array of %u elements is too long to copy whole; the limit is %d",
                         length[3], SPIRV_MAX_CONSTITUENTS);
    return length[3];
}

static uint32_t splat(mender *m, uint32_t type_id, uint32_t value)
{
    uint32_t *id = &m->ids[type_id].splats[value];
    const uint32_t *type = definition(m, type_id);
    if (*id)
        return *id;
    *id = emit_raise_bound(&m->declarations);
    if (spirv_op(type) == SpvOpTypeVector) {
        uint32_t part = splat(m, type[2], value);
        const uint32_t operands[] = {type_id, *id, part, part, part, part};
        gll_emit(&m->declarations, SpvOpConstantComposite, 2 + type[3], operands);
    } else {
        EMIT(&m->declarations, SpvOpConstant, type_id, *id, value);
    }
    return *id;
}

static uint32_t convert(mender *m, uint32_t value, uint32_t from_id, uint32_t to_id);

static uint32_t convert_parts(mender *m, uint32_t value, const uint32_t *from, const uint32_t *to)
{
    uint32_t count = part_count(m, to);
    uint32_t *operands = UTIL_NEW_ARRAY(m->arena, uint32_t, 2 + count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t part = emit_raise_bound(&m->declarations);
        EMIT(&m->functions, SpvOpCompositeExtract, part_type(m, from, i), part, value, i);
        operands[2 + i] = convert(m, part, part_type(m, from, i), part_type(m, to, i));
    }
    operands[0] = to[1];
    operands[1] = emit_raise_bound(&m->declarations);
    gll_emit(&m->functions, SpvOpCompositeConstruct, 2 + count, operands);
    return operands[1];
}

/* Gives the value itself if its type is right, or is wrong in no way that is known here. */
static uint32_t convert(mender *m, uint32_t value, uint32_t from_id, uint32_t to_id)
{
    const uint32_t *from = definition(m, from_id), *to = definition(m, to_id);
    if (from == to || component_count(from) != component_count(to))
        return value;
    if (is_composite(to))
        return from[0] == to[0] ? convert_parts(m, value, from, to) : value;

    SpvOp from_kind = component_kind(m, from), to_kind = component_kind(m, to);
    uint32_t result = value;
    if (from_kind == SpvOpTypeInt && to_kind == SpvOpTypeBool) {
        result = emit_raise_bound(&m->declarations);
        uint32_t zero = splat(m, from_id, 0);
        EMIT(&m->functions, SpvOpINotEqual, to_id, result, value, zero);
    } else if (from_kind == SpvOpTypeBool && to_kind == SpvOpTypeInt) {
        result = emit_raise_bound(&m->declarations);
        uint32_t one = splat(m, to_id, 1), zero = splat(m, to_id, 0);
        EMIT(&m->functions, SpvOpSelect, to_id, result, value, one, zero);
    } else if (from_kind == SpvOpTypeFloat && to_kind == SpvOpTypeFloat) {
        result = emit_raise_bound(&m->declarations);
        EMIT(&m->functions, SpvOpFConvert, to_id, result, value);
    }
    return result;
}

static void want(mender *m, uint32_t *operand, uint32_t type)
{
    *operand = convert(m, *operand, type_id_of(m, *operand), type);
}

static const uint32_t *type_of(const mender *m, uint32_t value)
{
    return definition(m, type_id_of(m, value));
}

/* Two stored bools are equal when both are true, whatever their bits. */
static void mend_comparison(mender *m, uint32_t *words)
{
    bool has_bools = m->ids[words[3]].means_bools && m->ids[words[4]].means_bools;
    for (unsigned i = 3; i <= 4; i++)
        has_bools |= component_kind(m, type_of(m, words[i])) == SpvOpTypeBool;
    if (!has_bools)
        return;
    bool is_equal = spirv_op(words) == SpvOpIEqual || spirv_op(words) == SpvOpLogicalEqual;
    words[0] = 5 << SpvWordCountShift | (is_equal ? SpvOpLogicalEqual : SpvOpLogicalNotEqual);
    want(m, words + 3, words[1]);
    want(m, words + 4, words[1]);
}

static void mend_construction(mender *m, uint32_t *words)
{
    const uint32_t *type = definition(m, words[1]);
    if (!is_composite(type) && spirv_op(type) != SpvOpTypeVector)
        return;
    for (uint32_t i = 3; i < spirv_length(words); i++)
        want(m, words + i, part_type(m, type, i - 3));
}

static void mend_call(mender *m, uint32_t *words)
{
    const uint32_t *callee = gll_spirv_expect(m->module, words[3], SpvOpFunction);
    for (uint32_t i = 4; i < spirv_length(words); i++)
        want(m, words + i, spirv_word(m->module, definition(m, callee[4]), i - 1));
}

static void note_extraction(mender *m, const uint32_t *words)
{
    const uint32_t member[] = {type_id_of(m, words[3]), spirv_word(m->module, words, 4)};
    m->ids[words[2]].means_bools =
        m->ids[words[3]].means_bools || gll_map_find(&m->bool_members, member, sizeof member);
}

static void mend_operands(mender *m, uint32_t *words)
{
    switch (spirv_op(words)) {
    case SpvOpFunction: m->return_type = words[1]; break;
    case SpvOpCompositeExtract: note_extraction(m, words); break;
    case SpvOpReturnValue: want(m, words + 1, m->return_type); break;
    case SpvOpFunctionCall: mend_call(m, words); break;
    case SpvOpCopyObject: want(m, words + 3, words[1]); break;
    case SpvOpCompositeConstruct: mend_construction(m, words); break;
    case SpvOpStore:
        if (spirv_op(type_of(m, words[1])) == SpvOpTypePointer)
            want(m, words + 2, type_of(m, words[1])[3]);
        break;
    case SpvOpSelect:
        want(m, words + 3, m->bool_types[component_count(type_of(m, words[3]))]);
        break;
    case SpvOpIEqual:
    case SpvOpINotEqual:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual: mend_comparison(m, words); break;
    default: break;
    }
}

static void note_declaration(mender *m, const uint32_t *words, const util_map *bool_names)
{
    if (component_kind(m, words) == SpvOpTypeBool)
        m->bool_types[component_count(words)] = words[1];
    if (spirv_op(words) != SpvOpMemberName)
        return;
    char *name = gll_arena_format(m->arena, "%s.%s", spirv_name_of(m->module, words[1]),
                                  (const char *)(words + 3));
    if (gll_map_find(bool_names, name, strlen(name)))
        *gll_map_entry(m->arena, &m->bool_members, words + 1, 2 * sizeof *words) = name;
}

void gll_mend_types(spirv_module *module, const util_map *bool_members)
{
    mender m = {module, module->arena, .declarations = emit_header(module),
                .functions.job = module->job};
    m.ids = UTIL_NEW_ARRAY(m.arena, mended_id, module->bound);
    spirv_for_each_global (words, module) {
        note_declaration(&m, words, bool_members);
        gll_emit_copy(&m.declarations, words);
    }
    for (const uint32_t *words = module->functions; words < module->end;
         words = spirv_next(words)) {
        uint32_t *mended = util_duplicate(m.arena, words, spirv_length(words) * sizeof *words);
        mend_operands(&m, mended);
        gll_emit_copy(&m.functions, mended);
    }
    gll_emit_words(&m.declarations, m.functions.words.count, m.functions.words.items);
    *module = emit_read_back(&m.declarations);
}
