/* Lays the instructions out and counts registers. A branch whose label is out of reach is extended:
 *
 *     s_cbranch_scc1 far          s_cbranch_scc0 past
 *                                 s_getpc_b64 pair;  pair += far - here;  s_setpc_b64 pair
 *                             past:
 */
#include "backend/amdgpu/kernel.h"

/* An instruction that names a label. */
typedef struct reference {
    uint32_t instruction;
    uint32_t word;
} reference;

typedef struct layout {
    uint32_t *label_words;
    UTIL_ARRAY(reference) references;
} layout;

static layout encode_all(gcn_kernel *kernel)
{
    layout l = {.label_words = UTIL_NEW_ARRAY(kernel->arena, uint32_t, kernel->label_count)};
    util_reserve(kernel->arena, &kernel->words,
                 2 * (size_t)kernel->instructions.count + kernel->program->table_words);
    uint32_t word = 0;
    for (uint32_t i = 0; i < kernel->instructions.count; i++) {
        const gcn_instruction *instruction = &kernel->instructions.items[i];
        if (instruction->op == GCN_label)
            l.label_words[instruction->immediate] = word;
        else if (gcn_is_branch(instruction->op) || instruction->modifiers.relative)
            util_push(kernel->arena, &l.references, (reference){i, word});
        word += gll_gcn_encode(kernel->generation, instruction, 0, kernel->words.items + word);
    }
    kernel->words.count = word;
    return l;
}

static int32_t words_to_label(const gcn_kernel *kernel, const layout *l, reference from)
{
    int32_t label = kernel->instructions.items[from.instruction].immediate;
    return (int32_t)(l->label_words[label] - from.word);
}

/* SCC is dead at a branch's target, so the sum may change it. */
static void append_long_branch(gcn_kernel *kernel, gcn_instructions *out, gcn_instruction branch,
                               bool is_backward)
{
    gcn_location pair = kernel->spare_pair, low = {pair.code, 1}, high = {pair.code + 1, 1};
    gcn_location sign = {gll_gcn_constant_code(kernel->generation, is_backward ? UINT32_MAX : 0, 1),
                         1};
    int32_t past = (int32_t)kernel->label_count++;
    const gcn_instruction sequence[] = {
        {branch.op == GCN_s_cbranch_scc0 ? GCN_s_cbranch_scc1 : GCN_s_cbranch_scc0,
         .immediate = past},
        {GCN_s_getpc_b64, .results = {pair}},
        {GCN_s_add_u32, {.relative = true}, branch.immediate, 0, {low}, {low, {GCN_LITERAL, 1}}},
        {GCN_s_addc_u32, .results = {high}, .sources = {high, sign}},
        {GCN_s_setpc_b64, .sources = {pair}},
        {GCN_label, .immediate = past},
    };
    for (unsigned i = branch.op == GCN_s_branch; i < UTIL_COUNT(sequence); i++)
        util_push(kernel->arena, out, sequence[i]);
}

static void copy_range(gcn_kernel *kernel, gcn_instructions *out, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        util_push(kernel->arena, out, kernel->instructions.items[i]);
}

/* Returns whether any needed it. */
static bool extend_branches(gcn_kernel *kernel, const layout *l)
{
    gcn_instructions out = {0};
    uint32_t copied = 0;
    for (uint32_t i = 0; i < l->references.count; i++) {
        reference from = l->references.items[i];
        gcn_instruction branch = kernel->instructions.items[from.instruction];
        int32_t field = words_to_label(kernel, l, from) - 1;
        if (!gcn_is_branch(branch.op) || field == (int16_t)field)
            continue;
        copy_range(kernel, &out, copied, from.instruction);
        append_long_branch(kernel, &out, branch, field < 0);
        copied = from.instruction + 1;
    }
    if (!copied)
        return false;
    copy_range(kernel, &out, copied, kernel->instructions.count);
    kernel->instructions = out;
    return true;
}

/* A register that is read was written, or else filled in by the launch. */
static void take_counts(gcn_kernel *kernel)
{
    unsigned vectors = GCN_FIRST_VGPR + gcn_local_id_count(kernel), scalars = GCN_LAUNCH_SGPRS;
    util_for_each (instruction, &kernel->instructions) {
        kernel->instruction_count += instruction->op != GCN_label;
        for (unsigned i = 0; i < GCN_MAX_RESULTS; i++) {
            unsigned end = instruction->results[i].code + instruction->results[i].words;
            vectors = UTIL_MAX(vectors, end);
            scalars = end <= GCN_VCC ? UTIL_MAX(scalars, end) : scalars;
        }
    }
    kernel->vector_registers = vectors - GCN_FIRST_VGPR;
    kernel->scalar_registers = scalars + 2;
}

void gll_gcn_assemble(gcn_kernel *kernel)
{
    layout l = encode_all(kernel);
    while (extend_branches(kernel, &l))
        l = encode_all(kernel);
    util_for_each (from, &l.references) {
        uint32_t words[2];
        unsigned count =
            gll_gcn_encode(kernel->generation, &kernel->instructions.items[from->instruction],
                           4 * words_to_label(kernel, &l, *from), words);
        memcpy(kernel->words.items + from->word, words, count * sizeof *words);
    }
    for (uint32_t i = 0; i < kernel->program->table_words; i++)
        kernel->words.items[kernel->words.count++] = kernel->program->table[i];
    take_counts(kernel);
}
