/* Instructions as text for LLVM's assembler. The suffix of a mnemonic pins its encoding. */
#include "backend/amdgpu/isa.h"

typedef struct printer {
    util_text *out;
    gcn_generation generation;
    const gcn_instruction *instruction;
    const char *separator;
} printer;

static void put_register(util_text *out, gcn_location location)
{
    unsigned first = location.code % GCN_FIRST_VGPR;
    char file = location.code < GCN_FIRST_VGPR ? 's' : 'v';
    if (file == 's' && first >= GCN_VCC) {
        util_put(out, first == GCN_M0 ? "m0" : first >= GCN_EXEC ? "exec" : "vcc");
        if (first != GCN_M0 && location.words == 1)
            util_put(out, first % 2 ? "_hi" : "_lo");
    } else if (location.words == 1) {
        gll_text_format(out, "%c%u", file, first);
    } else {
        gll_text_format(out, "%c[%u:%u]", file, first, first + location.words - 1);
    }
}

static void put_location(const printer *p, gcn_location location)
{
    static const char *const reals[] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                        "-2.0", "4.0",  "-4.0", "0.15915494"};
    if (gcn_is_register(location))
        put_register(p->out, location);
    else if (location.code == GCN_LITERAL && p->instruction->modifiers.relative)
        gll_text_format(p->out, ".L%d-.", p->instruction->immediate);
    else if (location.code == GCN_LITERAL)
        gll_text_format(p->out, "0x%x", p->instruction->literal);
    else if (location.code >= 240)
        util_put(p->out, reals[location.code - 240]);
    else
        gll_text_signed(p->out,
                        location.code <= 192 ? location.code - GCN_ZERO : 192 - location.code);
}

static void start_operand(printer *p)
{
    util_put(p->out, p->separator);
    p->separator = ", ";
}

static void put_operand(printer *p, gcn_location location)
{
    if (!location.words)
        return;
    start_operand(p);
    put_location(p, location);
}

static void put_sources(printer *p, unsigned count)
{
    gcn_modifiers modifiers = p->instruction->modifiers;
    for (unsigned i = 0; i < count && p->instruction->sources[i].words; i++) {
        bool absolute = modifiers.absolute >> i & 1, extends = modifiers.sign_extend >> i & 1;
        start_operand(p);
        util_put(p->out, modifiers.negate >> i & 1 ? "-" : "");
        util_put(p->out, absolute ? "|" : extends ? "sext(" : "");
        put_location(p, p->instruction->sources[i]);
        util_put(p->out, absolute ? "|" : extends ? ")" : "");
    }
}

/* gfx9 gave the old names of the carrying instructions to new ones. */
static void put_name(const printer *p, const gcn_op_info *info)
{
    static const char *const conditions[] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                             "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
    const char *carry = strstr(info->name, "_co_");
    unsigned condition = p->instruction->modifiers.condition;
    if (info->traits & GCN_COMPARES) {
        const char *type = strrchr(info->name, '_') + 1;
        bool unequal = *type != 'f' && condition == (GCN_LESS | GCN_GREATER);
        gll_text_format(p->out, "\tv_cmp_%s_%s", unequal ? "ne" : conditions[condition], type);
    } else if (carry && p->generation != GCN_GFX9) {
        gll_text_format(p->out, "\t%.*s_%c32", (int)(carry - info->name), info->name,
                        p->generation == GCN_GFX6 && info->source_count == 2 ? 'i' : 'u');
    } else {
        gll_text_format(p->out, "\t%s", info->name);
    }
}

static void put_suffix(const printer *p, const gcn_op_info *info)
{
    bool has_one_encoding = gcn_is_long(gcn_shortest_encoding(p->generation, p->instruction->op)) ||
                            info->traits & GCN_SHORT_ONLY || *info->results == 's' ||
                            *info->sources == 's';
    if (gcn_is_sdwa(p->instruction->modifiers))
        util_put(p->out, "_sdwa");
    else if (!has_one_encoding)
        util_put(p->out,
                 gll_gcn_encoding(p->generation, p->instruction) == GCN_VOP3 ? "_e64" : "_e32");
}

static void put_vector_operands(printer *p, const gcn_op_info *info)
{
    static const char *const parts[] = {"DWORD",  "BYTE_0", "BYTE_1", "BYTE_2",
                                        "BYTE_3", "WORD_0", "WORD_1"};
    gcn_modifiers modifiers = p->instruction->modifiers;
    put_sources(p, p->instruction->op == GCN_v_mac_f32 ? 2 : 3);
    if (modifiers.clamp)
        util_put(p->out, " clamp");
    if (!gcn_is_sdwa(modifiers))
        return;
    if (*info->results != 'm')
        gll_text_format(p->out, " dst_sel:%s dst_unused:UNUSED_%s", parts[modifiers.result_part],
                        modifiers.result_part ? "PRESERVE" : "PAD");
    gll_text_format(p->out, " src0_sel:%s", parts[modifiers.first_part]);
    if (info->source_count > 1)
        gll_text_format(p->out, " src1_sel:%s", parts[modifiers.second_part]);
}

static void put_counts(const printer *p)
{
    static const char *const names[] = {"vmcnt", "expcnt", "lgkmcnt"};
    unsigned bits = (unsigned)p->instruction->immediate;
    unsigned counts[] = {(bits & 15) | bits >> 14 << 4, bits >> 4 & 7, bits >> 8 & 15};
    for (gcn_counter counter = 0; counter < GCN_COUNTER_COUNT; counter++)
        if (counts[counter] != gcn_counter_limit(p->generation, counter))
            gll_text_format(p->out, " %s(%u)", names[counter], counts[counter]);
}

static void put_control_operand(const printer *p)
{
    const gcn_instruction *instruction = p->instruction;
    if (gcn_is_branch(instruction->op))
        gll_text_format(p->out, " .L%d", instruction->immediate);
    else if (instruction->op == GCN_s_nop)
        gll_text_format(p->out, " %d", instruction->immediate);
    else if (instruction->op == GCN_s_waitcnt)
        put_counts(p);
}

static void put_scalar_load_operands(printer *p)
{
    const gcn_instruction *instruction = p->instruction;
    put_operand(p, instruction->sources[GCN_DESCRIPTOR]);
    put_operand(p, instruction->sources[GCN_SCALAR_OFFSET]);
    if (!instruction->sources[GCN_SCALAR_OFFSET].words)
        gll_text_format(p->out, ", 0x%x",
                        instruction->immediate / (p->generation == GCN_GFX6 ? 4 : 1));
}

static void put_offset(const printer *p, const gcn_op_info *info)
{
    int offset = p->instruction->immediate;
    if (info->traits & GCN_TWO_OFFSETS)
        gll_text_format(p->out, " offset0:%d offset1:%d", offset / 4, offset / 4 + 1);
    else if (offset)
        gll_text_format(p->out, " offset:%d", offset);
}

static void put_buffer_operands(printer *p, const gcn_op_info *info)
{
    const gcn_location *sources = p->instruction->sources;
    if (!p->instruction->results[0].words)
        put_operand(p, sources[GCN_DATA]);
    put_operand(p, sources[GCN_ADDRESS]);
    util_put(p->out, sources[GCN_ADDRESS].words ? "" : ", off");
    put_operand(p, sources[GCN_DESCRIPTOR]);
    put_operand(p, sources[GCN_SCALAR_OFFSET]);
    util_put(p->out, sources[GCN_ADDRESS].words ? " offen" : "");
    put_offset(p, info);
    util_put(p->out, p->instruction->modifiers.coherent ? " glc" : "");
}

void gll_gcn_print(util_text *out, gcn_generation generation, const gcn_instruction *instruction)
{
    const gcn_op_info *info = &gll_gcn_ops[instruction->op];
    printer p = {out, generation, instruction, " "};
    if (instruction->op == GCN_label) {
        gll_text_format(out, ".L%d:\n", instruction->immediate);
        return;
    }
    put_name(&p, info);
    if (info->format == GCN_VALU)
        put_suffix(&p, info);
    for (unsigned i = 0; i < GCN_MAX_RESULTS; i++)
        put_operand(&p, instruction->results[i]);
    switch (info->format) {
    case GCN_SOPP: put_control_operand(&p); break;
    case GCN_SOPK: gll_text_format(out, ", 0x%x", (uint16_t)instruction->immediate); break;
    case GCN_VALU: put_vector_operands(&p, info); break;
    case GCN_SMEM: put_scalar_load_operands(&p); break;
    case GCN_MUBUF: put_buffer_operands(&p, info); break;
    case GCN_DS:
        put_sources(&p, 3);
        put_offset(&p, info);
        break;
    default: put_sources(&p, 2);
    }
    util_put_char(out, '\n');
}
