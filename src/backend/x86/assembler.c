/* Encodes instructions, and resolves labels. */
#include "backend/x86/assembler.h"

enum { LONGEST_INSTRUCTION = 15, TRAP = 0xcc };

/* An instruction, sorted into the fields of its encoding. */
typedef struct fields {
    const x86_location *rm; /* null if there is no ModRM byte */
    unsigned opcode;
    unsigned reg;
    unsigned vvvv;
    unsigned base; /* the register that REX.B extends */
    uint32_t immediate;
    unsigned immediate_bytes;
    bool wide;
    bool is_256;
    bool needs_rex; /* for sil and dil */
} fields;

static bool fits_byte(int32_t number)
{
    return number == (int8_t)number;
}

/* Writes four bytes and keeps the first few. */
static uint8_t *put_number(uint8_t *out, uint32_t number, unsigned bytes)
{
    memcpy(out, &number, sizeof number);
    return out + bytes;
}

/* A field that no operand fills holds `otherwise`. A branch here would often be mispredicted. */
static unsigned register_of(const x86_location *locations, unsigned operand, unsigned otherwise)
{
    unsigned if_filled = -(unsigned)(operand < X86_MOST_OPERANDS);
    return (locations[operand % X86_MOST_OPERANDS].reg & if_filled) | (otherwise & ~if_filled);
}

/* The last bytes hold the last operand: a number or, in a top half, a register. */
static inline fields sort_operands(const x86_instruction_info *info, unsigned opcode,
                                   const x86_location *locations)
{
    const x86_shape *shape = &info->shape;
    const x86_location *last = &locations[shape->count - 1];
    return (fields){
        .opcode = info->opcode,
        .reg = register_of(locations, shape->in_reg, info->digit),
        .vvvv = register_of(locations, shape->in_vvvv, 0),
        .rm = &locations[shape->in_rm],
        .immediate = (uint32_t)last->number | (uint32_t)last->reg << 4,
        .immediate_bytes = shape->literal_bytes,
        .wide = (opcode & X86_QUAD) | (info->flags & X86_W1),
        .is_256 = shape->has_full_vector & !(opcode & X86_NARROW),
    };
}

/* Picks among the equivalent forms of a general instruction, whose first operand is `first`. */
static void choose_form(fields *f, const x86_instruction_info *info, const x86_location *first)
{
    if (info->shape.operands[0].field == X86_IN_OPCODE) {
        f->base = first->reg;
        f->opcode += f->base & 7;
        f->rm = NULL;
    } else if (info->shape.operands[3].field == X86_CONDITION) {
        f->opcode += f->immediate;
    } else if (info->flags & X86_HAS_IMMEDIATE && f->rm->kind == X86_CONSTANT) {
        bool is_small = fits_byte(f->rm->number);
        bool is_accumulator = !is_small && first->reg == X86_RAX;
        f->immediate = (uint32_t)f->rm->number;
        f->immediate_bytes = is_small ? 1 : 4;
        f->opcode = is_accumulator ? info->opcode + 2u : is_small ? 0x83 : 0x81;
        f->reg = info->digit;
        f->rm = is_accumulator ? NULL : first;
    } else if (info->flags & X86_TURNS && f->rm->kind == X86_REGISTER) {
        f->opcode -= 2;
        f->reg = f->rm->reg;
        f->rm = first;
    } else if (info->flags & X86_SHORT_BY_ONE && f->immediate == 1) {
        f->opcode += 0x10;
        f->immediate_bytes = 0;
    }
}

/* The R, X and B bits, as REX has them. */
static inline unsigned extension_bits(const fields *f)
{
    unsigned index = f->rm ? f->rm->index : 0;
    unsigned base = f->rm ? f->rm->reg : f->base;
    return (f->reg >> 3) << 2 | (index >> 3) << 1 | (base >> 3 & 1);
}

static inline uint8_t *put_vex(uint8_t *out, const x86_instruction_info *info, const fields *f)
{
    /* The long form has the bytes c4, RXB mmmmm and W vvvv L pp, with R, X, B and vvvv inverted. */
    enum { INVERTED = 0x78e000, NOT_IN_SHORT = 0x807f00, IMPLIED_BY_SHORT = 0x006100 };
    uint32_t tail = (unsigned)f->wide << 7 | f->vvvv << 3 | (unsigned)f->is_256 << 2 | info->prefix;
    uint32_t bits = (0xc4 | (extension_bits(f) << 5 | info->map) << 8 | tail << 16) ^ INVERTED;
    bool is_short = (bits & NOT_IN_SHORT) == IMPLIED_BY_SHORT;
    uint32_t forms[] = {bits, 0xc5 | (bits & 0x8000) | (bits >> 8 & 0x7f00)};
    return put_number(out, forms[is_short], 3 - is_short);
}

static inline uint8_t *put_legacy_prefixes(uint8_t *out, const x86_instruction_info *info,
                                           const fields *f)
{
    static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2};
    static const uint16_t escapes[] = {0, 0x0f, 0x380f, 0x3a0f};
    unsigned rex = (unsigned)f->wide << 3 | extension_bits(f);
    out = put_number(out, prefixes[info->prefix], info->prefix != 0);
    out = put_number(out, 0x40 | rex, (rex | f->needs_rex) != 0);
    return put_number(out, escapes[info->map], UTIL_MIN(info->map, 2));
}

/* A field that holds the distance from the end of the instruction to a label. */
static uint8_t *put_reference(x86_assembler *as, uint8_t *out, x86_label label, uint32_t offset,
                              unsigned bytes_after)
{
    uint32_t at = (uint32_t)(out - as->bytes.items);
    util_push(as->arena, &as->fixups, (x86_fixup){at, label});
    return put_number(out, offset - (at + 4 + bytes_after), 4);
}

/* The ModRM byte, and what follows it, of an operand in memory. */
static uint8_t *put_address(x86_assembler *as, uint8_t *out, unsigned reg, const x86_location *rm,
                            unsigned bytes_after)
{
    unsigned base = rm->reg & 7;
    if (rm->reg == X86_LABEL_BASE) {
        *out++ = (uint8_t)(reg | X86_RBP);
        return put_reference(as, out, rm->label, (uint32_t)rm->number, bytes_after);
    }

    unsigned mode = rm->number == 0 && base != X86_RBP ? 0 : fits_byte(rm->number) ? 1 : 2;
    bool has_sib = rm->scale || base == X86_RSP;
    *out++ = (uint8_t)(mode << 6 | reg | (has_sib ? X86_RSP : base));
    if (rm->scale)
        *out++ =
            (uint8_t)((unsigned)util_lowest_bit(rm->scale) << 6 | (rm->index & 7u) << 3 | base);
    else if (has_sib)
        *out++ = (uint8_t)(X86_RSP << 3 | base);
    return put_number(out, (uint32_t)rm->number, mode * mode);
}

static uint8_t *begin_instruction(x86_assembler *as)
{
    util_reserve(as->arena, &as->bytes,
                 (size_t)as->bytes.count + LONGEST_INSTRUCTION + sizeof(uint32_t));
    as->instruction_count++;
    return as->bytes.items + as->bytes.count;
}

/* All that follows the prefixes. */
static inline uint8_t *put_body(x86_assembler *as, uint8_t *out, const fields *f)
{
    unsigned reg = (f->reg & 7) << 3;
    *out++ = (uint8_t)f->opcode;
    if (f->rm && f->rm->kind == X86_REGISTER)
        *out++ = (uint8_t)(0xc0 | reg | (f->rm->reg & 7));
    else if (f->rm)
        out = put_address(as, out, reg, f->rm, f->immediate_bytes);
    return put_number(out, f->immediate, f->immediate_bytes);
}

static uint8_t *put_bare(x86_assembler *as, uint8_t *out, const x86_instruction_info *info)
{
    fields f = {.opcode = info->opcode,
                .immediate = info->digit,
                .immediate_bytes = (info->flags & X86_FIXED_MODRM) != 0};
    out = x86_uses_vex(info, as->has_avx) ? put_vex(out, info, &f)
                                          : put_legacy_prefixes(out, info, &f);
    return put_body(as, out, &f);
}

static uint8_t *put_general(x86_assembler *as, uint8_t *out, unsigned opcode,
                            const x86_location *locations)
{
    const x86_instruction_info *info = x86_info(opcode);
    fields f = sort_operands(info, opcode, locations);
    f.needs_rex = info->shape.operands[1].size == X86_BYTE && locations[1].kind == X86_REGISTER &&
                  locations[1].reg >= X86_RSP;
    choose_form(&f, info, locations);
    out =
        info->flags & X86_ALWAYS_VEX ? put_vex(out, info, &f) : put_legacy_prefixes(out, info, &f);
    return put_body(as, out, &f);
}

static uint8_t *put_vector(x86_assembler *as, uint8_t *out, unsigned opcode,
                           const x86_location *locations)
{
    const x86_instruction_info *info = x86_info(opcode);
    fields f = sort_operands(info, opcode, locations);
    out = as->has_avx ? put_vex(out, info, &f) : put_legacy_prefixes(out, info, &f);
    return put_body(as, out, &f);
}

void gll_x86_assemble(x86_assembler *as, unsigned opcode, const x86_location *locations)
{
    const x86_instruction_info *info = x86_info(opcode);
    uint8_t *out = begin_instruction(as);
    out = info->shape.count == 0      ? put_bare(as, out, info)
          : info->flags & X86_GENERAL ? put_general(as, out, opcode, locations)
                                      : put_vector(as, out, opcode, locations);
    as->bytes.count = (uint32_t)(out - as->bytes.items);
    if (as->listing)
        gll_x86_list_instruction(as, opcode, locations);
}

x86_label gll_x86_new_label(x86_assembler *as)
{
    util_push(as->arena, &as->labels, 0);
    return as->labels.count - 1;
}

void gll_x86_bind_label(x86_assembler *as, x86_label label)
{
    as->labels.items[label] = as->bytes.count + 1;
    if (as->listing)
        gll_x86_list_label(as, label);
}

/* Only a jump backwards is ever short, so one pass settles every address. */
void gll_x86_jump(x86_assembler *as, x86_condition condition, x86_label label)
{
    uint32_t bound = as->labels.items[label];
    int32_t short_distance = (int32_t)(bound - 1 - (as->bytes.count + 2));
    bool is_short = bound && fits_byte(short_distance);
    uint8_t *out = begin_instruction(as);
    if (is_short) {
        *out++ = condition == X86_ALWAYS ? 0xeb : (uint8_t)(0x70 + condition);
        *out++ = (uint8_t)short_distance;
    } else {
        if (condition != X86_ALWAYS)
            *out++ = 0x0f;
        *out++ = condition == X86_ALWAYS ? 0xe9 : (uint8_t)(0x80 + condition);
        out = put_reference(as, out, label, 0, 0);
    }
    as->bytes.count = (uint32_t)(out - as->bytes.items);
    if (as->listing)
        gll_x86_list_jump(as, condition, label, is_short);
}

void gll_x86_finish(x86_assembler *as, x86_label label, const void *data, size_t size,
                    unsigned alignment)
{
    uint32_t start = (uint32_t)util_align_up(as->bytes.count, alignment);
    util_reserve(as->arena, &as->bytes, start + size);
    memset(as->bytes.items + as->bytes.count, TRAP, start - as->bytes.count);
    if (size)
        memcpy(as->bytes.items + start, data, size);
    as->bytes.count = start + (uint32_t)size;
    as->labels.items[label] = start + 1;
    if (as->listing)
        gll_x86_list_data(as, label, data, size, alignment);

    util_for_each (fixup, &as->fixups) {
        uint32_t field;
        memcpy(&field, as->bytes.items + fixup->at, sizeof field);
        put_number(as->bytes.items + fixup->at, field + as->labels.items[fixup->label] - 1, 4);
    }
}
