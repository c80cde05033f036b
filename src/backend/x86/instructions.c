/* The table of instructions, and the shapes of their operands. */
#include "backend/x86/instructions.h"

_Static_assert(X86_OPCODE_COUNT <= X86_QUAD, "opcodes leave room for their modifiers");

enum { PREFIX_NP, PREFIX_66, PREFIX_F3, PREFIX_F2 };
enum { MAP_NONE, MAP_0F, MAP_0F38, MAP_0F3A };

/* The flags as instructions.def spells them. */
enum {
    GENERAL = X86_GENERAL,
    BMI = X86_GENERAL | X86_ALWAYS_VEX,
    ARITHMETIC = X86_GENERAL | X86_TURNS | X86_HAS_IMMEDIATE,
    W1 = X86_W1,
    COMMUTES = X86_COMMUTES,
    REGISTER_ONLY = X86_REGISTER_ONLY,
    TURNS = X86_TURNS,
    SHORT_BY_ONE = X86_SHORT_BY_ONE,
    SETS_FLAGS = X86_SETS_FLAGS,
    PREDICATED = X86_PREDICATED,
    FIXED_MODRM = X86_FIXED_MODRM,
};

/* A shape is named for its result and its sources: a full Vector, an Xmm register, a general
 * Register, Dword, Word or Byte, an Address, an Immediate, a Condition. */
/* clang-format off */
#define OPERAND(field, size) (X86_##field << 4 | X86_##size)
#define REG(size) OPERAND(IN_REG, size)
#define VVVV(size) OPERAND(IN_VVVV, size)
#define RM(size) OPERAND(IN_RM, size)
#define IMM OPERAND(IMMEDIATE8, UNSIZED)
#define CL OPERAND(IMPLIED, BYTE)
#define NONE OPERAND(NOWHERE, UNSIZED)
#define V_VV_OPERANDS REG(FULL_VECTOR), VVVV(FULL_VECTOR), RM(FULL_VECTOR)

#define FIELD(operand) ((operand) >> 4)
#define SIZE(operand) ((operand) & 15)
#define IS_LITERAL(operand) (FIELD(operand) >= X86_IMMEDIATE8)
#define LITERAL_BYTES(operand) \
    (4 * (FIELD(operand) == X86_IMMEDIATE32) + (FIELD(operand) == X86_IMMEDIATE8) + (FIELD(operand) == X86_IN_BYTE))
#define FIND(part, wanted, a, b, c, d) \
    (part(a) == (wanted) ? 0 : part(b) == (wanted) ? 1 : part(c) == (wanted) ? 2 : part(d) == (wanted) ? 3 : 4)
#define SHAPE_OF_FOUR(defines, a, b, c, d, ...) \
    {FIND(FIELD, X86_NOWHERE, a, b, c, d), defines, \
     {{FIELD(a), SIZE(a)}, {FIELD(b), SIZE(b)}, {FIELD(c), SIZE(c)}, {FIELD(d), SIZE(d)}}, \
     FIND(FIELD, X86_IN_REG, a, b, c, d), FIND(FIELD, X86_IN_VVVV, a, b, c, d), \
     FIND(FIELD, X86_IN_RM, a, b, c, d), FIND(SIZE, X86_FULL_VECTOR, a, b, c, d) < 4, \
     FIND(IS_LITERAL, true, a, b, c, d) < 4, LITERAL_BYTES(b) + LITERAL_BYTES(c) + LITERAL_BYTES(d)}
#define DEFINES(...) SHAPE_OF_FOUR(true, __VA_ARGS__, NONE, NONE, NONE, NONE)
#define ONLY_USES(...) SHAPE_OF_FOUR(false, __VA_ARGS__, NONE, NONE, NONE, NONE)

#define SHAPE_V_V       DEFINES(REG(FULL_VECTOR), RM(FULL_VECTOR))
#define SHAPE_V_VI      DEFINES(REG(FULL_VECTOR), RM(FULL_VECTOR), IMM)
#define SHAPE_V_VV      DEFINES(V_VV_OPERANDS)
#define SHAPE_V_VVI     DEFINES(V_VV_OPERANDS, IMM)
#define SHAPE_V_VV0     DEFINES(V_VV_OPERANDS, OPERAND(IMPLIED, XMM))
#define SHAPE_V_VVV     DEFINES(V_VV_OPERANDS, OPERAND(IN_BYTE, FULL_VECTOR))
#define SHAPE_FUSED     DEFINES(REG(FULL_VECTOR), OPERAND(REPLACED, FULL_VECTOR), VVVV(FULL_VECTOR), RM(FULL_VECTOR))
#define SHAPE_SHIFT_V   DEFINES(VVVV(FULL_VECTOR), RM(FULL_VECTOR), IMM)
#define SHAPE_V_X       DEFINES(REG(FULL_VECTOR), RM(XMM))
#define SHAPE_V_VX      DEFINES(REG(FULL_VECTOR), VVVV(FULL_VECTOR), RM(XMM))
#define SHAPE_V_VXI     DEFINES(REG(FULL_VECTOR), VVVV(FULL_VECTOR), RM(XMM), IMM)
#define SHAPE_X_V       DEFINES(REG(XMM), RM(FULL_VECTOR))
#define SHAPE_X_VI      DEFINES(RM(XMM), REG(FULL_VECTOR), IMM)
#define SHAPE_X_X       DEFINES(REG(XMM), RM(XMM))
#define SHAPE_X_XX      DEFINES(REG(XMM), VVVV(XMM), RM(XMM))
#define SHAPE_X_XXI     DEFINES(REG(XMM), VVVV(XMM), RM(XMM), IMM)
#define SHAPE_X_XDI     DEFINES(REG(XMM), VVVV(XMM), RM(DWORD), IMM)
#define SHAPE_X_XWI     DEFINES(REG(XMM), VVVV(XMM), RM(WORD), IMM)
#define SHAPE_X_XBI     DEFINES(REG(XMM), VVVV(XMM), RM(BYTE), IMM)
#define SHAPE_X_D       DEFINES(REG(XMM), RM(DWORD))
#define SHAPE_D_X       DEFINES(RM(DWORD), REG(XMM))
#define SHAPE_Q_X       DEFINES(RM(QWORD), REG(XMM))
#define SHAPE_D_V       DEFINES(REG(DWORD), RM(FULL_VECTOR))
#define SHAPE_STORE_V   ONLY_USES(RM(FULL_VECTOR), REG(FULL_VECTOR))
#define SHAPE_STORE_VV  ONLY_USES(RM(FULL_VECTOR), VVVV(FULL_VECTOR), REG(FULL_VECTOR))
#define SHAPE_STORE_X   ONLY_USES(RM(XMM), REG(XMM))

#define SHAPE_R_R       DEFINES(REG(NATURAL), RM(NATURAL))
#define SHAPE_R_W       DEFINES(REG(NATURAL), RM(WORD))
#define SHAPE_R_B       DEFINES(REG(NATURAL), RM(BYTE))
#define SHAPE_R_A       DEFINES(REG(NATURAL), RM(UNSIZED))
#define SHAPE_R_RR      DEFINES(REG(NATURAL), VVVV(NATURAL), RM(NATURAL))
#define SHAPE_R_RRC     DEFINES(REG(NATURAL), VVVV(NATURAL), RM(NATURAL), OPERAND(CONDITION, UNSIZED))
#define SHAPE_RR        ONLY_USES(REG(NATURAL), RM(NATURAL))
#define SHAPE_UNARY_R   DEFINES(VVVV(NATURAL), RM(NATURAL))
#define SHAPE_SHIFT_R   DEFINES(VVVV(NATURAL), RM(NATURAL), IMM)
#define SHAPE_SHIFT_CL  DEFINES(VVVV(NATURAL), RM(NATURAL), CL)
#define SHAPE_SHIFT_RR  DEFINES(REG(NATURAL), RM(NATURAL), VVVV(NATURAL))
#define SHAPE_FUNNEL    DEFINES(VVVV(NATURAL), RM(NATURAL), REG(NATURAL), IMM)
#define SHAPE_FUNNEL_CL DEFINES(VVVV(NATURAL), RM(NATURAL), REG(NATURAL), CL)
#define SHAPE_STORE_R   ONLY_USES(RM(NATURAL), REG(NATURAL))
#define SHAPE_STORE_W   ONLY_USES(RM(WORD), REG(WORD))
#define SHAPE_STORE_B   ONLY_USES(RM(BYTE), REG(BYTE))
#define SHAPE_O         ONLY_USES(OPERAND(IN_OPCODE, QWORD))
#define SHAPE_O_K       DEFINES(OPERAND(IN_OPCODE, DWORD), OPERAND(IMMEDIATE32, UNSIZED))
#define SHAPE_AT        ONLY_USES(RM(UNSIZED))
#define SHAPE_BARE      ONLY_USES(NONE)
/* clang-format on */

const x86_instruction_info gll_x86_instructions[X86_OPCODE_COUNT] = {
#define X86_OP(name, mnemonic, shape, prefix, map, opcode, digit, flags)                           \
    [X86_##name] = {mnemonic, SHAPE_##shape, PREFIX_##prefix, MAP_##map, opcode, digit, flags},
#include "backend/x86/instructions.def"
#undef X86_OP
};
