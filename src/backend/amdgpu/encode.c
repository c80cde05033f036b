/* Instructions as machine words. */
#include "backend/amdgpu/isa.h"

typedef struct encoder {
    gcn_generation generation;
    const gcn_instruction *instruction;
    uint32_t opcode;
    uint32_t *words;
} encoder;

static uint32_t result(const encoder *e, unsigned index)
{
    return e->instruction->results[index].code % GCN_FIRST_VGPR;
}

static uint32_t source(const encoder *e, unsigned index)
{
    return e->instruction->sources[index].code;
}

/* For a field that can only name a vector register. */
static uint32_t vector_source(const encoder *e, unsigned index)
{
    return source(e, index) % GCN_FIRST_VGPR;
}

static unsigned encode_scalar(const encoder *e, gcn_format format, int32_t distance)
{
    const gcn_instruction *instruction = e->instruction;
    uint32_t field =
        (uint16_t)(gcn_is_branch(instruction->op) ? distance / 4 - 1 : instruction->immediate);
    uint32_t sources = source(e, 1) << 8 | source(e, 0);
    switch (format) {
    case GCN_SOPP: e->words[0] = 0xbf800000 | e->opcode << 16 | field; break;
    case GCN_SOPK: e->words[0] = 0xb0000000 | e->opcode << 23 | result(e, 0) << 16 | field; break;
    case GCN_SOPC: e->words[0] = 0xbf000000 | e->opcode << 16 | sources; break;
    case GCN_SOP1: e->words[0] = 0xbe800000 | result(e, 0) << 16 | e->opcode << 8 | sources; break;
    default: e->words[0] = 0x80000000 | e->opcode << 23 | result(e, 0) << 16 | sources;
    }
    e->words[1] = instruction->modifiers.relative ? (uint32_t)distance : instruction->literal;
    return source(e, 0) == GCN_LITERAL || source(e, 1) == GCN_LITERAL ? 2 : 1;
}

/* The hardware numbers the whole register last. */
static uint32_t part_code(gcn_part part)
{
    return part == GCN_WHOLE ? GCN_HALF_1 : part - 1;
}

static uint32_t sdwa_source(const encoder *e, unsigned index, gcn_part part)
{
    gcn_modifiers modifiers = e->instruction->modifiers;
    if (!e->instruction->sources[index].words)
        return 0;
    return part_code(part) | (modifiers.sign_extend >> index & 1u) << 3 |
           (modifiers.negate >> index & 1u) << 4 | (modifiers.absolute >> index & 1u) << 5 |
           (uint32_t)(source(e, index) < GCN_FIRST_VGPR) << 7;
}

static uint32_t sdwa_word(const encoder *e, gcn_encoding encoding)
{
    enum { PRESERVE = 2 };
    gcn_modifiers modifiers = e->instruction->modifiers;
    uint32_t destination = part_code(modifiers.result_part) |
                           (modifiers.result_part ? PRESERVE : 0) << 3 | modifiers.clamp << 5;
    return vector_source(e, 0) | (encoding == GCN_VOPC ? 0 : destination << 8) |
           sdwa_source(e, 0, modifiers.first_part) << 16 |
           sdwa_source(e, 1, modifiers.second_part) << 24;
}

static unsigned encode_short_vector(const encoder *e, gcn_encoding encoding)
{
    enum { SDWA = 249 };
    const gcn_instruction *instruction = e->instruction;
    bool sdwa = gcn_is_sdwa(instruction->modifiers);
    uint32_t second = vector_source(e, instruction->op == GCN_v_madmk_f32 ? 2 : 1);
    uint32_t word = sdwa ? SDWA : source(e, 0);
    if (encoding == GCN_VOP1)
        word |= 0x7e000000 | result(e, 0) << 17 |
                (e->opcode - (e->generation == GCN_GFX6 ? 384 : 320)) << 9;
    else if (encoding == GCN_VOPC)
        word |= 0x7c000000 | e->opcode << 17 | second << 9;
    else
        word |= (e->opcode - 256) << 25 | result(e, 0) << 17 | second << 9;
    e->words[0] = word;
    e->words[1] = sdwa ? sdwa_word(e, encoding) : instruction->literal;
    bool has_literal =
        source(e, 0) == GCN_LITERAL || source(e, 1) == GCN_LITERAL || source(e, 2) == GCN_LITERAL;
    return sdwa || has_literal ? 2 : 1;
}

static unsigned encode_long_vector(const encoder *e, gcn_encoding encoding)
{
    gcn_modifiers modifiers = e->instruction->modifiers;
    bool gfx6 = e->generation == GCN_GFX6;
    uint32_t middle = e->instruction->results[1].words ? result(e, 1) : modifiers.absolute;
    e->words[0] = 0xd0000000 | e->opcode << (gfx6 ? 17 : 16) | modifiers.clamp << (gfx6 ? 11 : 15) |
                  middle << 8 | result(e, 0);
    e->words[1] =
        (uint32_t)modifiers.negate << 29 | source(e, 2) << 18 | source(e, 1) << 9 | source(e, 0);
    if (encoding == GCN_VOP3P) {
        /* op_sel_hi: the high half of the result comes from the high halves of the sources. */
        e->words[0] |= 1 << 14;
        e->words[1] |= 3 << 27;
    }
    return 2;
}

static unsigned encode_scalar_load(const encoder *e)
{
    bool is_immediate = !e->instruction->sources[GCN_SCALAR_OFFSET].words;
    uint32_t offset = (uint32_t)e->instruction->immediate, base = source(e, GCN_DESCRIPTOR) / 2;
    if (e->generation == GCN_GFX6) {
        e->words[0] = 0xc0000000 | e->opcode << 22 | result(e, 0) << 15 | base << 9 |
                      (is_immediate ? 1 << 8 | offset / 4 : source(e, GCN_SCALAR_OFFSET));
        return 1;
    }
    e->words[0] = 0xc0000000 | e->opcode << 18 | is_immediate << 17 | result(e, 0) << 6 | base;
    e->words[1] = is_immediate ? offset : source(e, GCN_SCALAR_OFFSET);
    return 2;
}

static unsigned encode_buffer(const encoder *e)
{
    const gcn_instruction *instruction = e->instruction;
    bool has_address = instruction->sources[GCN_ADDRESS].words;
    uint32_t data = instruction->results[0].words ? result(e, 0) : vector_source(e, GCN_DATA);
    e->words[0] = 0xe0000000 | e->opcode << 18 | instruction->modifiers.coherent << 14 |
                  has_address << 12 | (uint32_t)instruction->immediate;
    e->words[1] = source(e, GCN_SCALAR_OFFSET) << 24 | source(e, GCN_DESCRIPTOR) / 4 << 16 |
                  data << 8 | vector_source(e, GCN_ADDRESS);
    return 2;
}

static unsigned encode_lds(const encoder *e)
{
    uint32_t offset = (uint32_t)e->instruction->immediate;
    if (gll_gcn_ops[e->instruction->op].traits & GCN_TWO_OFFSETS)
        offset = (offset / 4 + 1) << 8 | offset / 4;
    e->words[0] = 0xd8000000 | e->opcode << (e->generation == GCN_GFX6 ? 18 : 17) | offset;
    e->words[1] = result(e, 0) << 24 | vector_source(e, GCN_MORE_DATA) << 16 |
                  vector_source(e, GCN_DATA) << 8 | vector_source(e, GCN_ADDRESS);
    return 2;
}

unsigned gll_gcn_encode(gcn_generation generation, const gcn_instruction *instruction,
                        int32_t distance, uint32_t words[2])
{
    const gcn_op_info *info = &gll_gcn_ops[instruction->op];
    encoder e = {generation, instruction,
                 (uint32_t)info->opcodes[generation] + instruction->modifiers.condition, words};
    switch (info->format) {
    case GCN_PSEUDO: return 0;
    case GCN_SMEM: return encode_scalar_load(&e);
    case GCN_MUBUF: return encode_buffer(&e);
    case GCN_DS: return encode_lds(&e);
    case GCN_VALU: break;
    default: return encode_scalar(&e, info->format, distance);
    }
    gcn_encoding encoding = gll_gcn_encoding(generation, instruction);
    return (gcn_is_long(encoding) ? encode_long_vector : encode_short_vector)(&e, encoding);
}
