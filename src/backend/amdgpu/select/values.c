/* Puts operands into registers, joins and splits them, and appends machine IR. */
#include "backend/amdgpu/select/values.h"

static mir_class class_of(gcn_operand_kind kind)
{
    return kind == GCN_VECTOR ? MIR_VECTOR : MIR_SCALAR;
}

static mir_value_info *info_of(const gcn_selector *s, mir_value value)
{
    return &s->function->values.items[value];
}

gcn_operand gll_gcn_new_value(gcn_selector *s, gcn_operand_kind kind, unsigned words)
{
    unsigned alignment = kind == GCN_VECTOR ? 1 : words;
    return (gcn_operand){.value = mir_new_value(s->function, class_of(kind), words, alignment),
                         .kind = kind};
}

typedef struct constant_key {
    uint64_t bits;
    uint32_t kind;
    uint32_t words;
} constant_key;

typedef struct constant_entry {
    constant_key key;
    mir_value value;
} constant_entry;

static gcn_operand constant_value(gcn_selector *s, uint64_t bits, gcn_operand_kind kind,
                                  unsigned words)
{
    constant_key key = {bits & util_low_mask(32 * words), kind, words};
    constant_entry *entry = gll_map_find(&s->constants, &key, sizeof key);
    if (!entry) {
        entry = UTIL_NEW(s->kernel->arena, constant_entry);
        *entry =
            (constant_entry){key, mir_new_constant(s->function, class_of(kind), words, key.bits)};
        info_of(s, entry->value)->alignment = (uint8_t)(kind == GCN_VECTOR ? 1 : words);
        *gll_map_entry(s->kernel->arena, &s->constants, &entry->key, sizeof key) = entry;
    }
    return (gcn_operand){.value = entry->value, .kind = kind};
}

/* A word; or EXEC, which is the only special operand that is ever copied. */
static gcn_operand move(gcn_selector *s, gcn_operand source, gcn_operand_kind kind)
{
    gcn_op op = kind == GCN_VECTOR           ? GCN_v_mov_b32
                : source.kind == GCN_VECTOR  ? GCN_v_readfirstlane_b32
                : source.kind == GCN_SPECIAL ? GCN_s_mov_b64
                                             : GCN_s_mov_b32;
    const char *types = gll_gcn_ops[op].sources;
    gcn_operand moved = gll_gcn_new_value(s, kind, gcn_type_words(*types));
    gll_gcn_append(s, op, &moved, 1, &source, types);
    return moved;
}

static gcn_operand copy(gcn_selector *s, gcn_operand operand, gcn_operand_kind kind, unsigned words)
{
    if (words == 1 || operand.kind == GCN_SPECIAL)
        return move(s, operand, kind);
    gcn_operand halves[2] = {move(s, gcn_word(operand, 0), kind)};
    halves[1] = move(s, gcn_word(operand, 1), kind);
    return gll_gcn_collect(s, kind, halves, 2);
}

gcn_operand gll_gcn_in_registers(gcn_selector *s, gcn_operand operand, gcn_operand_kind kind,
                                 unsigned words)
{
    if (operand.kind == kind)
        return operand;
    if (operand.kind == GCN_CONSTANT)
        return constant_value(s, operand.bits, kind, words);
    gcn_cached *cached = &s->states[operand.node].in_vector;
    if (kind != GCN_VECTOR || !operand.node)
        return copy(s, operand, kind, words);
    if (cached->block != s->block || cached->key)
        *cached = (gcn_cached){copy(s, operand, kind, words), s->block, 0};
    return cached->operand;
}

gcn_operand gll_gcn_own_value(gcn_selector *s, gcn_operand operand, gcn_operand_kind kind,
                              unsigned words)
{
    operand = gll_gcn_in_registers(s, operand, kind, words);
    return info_of(s, operand.value)->width == words ? operand : copy(s, operand, kind, words);
}

/* Whether these are all the words of one value, in order. */
static bool are_one_value(const gcn_selector *s, const gcn_operand *words, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!gcn_is_value(words[i]) || words[i].value != words[0].value || words[i].word != i)
            return false;
    return info_of(s, words[0].value)->width == count;
}

gcn_operand gll_gcn_collect(gcn_selector *s, gcn_operand_kind kind, const gcn_operand *words,
                            unsigned count)
{
    if (count == 1)
        return gll_gcn_in_registers(s, words[0], kind, 1);
    if (words[0].kind == kind && are_one_value(s, words, count))
        return (gcn_operand){.value = words[0].value, .kind = kind};
    mir_value parts[4];
    unsigned part_count = 0;
    for (unsigned i = 0; i < count; i++) {
        bool is_pair = i + 1 < count && words[i].kind == kind && are_one_value(s, words + i, 2);
        parts[part_count++] = gll_gcn_own_value(s, words[i], kind, 1 + is_pair).value;
        i += is_pair;
    }
    gcn_operand whole = gll_gcn_new_value(s, kind, count);
    gll_mir_collect(s->function, whole.value, parts, part_count);
    return whole;
}

gcn_operand gll_gcn_pair(gcn_selector *s, dag_ref low, dag_ref high)
{
    const dag_ref refs[] = {low, high};
    gcn_operand words[] = {gcn_operand_of(s, low), gcn_operand_of(s, high)};
    if (words[0].kind == GCN_CONSTANT && words[1].kind == GCN_CONSTANT)
        return gcn_constant(words[0].bits | words[1].bits << 32);
    bool is_vector = words[0].kind == GCN_VECTOR || words[1].kind == GCN_VECTOR;
    gcn_operand pair = gll_gcn_collect(s, is_vector ? GCN_VECTOR : GCN_SCALAR, words, 2);

    /* Later users read the halves from the pair, so that joining them needs no copy. */
    for (unsigned word = 0; word < 2; word++)
        if (refs[word] >= s->block_start && words[word].kind == pair.kind)
            gcn_define(s, refs[word], gcn_word(pair, word));
    return pair;
}

void gll_gcn_split(gcn_selector *s, gcn_operand whole, gcn_operand *words, unsigned count)
{
    if (count == 1) {
        words[0] = whole;
        return;
    }
    mir_value parts[4];
    for (unsigned i = 0; i < count; i++) {
        words[i] = gll_gcn_new_value(s, whole.kind, 1);
        parts[i] = words[i].value;
    }
    gll_mir_split(s->function, parts, count, whole.value);
}

static void set_use(gcn_selector *s, mir_operand *use, const gcn_operand *operand, char type)
{
    if (operand->kind == GCN_CONSTANT) {
        use->literal = (uint32_t)operand->bits;
        use->reg =
            (uint16_t)gll_gcn_constant_code(s->generation, operand->bits, gcn_type_words(type));
        return;
    }
    if (!gcn_is_value(*operand)) {
        use->reg = operand->kind == GCN_SPECIAL ? (uint16_t)operand->bits : GCN_ABSENT;
        return;
    }
    use->value = operand->value;
    use->part = operand->word;

    /* The short encodings need their mask in VCC. A mask asks for it only while no later one has
     * been made, so that those that ask never overlap. */
    mir_value_info *info = info_of(s, use->value);
    if (info->hint == GCN_VCC + 1 && operand->kind == GCN_SCALAR && use->value != s->vcc_owner)
        info->hint = 0;
}

mir_instruction *gll_gcn_append(gcn_selector *s, gcn_op op, const gcn_operand *results,
                                unsigned result_count, const gcn_operand *uses, const char *types)
{
    unsigned use_count = (unsigned)strlen(types);
    mir_instruction *instruction =
        mir_emit(s->function, MIR_FIRST_TARGET_OPCODE + op, result_count, use_count);
    instruction->flags = result_count ? MIR_PURE : 0;
    for (unsigned i = 0; i < result_count; i++)
        instruction->operands[i].value = results[i].value;
    for (unsigned i = 0; i < use_count; i++)
        set_use(s, &mir_uses(instruction)[i], &uses[i], types[i]);
    return instruction;
}
