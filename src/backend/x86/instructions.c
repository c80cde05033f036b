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
};

/* A shape is named for its result and its sources: a full Vector, an Xmm register, a general
 * Register, Dword, Word or Byte, an Address, an Immediate, a Condition. */
/* clang-format off */
#define REG(size) {X86_IN_REG, X86_##size}
#define VVVV(size) {X86_IN_VVVV, X86_##size}
#define RM(size) {X86_IN_RM, X86_##size}
#define IMM {X86_IMMEDIATE8, X86_UNSIZED}
#define CL {X86_IMPLIED, X86_BYTE}
#define V_VV_OPERANDS REG(FULL_VECTOR), VVVV(FULL_VECTOR), RM(FULL_VECTOR)

#define SHAPE_V_V       {2, true, {REG(FULL_VECTOR), RM(FULL_VECTOR)}}
#define SHAPE_V_VI      {3, true, {REG(FULL_VECTOR), RM(FULL_VECTOR), IMM}}
#define SHAPE_V_VV      {3, true, {V_VV_OPERANDS}}
#define SHAPE_V_VVI     {4, true, {V_VV_OPERANDS, IMM}}
#define SHAPE_V_VV0     {4, true, {V_VV_OPERANDS, {X86_IMPLIED, X86_XMM}}}
#define SHAPE_V_VVV     {4, true, {V_VV_OPERANDS, {X86_IN_BYTE, X86_FULL_VECTOR}}}
#define SHAPE_FUSED     {4, true, {REG(FULL_VECTOR), {X86_REPLACED, X86_FULL_VECTOR}, VVVV(FULL_VECTOR), RM(FULL_VECTOR)}}
#define SHAPE_SHIFT_V   {3, true, {VVVV(FULL_VECTOR), RM(FULL_VECTOR), IMM}}
#define SHAPE_V_X       {2, true, {REG(FULL_VECTOR), RM(XMM)}}
#define SHAPE_V_VX      {3, true, {REG(FULL_VECTOR), VVVV(FULL_VECTOR), RM(XMM)}}
#define SHAPE_V_VXI     {4, true, {REG(FULL_VECTOR), VVVV(FULL_VECTOR), RM(XMM), IMM}}
#define SHAPE_X_V       {2, true, {REG(XMM), RM(FULL_VECTOR)}}
#define SHAPE_X_VI      {3, true, {RM(XMM), REG(FULL_VECTOR), IMM}}
#define SHAPE_X_X       {2, true, {REG(XMM), RM(XMM)}}
#define SHAPE_X_XX      {3, true, {REG(XMM), VVVV(XMM), RM(XMM)}}
#define SHAPE_X_XXI     {4, true, {REG(XMM), VVVV(XMM), RM(XMM), IMM}}
#define SHAPE_X_XDI     {4, true, {REG(XMM), VVVV(XMM), RM(DWORD), IMM}}
#define SHAPE_X_XWI     {4, true, {REG(XMM), VVVV(XMM), RM(WORD), IMM}}
#define SHAPE_X_XBI     {4, true, {REG(XMM), VVVV(XMM), RM(BYTE), IMM}}
#define SHAPE_X_D       {2, true, {REG(XMM), RM(DWORD)}}
#define SHAPE_D_X       {2, true, {RM(DWORD), REG(XMM)}}
#define SHAPE_D_V       {2, true, {REG(DWORD), RM(FULL_VECTOR)}}
#define SHAPE_STORE_V   {2, false, {RM(FULL_VECTOR), REG(FULL_VECTOR)}}
#define SHAPE_STORE_VV  {3, false, {RM(FULL_VECTOR), VVVV(FULL_VECTOR), REG(FULL_VECTOR)}}
#define SHAPE_STORE_X   {2, false, {RM(XMM), REG(XMM)}}

#define SHAPE_R_R       {2, true, {REG(NATURAL), RM(NATURAL)}}
#define SHAPE_R_W       {2, true, {REG(NATURAL), RM(WORD)}}
#define SHAPE_R_B       {2, true, {REG(NATURAL), RM(BYTE)}}
#define SHAPE_R_A       {2, true, {REG(NATURAL), RM(UNSIZED)}}
#define SHAPE_R_RR      {3, true, {REG(NATURAL), VVVV(NATURAL), RM(NATURAL)}}
#define SHAPE_R_RRC     {4, true, {REG(NATURAL), VVVV(NATURAL), RM(NATURAL), {X86_CONDITION, X86_UNSIZED}}}
#define SHAPE_RR        {2, false, {REG(NATURAL), RM(NATURAL)}}
#define SHAPE_UNARY_R   {2, true, {VVVV(NATURAL), RM(NATURAL)}}
#define SHAPE_SHIFT_R   {3, true, {VVVV(NATURAL), RM(NATURAL), IMM}}
#define SHAPE_SHIFT_CL  {3, true, {VVVV(NATURAL), RM(NATURAL), CL}}
#define SHAPE_SHIFT_RR  {3, true, {REG(NATURAL), RM(NATURAL), VVVV(NATURAL)}}
#define SHAPE_FUNNEL    {4, true, {VVVV(NATURAL), RM(NATURAL), REG(NATURAL), IMM}}
#define SHAPE_FUNNEL_CL {4, true, {VVVV(NATURAL), RM(NATURAL), REG(NATURAL), CL}}
#define SHAPE_STORE_R   {2, false, {RM(NATURAL), REG(NATURAL)}}
#define SHAPE_STORE_W   {2, false, {RM(WORD), REG(WORD)}}
#define SHAPE_STORE_B   {2, false, {RM(BYTE), REG(BYTE)}}
#define SHAPE_O         {1, false, {{X86_IN_OPCODE, X86_QWORD}}}
#define SHAPE_O_K       {2, true, {{X86_IN_OPCODE, X86_DWORD}, {X86_IMMEDIATE32, X86_UNSIZED}}}
#define SHAPE_AT        {1, false, {RM(UNSIZED)}}
#define SHAPE_BARE      {0, false, {{0}}}
/* clang-format on */

const x86_instruction_info gll_x86_instructions[X86_OPCODE_COUNT] = {
#define X86_OP(name, mnemonic, shape, prefix, map, opcode, digit, flags)                           \
    [X86_##name] = {mnemonic, SHAPE_##shape, PREFIX_##prefix, MAP_##map, opcode, digit, flags},
#include "backend/x86/instructions.def"
#undef X86_OP
};
