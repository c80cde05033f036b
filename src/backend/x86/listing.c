/* Spells instructions in Intel's syntax, as GNU as reads it. */
#include "backend/x86/assembler.h"

static const char *const condition_names[] = {"o",  "no", "b",  "ae", "e",  "ne", "be", "a", "s",
                                              "ns", "p",  "np", "l",  "ge", "le", "g",  "mp"};

static void put_general_register(util_text *out, unsigned reg, x86_size size)
{
    static const char *const low[][8] = {
        [X86_BYTE] = {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"},
        [X86_WORD] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"},
        [X86_DWORD] = {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"},
        [X86_QWORD] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"},
    };
    static const char *const suffixes[] = {
        [X86_BYTE] = "b", [X86_WORD] = "w", [X86_DWORD] = "d", [X86_QWORD] = ""};
    if (reg < 8)
        util_put(out, low[size][reg]);
    else
        gll_text_format(out, "r%u%s", reg, suffixes[size]);
}

static void put_memory(util_text *out, const x86_location *location, x86_size size)
{
    static const char *const sizes[X86_UNSIZED + 1] = {
        [X86_BYTE] = "byte", [X86_WORD] = "word", [X86_DWORD] = "dword", [X86_QWORD] = "qword"};
    if (sizes[size])
        gll_text_format(out, "%s ptr ", sizes[size]);
    util_put_char(out, '[');
    if (location->reg == X86_LABEL_BASE)
        gll_text_format(out, "rip + .L%u", location->label);
    else
        put_general_register(out, location->reg, X86_QWORD);
    if (location->scale) {
        util_put(out, " + ");
        put_general_register(out, location->index, X86_QWORD);
    }
    if (location->scale > 1)
        gll_text_format(out, " * %u", location->scale);
    if (location->number) {
        util_put(out, location->number < 0 ? " - " : " + ");
        gll_text_signed(out, location->number < 0 ? -(int64_t)location->number : location->number);
    }
    util_put_char(out, ']');
}

static void put_operand(const x86_assembler *as, unsigned opcode, const x86_location *location,
                        x86_size size)
{
    if (size == X86_NATURAL)
        size = opcode & X86_QUAD ? X86_QWORD : X86_DWORD;
    bool is_256 = size == X86_FULL_VECTOR && as->has_avx && !(opcode & X86_NARROW);
    if (location->kind == X86_CONSTANT)
        gll_text_signed(as->listing, location->number);
    else if (location->kind == X86_MEMORY)
        put_memory(as->listing, location, size);
    else if (x86_is_vector(size))
        gll_text_format(as->listing, "%cmm%u", is_256 ? 'y' : 'x', location->reg);
    else
        put_general_register(as->listing, location->reg, size);
}

/* Returns how many operands are left to spell. */
static unsigned put_mnemonic(const x86_assembler *as, const x86_instruction_info *info,
                             const x86_location *locations)
{
    static const char *const predicates[] = {"eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"};
    unsigned last = info->shape.count - 1u;
    util_put(as->listing, as->has_avx && !(info->flags & X86_GENERAL) ? "\tv" : "\t");
    if (info->flags & X86_PREDICATED) {
        gll_text_format(as->listing, "cmp%s%s", predicates[locations[last].number],
                        info->mnemonic + strlen("cmp"));
        return last;
    }
    util_put(as->listing, info->mnemonic);
    if (info->shape.count == 0 || info->shape.operands[last].field != X86_CONDITION)
        return info->shape.count;
    util_put(as->listing, condition_names[locations[last].number]);
    return last;
}

void gll_x86_list_instruction(const x86_assembler *as, unsigned opcode,
                              const x86_location *locations)
{
    const x86_instruction_info *info = x86_info(opcode);
    unsigned count = put_mnemonic(as, info, locations);
    const char *separator = " ";
    for (unsigned i = 0; i < count; i++) {
        struct x86_operand_shape expected = info->shape.operands[i];
        if (expected.field == X86_REPLACED ||
            (expected.field == X86_IN_VVVV && !x86_uses_vex(info, as->has_avx)))
            continue;
        util_put(as->listing, separator);
        put_operand(as, opcode, &locations[i], expected.size);
        separator = ", ";
    }
    util_put_char(as->listing, '\n');
}

void gll_x86_list_label(const x86_assembler *as, x86_label label)
{
    gll_text_format(as->listing, ".L%u:\n", label);
}

void gll_x86_list_jump(const x86_assembler *as, x86_condition condition, x86_label label,
                       bool is_short)
{
    gll_text_format(as->listing, "\t%sj%s .L%u\n", is_short ? "" : "{disp32} ",
                    condition_names[condition], label);
}

void gll_x86_list_data(const x86_assembler *as, x86_label label, const uint8_t *data, size_t size,
                       unsigned alignment)
{
    gll_text_format(as->listing, "\t.balign %u, 0xcc\n", alignment);
    gll_x86_list_label(as, label);
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, data + at, sizeof word);
        bool ends_line = (at + 4) % alignment == 0 || at + 4 == size;
        gll_text_format(as->listing, "%s0x%08x%s", at % alignment ? ", " : "\t.long ", word,
                        ends_line ? "\n" : "");
    }
}
