/* Turns instructions on real registers into bytes and, if asked, into text for GNU as. Where there
 * are several encodings it picks the one that GNU as picks, so that the two agree. */
#ifndef GLL_BACKEND_X86_ASSEMBLER_H
#define GLL_BACKEND_X86_ASSEMBLER_H

#include "backend/x86/instructions.h"
#include "util/text.h"

typedef enum x86_location_kind { X86_REGISTER, X86_MEMORY, X86_CONSTANT } x86_location_kind;

typedef uint32_t x86_label;

/* An operand as it is encoded. */
typedef struct x86_location {
    uint8_t kind;
    uint8_t reg;   /* or the base */
    uint8_t index; /* these two are 0 if there is no index */
    uint8_t scale;
    int32_t number;  /* the constant or the displacement */
    x86_label label; /* with X86_LABEL_BASE */
} x86_location;

/* A 32-bit field that wants the address of a label added. */
typedef struct x86_fixup {
    uint32_t at;
    x86_label label;
} x86_fixup;

typedef struct x86_assembler {
    util_arena *arena;
    bool has_avx;
    util_text *listing; /* may be null */
    uint32_t instruction_count;
    UTIL_ARRAY(uint8_t) bytes;
    UTIL_ARRAY(uint32_t) labels; /* where each is, plus one; 0 until it is bound */
    UTIL_ARRAY(x86_fixup) fixups;
} x86_assembler;

static inline x86_location x86_reg(unsigned reg)
{
    return (x86_location){.kind = X86_REGISTER, .reg = (uint8_t)reg};
}

static inline x86_location x86_constant(uint32_t bits)
{
    return (x86_location){.kind = X86_CONSTANT, .number = (int32_t)bits};
}

static inline x86_location x86_indexed(unsigned base, unsigned index, unsigned scale, size_t offset)
{
    return (x86_location){X86_MEMORY,     (uint8_t)base,   (uint8_t)(scale ? index : 0),
                          (uint8_t)scale, (int32_t)offset, 0};
}

static inline x86_location x86_at(unsigned base, size_t offset)
{
    return x86_indexed(base, 0, 0, offset);
}

static inline x86_location x86_at_label(x86_label label, uint32_t offset)
{
    return (x86_location){X86_MEMORY, X86_LABEL_BASE, 0, 0, (int32_t)offset, label};
}

/* Takes a location for each operand of the instruction's shape, the tied ones too. */
void gll_x86_assemble(x86_assembler *as, unsigned opcode, const x86_location *locations);
#define X86_ASSEMBLE(as, opcode, ...)                                                              \
    gll_x86_assemble(as, opcode, (const x86_location[X86_MOST_OPERANDS]){__VA_ARGS__})

/* Unlike xor, this leaves the flags alone. */
static inline void x86_set(x86_assembler *as, x86_location reg, uint32_t bits)
{
    X86_ASSEMBLE(as, X86_mov_constant, reg, x86_constant(bits));
}

x86_label gll_x86_new_label(x86_assembler *as);
void gll_x86_bind_label(x86_assembler *as, x86_label label);
void gll_x86_jump(x86_assembler *as, x86_condition condition, x86_label label);

/* Appends aligned data at a label, and resolves all references. */
void gll_x86_finish(x86_assembler *as, x86_label label, const void *data, size_t size,
                    unsigned alignment);

/* listing.c */
void gll_x86_list_instruction(const x86_assembler *as, unsigned opcode,
                              const x86_location *locations);
void gll_x86_list_label(const x86_assembler *as, x86_label label);
void gll_x86_list_jump(const x86_assembler *as, x86_condition condition, x86_label label,
                       bool is_short);
void gll_x86_list_data(const x86_assembler *as, x86_label label, const uint8_t *data, size_t size,
                       unsigned alignment);

#endif
