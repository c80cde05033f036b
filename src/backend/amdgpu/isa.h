/* GCN instructions on real registers: their table, their encoding and their text. */
#ifndef GLL_BACKEND_AMDGPU_ISA_H
#define GLL_BACKEND_AMDGPU_ISA_H

#include "util/array.h"
#include "util/text.h"

typedef enum gcn_generation { GCN_GFX6, GCN_GFX8, GCN_GFX9, GCN_GENERATION_COUNT } gcn_generation;

typedef enum gcn_op {
    GCN_none,
    GCN_label, /* takes no room; `immediate` numbers it */
#define GCN_OP(name, ...) GCN_##name,
#include "backend/amdgpu/instructions.def"
#undef GCN_OP
    GCN_OP_COUNT
} gcn_op;

typedef enum gcn_format {
    GCN_PSEUDO,
    GCN_SOPP,
    GCN_SOPK,
    GCN_SOPC,
    GCN_SOP1,
    GCN_SOP2,
    GCN_VALU,
    GCN_SMEM,
    GCN_MUBUF,
    GCN_DS,
} gcn_format;

enum {
    GCN_COMPARES = 1 << 0,    /* its condition is added to the opcode */
    GCN_SHORT_ONLY = 1 << 1,  /* it has no 64-bit encoding */
    GCN_TWO_OFFSETS = 1 << 2, /* it moves the word at its offset and the next */
};

enum { GCN_MAX_RESULTS = 2, GCN_MAX_SOURCES = 4 };

typedef struct gcn_op_info {
    const char *name;
    int16_t opcodes[GCN_GENERATION_COUNT];
    uint16_t swapped;
    uint8_t format;
    uint8_t traits;
    uint8_t result_count;
    uint8_t source_count;
    char results[GCN_MAX_RESULTS + 1];
    char sources[GCN_MAX_SOURCES + 1];
} gcn_op_info;

extern const gcn_op_info gll_gcn_ops[GCN_OP_COUNT];

typedef enum gcn_memory_source {
    GCN_ADDRESS,
    GCN_DATA,
    GCN_DESCRIPTOR,
    GCN_MORE_DATA = GCN_DESCRIPTOR, /* LDS instructions have no descriptor */
    GCN_SCALAR_OFFSET,
} gcn_memory_source;

/* The hardware's operand codes. Scalar registers start at 0. */
enum {
    GCN_VCC = 106,
    GCN_M0 = 124,
    GCN_EXEC = 126,
    GCN_ZERO = 128, /* the first inline constant */
    GCN_LITERAL = 255,
    GCN_FIRST_VGPR = 256,
};

/* An operand as it is encoded. */
typedef struct gcn_location {
    uint16_t code;
    uint16_t words; /* 0 if the operand is absent */
} gcn_location;

/* A comparison's condition is the set of outcomes that satisfy it. */
enum { GCN_LESS = 1, GCN_EQUAL = 2, GCN_GREATER = 4, GCN_UNORDERED = 8 };

/* The part of a register that SDWA reads or writes. */
typedef enum gcn_part { GCN_WHOLE, GCN_BYTE_0, GCN_HALF_0 = GCN_BYTE_0 + 4, GCN_HALF_1 } gcn_part;

/* negate, absolute and sign_extend have a bit for each source. */
typedef union gcn_modifiers {
    struct {
        unsigned negate : 3;
        unsigned absolute : 3;
        unsigned clamp : 1;
        unsigned condition : 4;
        unsigned first_part : 3;
        unsigned second_part : 3;
        unsigned sign_extend : 2;
        unsigned result_part : 3; /* the rest of the result's register stays as it was */
        unsigned coherent : 1;    /* glc: a load misses the L1 cache, an atomic returns a value */
        unsigned relative : 1;    /* the literal is the distance from here to label `immediate` */
    };
    uint32_t all;
} gcn_modifiers;

typedef struct gcn_instruction {
    uint16_t op;
    gcn_modifiers modifiers;
    int32_t immediate; /* a label, a memory offset in bytes, or the field of SOPP and SOPK */
    uint32_t literal;
    gcn_location results[GCN_MAX_RESULTS];
    gcn_location sources[GCN_MAX_SOURCES];
} gcn_instruction;

typedef UTIL_ARRAY(gcn_instruction) gcn_instructions;

/* A vector ALU instruction's encoding. */
typedef enum gcn_encoding { GCN_VOP1, GCN_VOP2, GCN_VOPC, GCN_VOP3, GCN_VOP3P } gcn_encoding;

static inline bool gcn_has(gcn_generation generation, gcn_op op)
{
    return gll_gcn_ops[op].opcodes[generation] >= 0;
}

/* Before gfx9, an integer sum or difference always writes a carry. */
static inline gcn_op gcn_available_form(gcn_generation generation, gcn_op op)
{
    if (generation == GCN_GFX9)
        return op;
    return op == GCN_v_add_u32 ? GCN_v_add_co_u32 : op == GCN_v_sub_u32 ? GCN_v_sub_co_u32 : op;
}

/* The shortest that the instruction has. */
static inline gcn_encoding gcn_shortest_encoding(gcn_generation generation, gcn_op op)
{
    int opcode = gll_gcn_ops[op].opcodes[generation];
    if (opcode < 320)
        return opcode < 256 ? GCN_VOPC : GCN_VOP2;
    if (generation == GCN_GFX6)
        return opcode < 384 ? GCN_VOP3 : GCN_VOP1;
    return opcode < 448 ? GCN_VOP1 : opcode < 896 ? GCN_VOP3 : GCN_VOP3P;
}

static inline bool gcn_is_long(gcn_encoding encoding)
{
    return encoding == GCN_VOP3 || encoding == GCN_VOP3P;
}

static inline unsigned gcn_type_words(char type)
{
    static const uint8_t words[128] = {['w'] = 1, ['f'] = 1, ['h'] = 1, ['s'] = 1, ['l'] = 2,
                                       ['d'] = 2, ['m'] = 2, ['t'] = 3, ['q'] = 4};
    return words[(uint8_t)type];
}

static inline bool gcn_is_register(gcn_location location)
{
    return location.words && (location.code < GCN_ZERO || location.code >= GCN_FIRST_VGPR);
}

static inline bool gcn_overlap(gcn_location a, gcn_location b)
{
    return UTIL_MAX(a.code, b.code) < UTIL_MIN(a.code + a.words, b.code + b.words);
}

static inline bool gcn_is_branch(gcn_op op)
{
    return op == GCN_s_branch || op == GCN_s_cbranch_scc0 || op == GCN_s_cbranch_scc1;
}

static inline bool gcn_is_sdwa(gcn_modifiers modifiers)
{
    return modifiers.first_part || modifiers.second_part || modifiers.result_part;
}

/* The operand code of a constant that is one or two words wide: an inline one, or GCN_LITERAL. */
unsigned gll_gcn_constant_code(gcn_generation generation, uint64_t bits, unsigned words);

/* The shortest that its operands and modifiers allow. SDWA extends one of the 32-bit encodings. */
gcn_encoding gll_gcn_encoding(gcn_generation generation, const gcn_instruction *instruction);

/* The counters of s_waitcnt, and the value of each that asks for no wait. */
typedef enum gcn_counter { GCN_VMCNT, GCN_EXPCNT, GCN_LGKMCNT, GCN_COUNTER_COUNT } gcn_counter;

static inline unsigned gcn_counter_limit(gcn_generation generation, gcn_counter counter)
{
    return counter == GCN_EXPCNT ? 7 : counter == GCN_VMCNT && generation == GCN_GFX9 ? 63 : 15;
}

int32_t gll_gcn_pack_counts(const uint8_t counts[GCN_COUNTER_COUNT]);

/* Gives the number of words. `distance` is in bytes, from the instruction to its label. */
unsigned gll_gcn_encode(gcn_generation generation, const gcn_instruction *instruction,
                        int32_t distance, uint32_t words[2]);

/* Writes a line in the syntax of LLVM's assembler. */
void gll_gcn_print(util_text *out, gcn_generation generation, const gcn_instruction *instruction);

#endif
