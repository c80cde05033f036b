/* Converts the operands to which glslang 12 gives the wrong type. A block holds a bool as a uint,
 * and glslang forgets that when it copies, chooses or compares a whole struct. It also fills a
 * 16-bit matrix with 32-bit zeros and ones.
 *
 *     %equal = OpIEqual %bool %stored %local
 * becomes
 *     %b = OpINotEqual %bool %stored %uint_0      %equal = OpLogicalEqual %bool %b %local
 */
#include "source/glslang/front_end.h"

typedef struct module_id {
    const uint32_t *definition; /* of a type or a value */
    uint32_t type;              /* of a value */
    uint32_t splats[2];         /* of a type of uints: 0 and 1, once they are declared */
    const char *name;
    bool means_bools; /* a value whose uints stand for bools */
} module_id;

typedef struct mender {
    util_arena *arena;
    const util_map *bool_members; /* by "struct.member" */
    util_map bool_indices;        /* the same, by two words: the struct's id and the index */
    module_id *ids;
    uint32_t bound;
    uint32_t bool_types[5]; /* by components */
    uint32_t return_type;
    util_text declarations;
    util_text functions;
} mender;

static const uint32_t *definition(const mender *m, uint32_t id)
{
    return m->ids[id].definition;
}

static bool is_composite(const uint32_t *type)
{
    return op_of(type) == SpvOpTypeArray || op_of(type) == SpvOpTypeStruct;
}

static uint32_t component_count(const uint32_t *type)
{
    return op_of(type) == SpvOpTypeVector ? type[3] : 1;
}

static SpvOp component_kind(const mender *m, const uint32_t *type)
{
    return op_of(op_of(type) == SpvOpTypeVector ? definition(m, type[2]) : type);
}

static uint32_t part_type(const uint32_t *type, uint32_t index)
{
    return type[op_of(type) == SpvOpTypeStruct ? 2 + index : 2];
}

static uint32_t part_count(const mender *m, const uint32_t *type)
{
    if (op_of(type) == SpvOpTypeStruct)
        return length_of(type) - 2;
    const uint32_t *length = definition(m, type[3]);
    if (op_of(length) != SpvOpConstant)
        gll_fail(m->arena->job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE,
                 "an array whose length is a specialisation constant cannot be copied whole here");
    if (length[3] > SPIRV_MAX_CONSTITUENTS)
        gll_fail(m->arena->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "an array of %u elements is too long to copy whole; the limit is %d", length[3],
                 SPIRV_MAX_CONSTITUENTS);
    return length[3];
}

static uint32_t splat(mender *m, uint32_t type_id, uint32_t value)
{
    uint32_t *id = &m->ids[type_id].splats[value];
    const uint32_t *type = definition(m, type_id);
    if (*id)
        return *id;
    *id = m->bound++;
    if (op_of(type) == SpvOpTypeVector) {
        uint32_t part = splat(m, type[2], value);
        const uint32_t operands[] = {type_id, *id, part, part, part, part};
        put_instruction(&m->declarations, SpvOpConstantComposite, operands, 2 + type[3]);
    } else {
        PUT(&m->declarations, SpvOpConstant, type_id, *id, value);
    }
    return *id;
}

static uint32_t convert(mender *m, uint32_t value, uint32_t from_id, uint32_t to_id);

static uint32_t convert_parts(mender *m, uint32_t value, const uint32_t *from, const uint32_t *to)
{
    uint32_t count = part_count(m, to);
    uint32_t *operands = UTIL_NEW_ARRAY(m->arena, uint32_t, 2 + count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t part = m->bound++;
        PUT(&m->functions, SpvOpCompositeExtract, part_type(from, i), part, value, i);
        operands[2 + i] = convert(m, part, part_type(from, i), part_type(to, i));
    }
    operands[0] = to[1];
    operands[1] = m->bound++;
    put_instruction(&m->functions, SpvOpCompositeConstruct, operands, 2 + count);
    return operands[1];
}

/* Gives the value itself if its type is right, or is wrong in no way that is known here. */
static uint32_t convert(mender *m, uint32_t value, uint32_t from_id, uint32_t to_id)
{
    const uint32_t *from = definition(m, from_id), *to = definition(m, to_id);
    if (from == to || !from || !to || component_count(from) != component_count(to))
        return value;
    if (is_composite(to))
        return op_of(from) == op_of(to) && length_of(from) == length_of(to)
                   ? convert_parts(m, value, from, to)
                   : value;

    SpvOp from_kind = component_kind(m, from), to_kind = component_kind(m, to);
    uint32_t result = m->bound;
    if (from_kind == SpvOpTypeInt && to_kind == SpvOpTypeBool) {
        m->bound++;
        PUT(&m->functions, SpvOpINotEqual, to_id, result, value, splat(m, from_id, 0));
    } else if (from_kind == SpvOpTypeBool && to_kind == SpvOpTypeInt) {
        m->bound++;
        uint32_t one = splat(m, to_id, 1);
        PUT(&m->functions, SpvOpSelect, to_id, result, value, one, splat(m, to_id, 0));
    } else if (from_kind == SpvOpTypeFloat && to_kind == SpvOpTypeFloat) {
        m->bound++;
        PUT(&m->functions, SpvOpFConvert, to_id, result, value);
    } else {
        return value;
    }
    return result;
}

static void want(mender *m, uint32_t *operand, uint32_t type)
{
    *operand = convert(m, *operand, m->ids[*operand].type, type);
}

static const uint32_t *type_of(const mender *m, uint32_t value)
{
    return definition(m, m->ids[value].type);
}

/* Two stored bools are equal when both are true, whatever their bits. */
static void mend_comparison(mender *m, uint32_t *words)
{
    bool has_bools = m->ids[words[3]].means_bools && m->ids[words[4]].means_bools;
    for (unsigned i = 3; i <= 4; i++)
        has_bools |= component_kind(m, type_of(m, words[i])) == SpvOpTypeBool;
    if (!has_bools)
        return;
    bool is_equal = op_of(words) == SpvOpIEqual || op_of(words) == SpvOpLogicalEqual;
    words[0] = first_word(is_equal ? SpvOpLogicalEqual : SpvOpLogicalNotEqual, 5);
    want(m, words + 3, words[1]);
    want(m, words + 4, words[1]);
}

/* To make a bool of a struct's uint, glslang extracts from the uint with an instruction that has
 * no type, and constructs the bool from that. */
static bool is_typeless_extraction(const uint32_t *words)
{
    return op_of(words) == SpvOpCompositeExtract && length_of(words) == 4;
}

static void mend_construction(mender *m, uint32_t *words)
{
    const uint32_t *type = definition(m, words[1]);
    if (is_typeless_extraction(definition(m, words[3]))) {
        words[0] = first_word(SpvOpCopyObject, 4);
        words[3] = definition(m, words[3])[2];
        want(m, words + 3, words[1]);
    } else if (is_composite(type) || op_of(type) == SpvOpTypeVector) {
        for (uint32_t i = 3; i < length_of(words); i++)
            want(m, words + i, part_type(type, i - 3));
    }
}

static void mend_call(mender *m, uint32_t *words)
{
    const uint32_t *signature = definition(m, definition(m, words[3])[4]);
    for (uint32_t i = 4; i < length_of(words); i++)
        want(m, words + i, signature[i - 1]);
}

static void mend_operands(mender *m, uint32_t *words)
{
    switch (op_of(words)) {
    case SpvOpFunction: m->return_type = words[1]; break;
    case SpvOpReturnValue: want(m, words + 1, m->return_type); break;
    case SpvOpFunctionCall: mend_call(m, words); break;
    case SpvOpCopyObject: want(m, words + 3, words[1]); break;
    case SpvOpCompositeConstruct: mend_construction(m, words); break;
    case SpvOpStore:
        if (op_of(type_of(m, words[1])) == SpvOpTypePointer)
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

static void note_member(mender *m, const uint32_t *words)
{
    const char *name = m->ids[words[1]].name;
    char *key = gll_arena_format(m->arena, "%s.%s", name ? name : "", (const char *)(words + 3));
    if (gll_map_find(m->bool_members, key, strlen(key)))
        *gll_map_slot(m->arena, &m->bool_indices, words + 1, 2 * sizeof *words) = key;
}

static bool extracts_bools(const mender *m, const uint32_t *words)
{
    const uint32_t member[] = {m->ids[words[3]].type, words[4]};
    return m->ids[words[3]].means_bools || gll_map_find(&m->bool_indices, member, sizeof member);
}

/* Names and decorations come before the types, so only a result's type is a known type here. */
static bool has_result_type(const mender *m, const uint32_t *words)
{
    return length_of(words) > 2 && words[1] < m->bound && is_type(definition(m, words[1]));
}

static void note_definition(mender *m, const uint32_t *words)
{
    if (op_of(words) == SpvOpName) {
        m->ids[words[1]].name = (const char *)(words + 2);
    } else if (op_of(words) == SpvOpMemberName) {
        note_member(m, words);
    } else if (is_typeless_extraction(words)) {
        m->ids[words[1]].definition = words;
    } else if (is_type(words)) {
        m->ids[words[1]].definition = words;
        if (component_kind(m, words) == SpvOpTypeBool)
            m->bool_types[component_count(words)] = words[1];
    } else if (op_of(words) == SpvOpFunction || has_result_type(m, words)) {
        module_id *value = &m->ids[words[2]];
        value->definition = words;
        value->type = words[1];
        value->means_bools = op_of(words) == SpvOpCompositeExtract && extracts_bools(m, words);
    }
}

spirv_words gll_front_mend_types(util_arena *arena, spirv_words module,
                                 const util_map *bool_members)
{
    mender m = {.arena = arena,
                .bool_members = bool_members,
                .bound = module.words[SPIRV_BOUND_WORD],
                .declarations.arena = arena,
                .functions.arena = arena};
    m.ids = UTIL_NEW_ARRAY(arena, module_id, m.bound);
    for_each_instruction (words, module)
        note_definition(&m, words);

    put_words(&m.declarations, module.words, SPIRV_HEADER_WORDS);
    uint32_t *copy = util_duplicate(arena, module.words, module.count * sizeof *copy);
    for_each_instruction (words, module) {
        uint32_t *mended = copy + (words - module.words);
        mend_operands(&m, mended);
        if (!is_typeless_extraction(words))
            put_words(m.return_type ? &m.functions : &m.declarations, mended, length_of(mended));
    }
    util_put_bytes(&m.declarations, m.functions.bytes, m.functions.size);
    ((uint32_t *)m.declarations.bytes)[SPIRV_BOUND_WORD] = m.bound;
    return words_of(&m.declarations);
}
