/* What stands in for an OPTIONAL operation on a target that lacks it, where a row is shorter than
 * the operation's lowering. The translator and the tree passes take the others from their
 * lowerings. */
#include "backend/dag/rules/shorthand.h"

/* clang-format off */
#define SIGNS(a) OP(ishr, a, IMM(31))
#define IF_NEGATIVE(a, b) OP(select, OP(ilt, a, ZERO), b, ZERO)
#define SIGN_OF(a) OP(iand, a, SIGN)
#define ABSOLUTE(a) OP(iand, a, MAGNITUDE)
#define TWO_TO_23 IMM(0x4b000000)
#define DOUBLE_TWO_TO_31 DOUBLE_IMM(0x41e0000000000000)

/* From 2^23 on every float is an integer. */
#define IF_FRACTIONAL(rounded) OP(select, OP(flt, ABSOLUTE(X), TWO_TO_23), OP(ior, rounded, SIGN_OF(X)), X)

/* Multiplying by 2^112 moves the exponent's bias, and normalises a subnormal half. */
#define HALF_FIELDS OP(ishl, OP(iand, X, IMM(0x7fff)), IMM(13))
#define HALF_MAGNITUDE OP(ior, OP(fmul, HALF_FIELDS, IMM(0x77800000)), OP(select, OP(ilt, IMM(0x0f7fffff), HALF_FIELDS), IMM(0x7f800000), ZERO))

#define SHIFTED_OUT(shift) OP(shift, OP(ishl, X, OP(isub, OP(isub, IMM(32), Z), Y)), OP(isub, IMM(32), Z))
#define IF_WHOLE_WORD(width, whole, part) OP(select, OP(ieq, width, IMM(32)), whole, part)

/* A quotient of 32-bit integers never rounds to the next integer in a double. */
#define AS_DOUBLES(widen) OP(ddiv, OP(widen, X), OP(widen, Y))

const dag_rule *const gll_dag_expansions[DAG_OP_COUNT] = {
[DAG_imul_high] = RULES({"expand_imul_high", MATCH(OP(imul_high, X, Y)),
    GIVE(OP(isub, OP(isub, OP(umul_high, X, Y), IF_NEGATIVE(X, Y)), IF_NEGATIVE(Y, X)))}),
[DAG_imin] = RULES({"expand_imin", MATCH(OP(imin, X, Y)), GIVE(OP(select, OP(ilt, X, Y), X, Y))}),
[DAG_imax] = RULES({"expand_imax", MATCH(OP(imax, X, Y)), GIVE(OP(select, OP(ilt, X, Y), Y, X))}),
[DAG_umin] = RULES({"expand_umin", MATCH(OP(umin, X, Y)), GIVE(OP(select, OP(ult, X, Y), X, Y))}),
[DAG_umax] = RULES({"expand_umax", MATCH(OP(umax, X, Y)), GIVE(OP(select, OP(ult, X, Y), Y, X))}),
[DAG_iabs] = RULES(
    {"expand_iabs_by_max", MATCH(OP(iabs, X)), GIVE(OP(imax, X, NEGATED(X))), NEEDS(imax)},
    {"expand_iabs", MATCH(OP(iabs, X)), GIVE(OP(isub, OP(ixor, X, SIGNS(X)), SIGNS(X)))}),
[DAG_bit_select] = RULES(
    {"expand_constant_bit_select", MATCH(OP(bit_select, K0, Y, Z)), GIVE(OP(ior, OP(iand, Y, K0), OP(iand, Z, OP(inot, K0))))},
    {"expand_bit_select", MATCH(OP(bit_select, X, Y, Z)), GIVE(OP(ixor, OP(iand, OP(ixor, Y, Z), X), Z))}),
[DAG_ufield] = RULES({"expand_ufield", MATCH(OP(ufield, X, Y, Z)), GIVE(OP(iand, OP(ushr, X, Y), LOW_BITS(Z)))}),
[DAG_ifield] = RULES({"expand_ifield", MATCH(OP(ifield, X, Y, Z)), GIVE(OP(select, OP(ieq, Z, ZERO), ZERO, SHIFTED_OUT(ishr)))}),
[DAG_pack_halves] = RULES({"expand_pack_halves", MATCH(OP(pack_halves, X, Y)), GIVE(OP(ior, OP(iand, X, IMM(0xffff)), OP(ishl, Y, IMM(16))))}),
[DAG_carry] = RULES({"expand_carry", MATCH(OP(carry, X, Y)), GIVE(OP(ult, OP(iadd, X, Y), Y))}),

/* The reciprocal, rounded up, is too high by less than 2^-32, which a small dividend cannot show. */
[DAG_udiv] = RULES(
    {"expand_udiv_by_power", MATCH(OP(udiv, X, K0)), WHEN(IS_POWER_OF_TWO(K0)), GIVE(OP(ushr, X, OP(find_lsb, K0)))},
    {"expand_small_udiv", MATCH(OP(udiv, X, K0)), WHEN(BOTH(OP(ult, IMM(1), K0), OP(ieq, OP(umul_high, MAXIMUM(X), K0), ZERO))),
        GIVE(OP(umul_high, X, OP(iadd, OP(udiv, ONES, K0), IMM(1))))},
    {"expand_signless_udiv", MATCH(OP(udiv, X, Y)), WHEN(NOT_NEGATIVE(X)), GIVE(OP(d2i, AS_DOUBLES(u2d)))},
    {"expand_udiv", MATCH(OP(udiv, X, Y)), GIVE(OP(d2u, AS_DOUBLES(u2d)))}),
[DAG_idiv] = RULES({"expand_idiv", MATCH(OP(idiv, X, Y)), GIVE(OP(d2i, AS_DOUBLES(i2d)))}),
/* For zero the count is -1, and the position -32. */
[DAG_ufind_msb] = RULES({"expand_ufind_msb", MATCH(OP(ufind_msb, X)), GIVE(OP(imax, OP(ixor, OP(count_zeros, X), IMM(31)), ONES))}),
[DAG_ifind_msb] = RULES({"expand_ifind_msb", MATCH(OP(ifind_msb, X)), GIVE(OP(ufind_msb, OP(ixor, X, SIGNS(X))))}),
[DAG_clz] = RULES({"expand_clz", MATCH(OP(clz, X)), GIVE(OP(umin, OP(count_zeros, X), IMM(32)))}),
[DAG_uextract] = RULES({"expand_uextract", MATCH(OP(uextract, X, Y, Z)), GIVE(IF_WHOLE_WORD(Z, X, OP(ufield, X, Y, Z)))}),
[DAG_iextract] = RULES({"expand_iextract", MATCH(OP(iextract, X, Y, Z)), GIVE(IF_WHOLE_WORD(Z, X, OP(ifield, X, Y, Z)))}),
[DAG_field_mask] = RULES({"expand_field_mask", MATCH(OP(field_mask, X, Y)), GIVE(IF_WHOLE_WORD(Y, ONES, OP(ishl, LOW_BITS(Y), X)))}),

[DAG_fneg] = RULES({"expand_fneg", MATCH(OP(fneg, X)), GIVE(OP(ixor, X, SIGN))}),
[DAG_fabs] = RULES({"expand_fabs", MATCH(OP(fabs, X)), GIVE(ABSOLUTE(X))}),
[DAG_fsat] = RULES({"expand_fsat", MATCH(OP(fsat, X)), GIVE(OP(fmin, OP(fmax, X, ZERO), FLOAT_ONE))}),
[DAG_fround] = RULES({"expand_fround", MATCH(OP(fround, X)), GIVE(IF_FRACTIONAL(OP(fsub, OP(fadd, ABSOLUTE(X), TWO_TO_23), TWO_TO_23)))}),
[DAG_ftrunc] = RULES({"expand_ftrunc", MATCH(OP(ftrunc, X)), GIVE(IF_FRACTIONAL(OP(i2f, OP(f2i, X))))}),
[DAG_ffloor] = RULES({"expand_ffloor", MATCH(OP(ffloor, X)),
    GIVE(OP(fsub, OP(ftrunc, X), OP(select, OP(flt, X, OP(ftrunc, X)), FLOAT_ONE, ZERO)))}),
[DAG_fceil] = RULES({"expand_fceil", MATCH(OP(fceil, X)),
    GIVE(OP(fsub, OP(ftrunc, X), OP(select, OP(flt, OP(ftrunc, X), X), FLOAT_MINUS_ONE, ZERO)))}),
[DAG_frcp] = RULES({"expand_frcp", MATCH(OP(frcp, X)), GIVE(OP(fdiv, FLOAT_ONE, X))}),
[DAG_frsq] = RULES({"expand_frsq", MATCH(OP(frsq, X)), GIVE(OP(fdiv, FLOAT_ONE, OP(fsqrt, X)))}),

[DAG_u2f] = RULES(
    {"expand_small_u2f", MATCH(OP(u2f, X)), WHEN(NOT_NEGATIVE(X)), GIVE(OP(i2f, X))},
    {"expand_fused_u2f", MATCH(OP(u2f, X)), GIVE(OP(ffma, OP(i2f, OP(ushr, X, IMM(16))), IMM(0x47800000), OP(i2f, OP(iand, X, IMM(0xffff))))), NEEDS(ffma)},
    {"expand_u2f", MATCH(OP(u2f, X)), GIVE(OP(fadd, OP(fmul, OP(i2f, OP(ushr, X, IMM(16))), IMM(0x47800000)), OP(i2f, OP(iand, X, IMM(0xffff)))))}),
[DAG_u2d] = RULES(
    {"expand_small_u2d", MATCH(OP(u2d, X)), WHEN(NOT_NEGATIVE(X)), GIVE(OP(i2d, X))},
    {"expand_u2d", MATCH(OP(u2d, X)), GIVE(OP(dadd, OP(i2d, OP(ixor, X, SIGN)), DOUBLE_TWO_TO_31))}),
[DAG_d2u] = RULES({"expand_d2u", MATCH(OP(d2u, X)),
    GIVE(OP(select, OP(dlt, X, DOUBLE_TWO_TO_31), OP(d2i, X), OP(ixor, OP(d2i, OP(dsub, X, DOUBLE_TWO_TO_31)), SIGN)))}),
[DAG_h2f] = RULES({"expand_h2f", MATCH(OP(h2f, X)), GIVE(OP(ior, HALF_MAGNITUDE, SIGN_OF(OP(ishl, X, IMM(16)))))}),
};
/* clang-format on */
