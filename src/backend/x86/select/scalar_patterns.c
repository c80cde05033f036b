/* Selection for uniform values, in general registers. What needs the flags is in conditions.c. */
#include "backend/x86/select/patterns.h"

/* clang-format off */
#define LESS_ONE(x) OP(iadd, x, ONES)
#define FIVE_BITS(...) OP(iand, __VA_ARGS__, IMM(31))

/* The spellings of x << z | y >> (32 - z), and of its mirror image. Those that reduce the second
 * count modulo 32 are only rotations, since at z = 0 they give x | y. A funnel needs z below
 * 32, where x = 0 gives y but the instruction sees a count of 0. */
#define DOUBLE_SHIFTS(name, first, second, rotate, funnel) \
    {"rotate_" name, MATCH(OP(ior, OP(first, X, Z), OP(second, X, OP(isub, IMM(32), Z)))), EMIT(rotate, X, Z)}, \
    {"rotate_" name "_masked", MATCH(OP(ior, OP(first, X, Z), OP(second, X, FIVE_BITS(OP(isub, K0, Z))))), \
     WHEN(OP(ieq, FIVE_BITS(K0), IMM(0))), EMIT(rotate, X, Z)}, \
    {"rotate_" name "_both_masked", MATCH(OP(ior, OP(first, X, FIVE_BITS(Z)), OP(second, X, FIVE_BITS(OP(isub, K0, Z))))), \
     WHEN(OP(ieq, FIVE_BITS(K0), IMM(0))), EMIT(rotate, X, Z)}, \
    {"funnel_" name, MATCH(OP(ior, OP(first, X, Z), OP(second, Y, OP(isub, IMM(32), Z)))), \
     WHEN(OP(ult, MAXIMUM(Z), IMM(32))), EMIT(funnel, X, Y, Z)}

#define SHIFTS(op, opcode) \
    {#op "_constant", MATCH(OP(op, X, K0)), EMIT(opcode, X, FIVE_BITS(K0))}, \
    {#op "_bmi", EMIT(opcode##x, X, Y), AVX2}, \
    {#op, EMIT(opcode##_by, X, Y)}

const x86_pattern *const gll_x86_scalar_patterns[DAG_OP_COUNT] = {
    BINARY(iadd, add),
    BINARY(imul, imul),
    UNARY(inot, not),
    [DAG_isub] = ROWS(
        {"negate", MATCH(OP(isub, IMM(0), X)), EMIT(neg, X)},
        {"isub", EMIT(sub, X, Y)}),
    [DAG_umul_high] = ROWS({"umul_high", EMIT(shr | X86_QUAD, DO(imul | X86_QUAD, X, Y), IMM(32))}),

    [DAG_iand] = ROWS(
        {"lowest_bit", MATCH(OP(iand, X, OP(isub, IMM(0), X))), EMIT(blsi, X), AVX2},
        {"clear_lowest_bit", MATCH(OP(iand, X, LESS_ONE(X))), EMIT(blsr, X), AVX2},
        {"and_not", MATCH(OP(iand, OP(inot, X), Y)), EMIT(andn, X, Y), AVX2},
        {"low_byte", MATCH(OP(iand, X, IMM(0xff))), EMIT(movzx8, X)},
        {"low_half", MATCH(OP(iand, X, IMM(0xffff))), EMIT(movzx16, X)},
        {"iand", EMIT(and, X, Y)}),
    [DAG_ixor] = ROWS(
        {"up_to_lowest_bit", MATCH(OP(ixor, X, LESS_ONE(X))), EMIT(blsmsk, X), AVX2},
        {"ixor", EMIT(xor, X, Y)}),
    [DAG_ior] = ROWS(
        {"rotate", MATCH(OP(ior, OP(ishl, X, K0), OP(ushr, X, K1))),
         WHEN(OP(ieq, OP(iadd, K0, K1), IMM(32))), EMIT(rol, X, FIVE_BITS(K0))},
        {"funnel", MATCH(OP(ior, OP(ishl, X, K0), OP(ushr, Y, K1))),
         WHEN(OP(ieq, OP(iadd, FIVE_BITS(K0), K1), IMM(32))), EMIT(shld, X, Y, FIVE_BITS(K0))},
        DOUBLE_SHIFTS("left", ishl, ushr, rol_by, shld_by),
        DOUBLE_SHIFTS("right", ushr, ishl, ror_by, shrd_by),
        {"ior", EMIT(or, X, Y)}),

    [DAG_ishl] = ROWS(SHIFTS(ishl, shl)),
    [DAG_ushr] = ROWS(SHIFTS(ushr, shr)),
    [DAG_ishr] = ROWS(
        {"extend_byte", MATCH(OP(ishr, OP(ishl, X, IMM(24)), IMM(24))), EMIT(movsx8, X)},
        {"extend_half", MATCH(OP(ishr, OP(ishl, X, IMM(16)), IMM(16))), EMIT(movsx16, X)},
        SHIFTS(ishr, sar)),

    BINARY(band, and),
    BINARY(bor, or),
    BINARY(bxor, xor),
    UNARY(bnot, not),
};
/* clang-format on */
