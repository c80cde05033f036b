/* What is known about each instruction: how its operands are constrained, encoded and spelt. */
#ifndef GLL_BACKEND_X86_INSTRUCTIONS_H
#define GLL_BACKEND_X86_INSTRUCTIONS_H

#include "backend/mir/mir.h"

typedef enum x86_opcode {
    /* These stand in the machine IR for sequences. */
    X86_branch = MIR_FIRST_TARGET_OPCODE, /* on the condition in `immediate` */
    X86_leave,                            /* with the status in `immediate` */
    X86_suspend,                          /* lets the group's next run go on */
    X86_fence,                            /* later loads wait for earlier stores */
    X86_lane_loop,                        /* see x86_lane_work */
#define X86_OP(name, ...) X86_##name,
#include "backend/x86/instructions.def"
#undef X86_OP
    X86_OPCODE_COUNT,

    /* Added to an opcode. */
    X86_QUAD = 1 << 8,   /* on 64-bit general registers */
    X86_NARROW = 1 << 9, /* on 128 bits, even with AVX */
    X86_OPCODE_MASK = X86_QUAD - 1,
} x86_opcode;

typedef enum x86_register {
    X86_RAX = 0,
    X86_RCX = 1,
    X86_RBX = 3, /* points to the x86_common */
    X86_RSP = 4,
    X86_RBP = 5, /* points to the x86_frame */
    X86_RDI = 7,
    X86_R12 = 12,
    X86_REGISTER_COUNT = 16,
    X86_LABEL_BASE, /* in place of an address's base: it is relative to a label */
} x86_register;

/* Flipping the lowest bit gives the opposite. */
typedef enum x86_condition {
    X86_BELOW = 2,
    X86_EQUAL = 4,
    X86_NOT_EQUAL = 5,
    X86_ABOVE = 7,
    X86_NEGATIVE = 8,
    X86_LESS = 12,
    X86_GREATER = 15,
    X86_ALWAYS = 16,
} x86_condition;

/* Where an operand is encoded. */
typedef enum x86_field {
    X86_IN_REG,
    X86_IN_VVVV, /* without VEX it is nowhere, and the result is tied to the first source */
    X86_IN_RM,
    X86_NOWHERE,
    X86_IN_OPCODE,
    X86_IN_BYTE,  /* a register in the top half of a last byte */
    X86_IMPLIED,  /* cl or xmm0 */
    X86_REPLACED, /* the source that a fused operation's result replaces */
    X86_IMMEDIATE8,
    X86_IMMEDIATE32,
    X86_CONDITION,
} x86_field;

typedef enum x86_size {
    X86_FULL_VECTOR,
    X86_XMM,
    X86_BYTE,
    X86_WORD,
    X86_DWORD,
    X86_QWORD,
    X86_NATURAL, /* 32 bits, or 64 with X86_QUAD */
    X86_UNSIZED,
} x86_size;

enum { X86_MOST_OPERANDS = 4 };

/* The operands in Intel's order. */
typedef struct x86_shape {
    uint8_t count;
    bool defines; /* the first is a result, unless it is in memory */
    struct x86_operand_shape {
        uint8_t field;
        uint8_t size;
    } operands[X86_MOST_OPERANDS];

    /* The same turned round: which operand each field holds, or X86_MOST_OPERANDS for none. */
    uint8_t in_reg;
    uint8_t in_vvvv;
    uint8_t in_rm;
    bool has_full_vector;
    bool has_literal;      /* as its last operand */
    uint8_t literal_bytes; /* that the last operand takes, after all else */
} x86_shape;

enum x86_instruction_flags {
    X86_GENERAL = 1 << 0,       /* no vector instruction, so AVX leaves it as it is */
    X86_ALWAYS_VEX = 1 << 1,    /* BMI */
    X86_W1 = 1 << 2,            /* the W bit is set */
    X86_COMMUTES = 1 << 3,      /* in its two sources */
    X86_REGISTER_ONLY = 1 << 4, /* r/m is never memory */
    X86_TURNS = 1 << 5,         /* opcode - 2 has reg and r/m the other way round */
    X86_HAS_IMMEDIATE = 1 << 6, /* opcodes 0x81 and 0x83 take a constant in place of r/m */
    X86_SHORT_BY_ONE = 1 << 7,  /* opcode + 0x10 shifts by one */
    X86_SETS_FLAGS = 1 << 8,    /* and does nothing else */
    X86_PREDICATED = 1 << 9,    /* its immediate is spelt in the mnemonic */
    X86_FIXED_MODRM = 1 << 10,  /* its digit is the whole ModRM byte */
};

typedef struct x86_instruction_info {
    const char *mnemonic;
    x86_shape shape;
    uint8_t prefix; /* as VEX.pp has it */
    uint8_t map;    /* as VEX.mmmmm has it */
    uint8_t opcode;
    uint8_t digit;
    uint16_t flags;
} x86_instruction_info;

extern const x86_instruction_info gll_x86_instructions[X86_OPCODE_COUNT];

static inline const x86_instruction_info *x86_info(unsigned opcode)
{
    return &gll_x86_instructions[opcode & X86_OPCODE_MASK];
}

static inline bool x86_uses_vex(const x86_instruction_info *info, bool has_avx)
{
    return info->flags & X86_GENERAL ? info->flags & X86_ALWAYS_VEX : has_avx;
}

static inline bool x86_is_vector(x86_size size)
{
    return size == X86_FULL_VECTOR || size == X86_XMM;
}

static inline bool x86_is_literal(x86_field field)
{
    return field >= X86_IMMEDIATE8;
}

/* For 1, 2 or 4 bytes of a general register. */
static inline x86_opcode x86_load_opcode(unsigned bytes)
{
    return bytes == 1 ? X86_movzx8 : bytes == 2 ? X86_movzx16 : X86_mov;
}

static inline x86_opcode x86_store_opcode(unsigned bytes)
{
    return bytes == 1 ? X86_mov_store8 : bytes == 2 ? X86_mov_store16 : X86_mov_store;
}

#endif
