/* Decodes machine code, and refuses what the chip or the launch's register counts do not allow. */
#include "backend/amdgpu/sim/instruction.h"

typedef struct decoder {
    gll_job *job;
    const sim_kernel *kernel;
    bool gfx6;
    uint32_t start; /* of the instruction, in words */
    sim_instruction *instruction;
} decoder;

__attribute__((noreturn)) static void refuse(const decoder *d, const char *why)
{
    gll_fail(d->job, sim_fault_status(d->kernel), GLL_NOWHERE,
             "simulator: the instruction at 0x%x %s", d->start * 4, why);
}

static uint32_t field(uint32_t word, unsigned first, unsigned width)
{
    return word >> first & (uint32_t)util_low_mask(width);
}

static uint32_t next_word(decoder *d)
{
    size_t offset = ((size_t)d->start + d->instruction->words++) * 4;
    uint32_t word;
    if (offset + 4 > d->kernel->code_bytes)
        refuse(d, "is cut short");
    memcpy(&word, d->kernel->code + offset, 4);
    return word;
}

static const sim_operation *find_operation(decoder *d, const sim_operation *table,
                                           sim_format format, uint32_t opcode)
{
    for (const sim_operation *row = table; row->name; row++) {
        int first = row->opcodes[d->kernel->chip];
        if (row->format != format || first < 0)
            continue;
        unsigned count = !(row->traits & SIM_COMPARES) ? 1 : strchr("fd", *row->sources) ? 16 : 8;
        if (opcode - first < count) {
            d->instruction->immediate = (int32_t)opcode - first;
            return d->instruction->operation = row;
        }
    }
    refuse(d, "has an unknown opcode");
}

/* ---- Operands ---- */

static uint64_t inline_constant(const decoder *d, unsigned code, unsigned words)
{
    static const double reals[] = {0.5, -0.5, 1, -1, 2, -2, 4, -4, 0x1.45f306dc9c882p-3};
    if (code <= 208)
        return (uint64_t)(code <= 192 ? (int)code - 128 : 192 - (int)code) &
               util_low_mask(32 * words);
    if (code < 240 || code > (d->gfx6 ? 247u : 248u))
        refuse(d, "has an unknown operand");
    double real = reals[code - 240];
    return words == 2 ? util_double_bits(real) : util_float_bits((float)real);
}

static void check_register(const decoder *d, unsigned code, unsigned words)
{
    if (code >= SIM_FIRST_VGPR) {
        if (code - SIM_FIRST_VGPR + words > d->kernel->vector_registers)
            refuse(d, "uses more vector registers than were declared");
        return;
    }
    bool special =
        code == SIM_M0 ? words == 1 : words <= 2 && (code / 2 == SIM_VCC / 2 || code >= SIM_EXEC);
    if (!special && code + words + 2 > d->kernel->scalar_registers)
        refuse(d, "uses more scalar registers than were declared");
    if (code % UTIL_MIN(words, 4) != 0)
        refuse(d, "has misaligned scalar registers");
}

static uint64_t literal(decoder *d, char type)
{
    d->instruction->words = 1; /* operands share one literal */
    uint64_t word = next_word(d);
    return type == 'd' ? word << 32 : word;
}

static sim_operand operand(decoder *d, char type, unsigned code)
{
    unsigned words = (sim_type_bytes(type) + 3) / 4;
    sim_operand result = {.code = code, .words = words, .type = type, .select = SIM_DWORD};
    if (!words)
        return (sim_operand){0};
    if (sim_is_register(&result))
        check_register(d, code, words);
    else
        result.constant = code == SIM_LITERAL ? literal(d, type) : inline_constant(d, code, words);
    return result;
}

static sim_operand vector_operand(decoder *d, char type, unsigned index)
{
    return operand(d, type, SIM_FIRST_VGPR + index);
}

static sim_operand scalar_result(decoder *d, char type, unsigned code)
{
    if (type && code >= SIM_FIRST_CONSTANT)
        refuse(d, "writes to a constant");
    return operand(d, type, code);
}

static void set_sources(decoder *d, const unsigned *codes)
{
    const char *types = d->instruction->operation->sources;
    for (unsigned i = 0; types[i]; i++)
        d->instruction->sources[i] = operand(d, types[i], codes[i]);
}

/* ---- The scalar ALU ---- */

static void decode_scalar(decoder *d, uint32_t word, sim_format format, uint32_t opcode)
{
    const sim_operation *operation = find_operation(d, gll_sim_scalar_operations, format, opcode);
    d->instruction->results[0] = scalar_result(d, *operation->results, field(word, 16, 7));
    d->instruction->immediate = (int16_t)word;
    set_sources(d, (unsigned[4]){field(word, 0, 8), field(word, 8, 8)});
}

/* ---- The vector ALU ---- */

/* One scalar register or literal can reach the lanes at a time. */
static void check_constant_bus(const decoder *d)
{
    const sim_instruction *instruction = d->instruction;
    const sim_operand *on_bus = NULL;
    for (const sim_operand *source = instruction->sources; source->words; source++) {
        if (source->code >= SIM_FIRST_CONSTANT && source->code != SIM_LITERAL)
            continue;
        if (on_bus && (on_bus->code != source->code || on_bus->words != source->words))
            refuse(d, "exceeds the constant bus");
        on_bus = source;
    }
}

static void set_vector_operands(decoder *d, unsigned result, unsigned mask, unsigned *codes)
{
    sim_instruction *instruction = d->instruction;
    const sim_operation *operation = instruction->operation;
    for (unsigned i = 0; operation->results[i]; i++) {
        char type = operation->results[i];
        instruction->results[i] = type == 'm'   ? scalar_result(d, type, mask)
                                  : type == 's' ? scalar_result(d, type, result)
                                                : vector_operand(d, type, result);
    }
    if (operation->traits & SIM_ACCUMULATES)
        codes[2] = SIM_FIRST_VGPR + result;
    codes[3] = SIM_VCC;
    set_sources(d, codes);
    check_constant_bus(d);
}

static void set_clamp(decoder *d, bool clamp)
{
    const sim_operation *operation = d->instruction->operation;
    bool integer_clamp = operation->traits & SIM_CLAMPS && !d->gfx6;
    if (clamp && !integer_clamp && !strchr("fd", *operation->results))
        refuse(d, "has a clamp that does nothing");
    d->instruction->clamp = clamp;
}

static void set_modifiers(decoder *d, unsigned index, bool negate, bool absolute)
{
    sim_operand *source = &d->instruction->sources[index];
    if ((negate || absolute) && source->type != 'f' && source->type != 'd')
        refuse(d, "has a float modifier on an integer");
    source->negate = negate;
    source->absolute = absolute;
}

static void decode_sdwa(decoder *d, unsigned result, unsigned *codes)
{
    sim_instruction *instruction = d->instruction;
    uint32_t word = next_word(d);
    bool compares = *instruction->operation->results == 'm';
    bool scalars[] = {field(word, 23, 1), field(word, 31, 1)};
    bool names_mask = compares && field(word, 15, 1);
    if (d->kernel->chip != SIM_GFX9 && (scalars[0] || scalars[1] || names_mask))
        refuse(d, "has a scalar operand in SDWA");

    codes[0] = field(word, 0, 8) + (scalars[0] ? 0 : SIM_FIRST_VGPR);
    codes[1] -= scalars[1] ? SIM_FIRST_VGPR : 0;
    set_vector_operands(d, result, names_mask ? field(word, 8, 7) : SIM_VCC, codes);
    for (unsigned i = 0; i < 2 && instruction->sources[i].words; i++) {
        uint32_t control = field(word, 16 + 8 * i, 6);
        instruction->sources[i].select = field(control, 0, 3);
        instruction->sources[i].sign_extend = field(control, 3, 1);
        set_modifiers(d, i, field(control, 4, 1), field(control, 5, 1));
    }
    if (compares)
        return;
    instruction->results[0].select = field(word, 8, 3);
    instruction->results[0].sign_extend = field(word, 11, 2) == 1;
    instruction->preserve = field(word, 11, 2) == 2;
    set_clamp(d, field(word, 13, 1));
}

static void decode_short_vector(decoder *d, uint32_t word)
{
    enum { SDWA = 249, VOPC = 0x3e, VOP1 = 0x3f };
    uint32_t kind = field(word, 25, 6);
    uint32_t opcode = kind == VOPC   ? field(word, 17, 8)
                      : kind == VOP1 ? field(word, 9, 8) + (d->gfx6 ? 384 : 320)
                                     : kind + 256;
    uint32_t traits = find_operation(d, gll_sim_vector_operations, SIM_VALU, opcode)->traits;
    unsigned second = field(word, 9, 8) + (traits & SIM_ONE_LANE ? 0 : SIM_FIRST_VGPR);
    unsigned codes[4] = {field(word, 0, 9), traits & SIM_LITERAL_1 ? SIM_LITERAL : second,
                         traits & SIM_LITERAL_1   ? second
                         : traits & SIM_LITERAL_2 ? SIM_LITERAL
                                                  : SIM_VCC};
    if (codes[0] == SDWA && !d->gfx6)
        decode_sdwa(d, field(word, 17, 8), codes);
    else
        set_vector_operands(d, field(word, 17, 8), SIM_VCC, codes);
}

static void decode_long_vector(decoder *d, uint32_t word)
{
    enum { FIRST_PACKED = 896 };
    uint32_t opcode = d->gfx6 ? field(word, 17, 9) : field(word, 16, 10);
    const sim_operation *operation = find_operation(d, gll_sim_vector_operations, SIM_VALU, opcode);
    uint32_t second = next_word(d);
    unsigned codes[4] = {field(second, 0, 9), field(second, 9, 9), field(second, 18, 9)};
    if (codes[0] == SIM_LITERAL || codes[1] == SIM_LITERAL || codes[2] == SIM_LITERAL)
        refuse(d, "has a literal in the 64-bit encoding");

    bool two_results = operation->results[1];
    unsigned result = field(word, 0, 8);
    set_vector_operands(d, result, two_results ? field(word, 8, 7) : result, codes);
    set_clamp(d, d->gfx6 ? !two_results && field(word, 11, 1) : field(word, 15, 1));
    for (unsigned i = 0; i < 3; i++)
        set_modifiers(d, i, field(second, 29 + i, 1), !two_results && field(word, 8 + i, 1));

    /* A packed operation takes its high halves from the high halves by setting these bits. */
    bool swizzles = !d->gfx6 && !two_results && field(word, 11, 3);
    if (swizzles || field(second, 27, 2) != (opcode >= FIRST_PACKED ? 3 : 0))
        refuse(d, "has an output modifier or an operand selector, which are not simulated");
}

/* ---- Memory ---- */

static void decode_scalar_load(decoder *d, uint32_t word)
{
    sim_instruction *instruction = d->instruction;
    uint32_t opcode = d->gfx6 ? field(word, 22, 5) : field(word, 18, 8);
    const sim_operation *operation = find_operation(d, gll_sim_memory_operations, SIM_SMEM, opcode);
    instruction->results[0] =
        scalar_result(d, *operation->results, field(word, d->gfx6 ? 15 : 6, 7));
    instruction->sources[SIM_DESCRIPTOR] =
        operand(d, opcode & 8 ? 'q' : 'l', 2 * field(word, d->gfx6 ? 9 : 0, 6));

    uint32_t offset = d->gfx6 ? field(word, 0, 8) : field(next_word(d), 0, 20);
    if (field(word, d->gfx6 ? 8 : 17, 1))
        instruction->immediate = (int32_t)(d->gfx6 ? offset * 4 : offset);
    else
        instruction->sources[SIM_SCALAR_OFFSET] = scalar_result(d, 's', offset);
}

static void decode_lds(decoder *d, uint32_t word)
{
    sim_instruction *instruction = d->instruction;
    uint32_t opcode = field(word, d->gfx6 ? 18 : 17, 8);
    const sim_operation *operation = find_operation(d, gll_sim_memory_operations, SIM_DS, opcode);
    uint32_t second = next_word(d);
    if (field(word, d->gfx6 ? 17 : 16, 1))
        refuse(d, "uses the global data share");
    instruction->immediate = (int32_t)field(word, 0, 16);
    instruction->results[0] = vector_operand(d, *operation->results, field(second, 24, 8));
    instruction->sources[SIM_ADDRESS] = vector_operand(d, 'w', field(second, 0, 8));
    for (unsigned i = 0; operation->sources[i]; i++)
        instruction->sources[SIM_DATA + i] =
            vector_operand(d, operation->sources[i], field(second, 8 + 8 * i, 8));
    if (d->kernel->chip != SIM_GFX9 && !(operation->traits & SIM_PERMUTES))
        instruction->sources[SIM_DESCRIPTOR] = operand(d, 's', SIM_M0);
}

static void decode_buffer(decoder *d, uint32_t word)
{
    sim_instruction *instruction = d->instruction;
    const sim_operation *operation =
        find_operation(d, gll_sim_memory_operations, SIM_MUBUF, field(word, 18, 7));
    uint32_t second = next_word(d);
    if (field(word, 13, 1) || field(word, 15, 2) || field(second, 24, 8) == SIM_LITERAL)
        refuse(d, "has an addressing mode that is not simulated");
    instruction->immediate = (int32_t)field(word, 0, 12);
    if (!(operation->traits & SIM_ATOMIC) || field(word, 14, 1))
        instruction->results[0] = vector_operand(d, *operation->results, field(second, 8, 8));
    instruction->sources[SIM_DATA] = vector_operand(d, *operation->sources, field(second, 8, 8));
    if (field(word, 12, 1))
        instruction->sources[SIM_ADDRESS] = vector_operand(d, 'w', field(second, 0, 8));
    instruction->sources[SIM_DESCRIPTOR] = operand(d, 'q', 4 * field(second, 16, 5));
    instruction->sources[SIM_SCALAR_OFFSET] = operand(d, 's', field(second, 24, 8));
}

static void decode_instruction(decoder *d)
{
    uint32_t word = next_word(d);
    if (word >> 31 == 0)
        decode_short_vector(d, word);
    else if (word >> 23 == 0x17d)
        decode_scalar(d, word, SIM_SOP1, field(word, 8, 8));
    else if (word >> 23 == 0x17e)
        decode_scalar(d, word, SIM_SOPC, field(word, 16, 7));
    else if (word >> 23 == 0x17f)
        decode_scalar(d, word, SIM_SOPP, field(word, 16, 7));
    else if (word >> 28 == 0xb)
        decode_scalar(d, word, SIM_SOPK, field(word, 23, 5));
    else if (word >> 30 == 2)
        decode_scalar(d, word, SIM_SOP2, field(word, 23, 7));
    else if (d->gfx6 ? word >> 27 == 0x18 : word >> 26 == 0x30)
        decode_scalar_load(d, word);
    else if (word >> 26 == 0x34)
        decode_long_vector(d, word);
    else if (word >> 26 == 0x36)
        decode_lds(d, word);
    else if (word >> 26 == 0x38)
        decode_buffer(d, word);
    else
        refuse(d, "has an unknown encoding");
}

sim_instruction gll_sim_decode(gll_job *job, const sim_kernel *kernel, uint32_t start)
{
    sim_instruction instruction = {0};
    decoder d = {job, kernel, kernel->chip == SIM_GFX6, start, &instruction};
    decode_instruction(&d);
    return instruction;
}
