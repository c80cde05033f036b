/* Selection for values in vector registers. A bool is all ones or all zeros in each lane. */
#include "backend/x86/select/patterns.h"

/* clang-format off */
#define SIGN IMM(0x80000000)
#define ZERO IMM(0)

/* The immediates of cmpps and roundps; the latter also keep the inexact flag quiet. */
#define EQUAL IMM(0)
#define LESS IMM(1)
#define LESS_OR_EQUAL IMM(2)
#define NOT_EQUAL IMM(4)
#define NOT_LESS IMM(5)
#define NOT_LESS_OR_EQUAL IMM(6)
#define ROUNDING(op, opcode, mode) [DAG_##op] = ROWS({#op, EMIT(opcode, X, IMM(8 + (mode)))})

/* The immediate of a shuffle that takes these four words, or quadwords. */
#define TAKE(a, b, c, d) IMM((a) | (b) << 2 | (c) << 4 | (d) << 6)

/* pmuludq and pmuldq multiply the even lanes into quadwords. A constant is its own odd lanes. */
#define ODD(x) SHARED(pshufd, x, TAKE(1, 1, 3, 3))
#define WORD_OF_PRODUCTS(word, multiply, y, odd_y) \
    DO(pshufd, DO(shufps, SHARED(multiply, X, y), SHARED(multiply, ODD(X), odd_y), \
                  TAKE(word, (word) + 2, word, (word) + 2)), TAKE(0, 2, 1, 3))
#define HIGH_PRODUCTS(multiply, y, odd_y) \
    DO(blendps, DO(psrlq, DO(multiply, X, y), IMM(32)), DO(multiply, ODD(X), odd_y), IMM(0xaa))
#define HIGH_PRODUCT_ROWS(op, multiply) \
    {#op "_constant", MATCH(OP(op, X, K0)), GIVE(HIGH_PRODUCTS(multiply, K0, K0)), SSE4_1}, \
    {#op, GIVE(HIGH_PRODUCTS(multiply, Y, ODD(Y))), SSE4_1}
#define PRODUCT_ROWS_SSE2(op, word) \
    {#op "_constant_sse2", MATCH(OP(op, X, K0)), GIVE(WORD_OF_PRODUCTS(word, pmuludq, K0, K0))}, \
    {#op "_sse2", GIVE(WORD_OF_PRODUCTS(word, pmuludq, Y, ODD(Y)))}

/* SSE shifts every lane by one quadword's count, so each lane of the result has its own shift. */
#define EVEN_COUNTS SHARED(pand, Y, DOUBLE_IMM(0xffffffff))
#define ODD_COUNTS SHARED(psrlq, Y, IMM(32))
#define UPPER(...) SHARED(pshufd, __VA_ARGS__, TAKE(2, 3, 2, 3))
#define SHIFT_EACH_LANE(shift) \
    DO(shufps, DO(unpcklps, DO(shift, X, EVEN_COUNTS), DO(shift, X, ODD_COUNTS)), \
       DO(unpckhps, DO(shift, X, UPPER(EVEN_COUNTS)), DO(shift, X, UPPER(ODD_COUNTS))), TAKE(0, 3, 0, 3))
#define POWER_OF_TWO(y) DO(cvttps2dq, DO(paddd, DO(pslld, y, IMM(23)), IMM(0x3f800000)))
#define SHIFT_ROWS(op, shift, per_lane) \
    {#op "_constant", MATCH(OP(op, X, K0)), EMIT(shift, X, OP(iand, K0, IMM(31)))}, \
    {#op "_avx2", EMIT(per_lane, X, Y), AVX2}, \
    {#op "_uniform", MATCH(OP(op, X, OP(broadcast, Z))), EMIT(shift##_by, X, SHARED(movd, Z))}

#define ROTATE_BYTES(count, low, high) \
    {"rotate_" #count, MATCH(OP(ior, OP(ishl, X, IMM(count)), OP(ushr, X, IMM(32 - (count))))), \
     EMIT(pshufb, X, BYTES(low, high)), SSE4_1}

#define BYTE_OF_WORD(byte, low, high) \
    {"byte_" #byte, MATCH(OP(ushr, OP(ishl, X, IMM(24 - 8 * (byte))), IMM(24))), \
     EMIT(pshufb, X, BYTES(low, high)), SSE4_1}

/* pshufb looks each nibble up in a table of sixteen bytes. */
#define LOW_NIBBLES DO(pand, X, IMM(0x0f0f0f0f))
#define HIGH_NIBBLES DO(pand, DO(psrld, X, IMM(4)), IMM(0x0f0f0f0f))
#define ONES_IN_NIBBLE BYTES(0x0302020102010100, 0x0403030203020201)
#define NIBBLE_REVERSED BYTES(0x0e060a020c040800, 0x0f070b030d050901)
#define NIBBLE_REVERSED_HIGH BYTES(0xe060a020c0408000, 0xf070b030d0509010)

/* pmaddubsw weighs a byte of X and the same byte of Y at once. Its weights are signed, and so reach
 * -128 but not 128: they are share - 128 and -share. */
#define BYTE_SHARES SHARED(pshufb, SHARED(pand, Z, IMM(127)), BYTES(0x0404040400000000, 0x0c0c0c0c08080808))
#define BYTE_WEIGHTS SHARED(por, SHARED(psignb, BYTE_SHARES, IMM(0xff01ff01)), IMM(0x00800080))
#define BYTE_BLEND(op, word) [DAG_##op] = ROWS({#op, EMIT(pmaddubsw, \
    DO(shufps, SHARED(punpcklbw, X, Y), SHARED(punpckhbw, X, Y), TAKE(word, (word) + 2, word, (word) + 2)), \
    BYTE_WEIGHTS)})
#define HALF_SHARES SHARED(pshufb, SHARED(pand, Z, IMM(0x7fff)), BYTES(0x0504050401000100, 0x0d0c0d0c09080908))

#define NEGATIVE(x) OP(ilt, x, ZERO)
#define SIGNS(x) OP(ishr, x, IMM(31))
#define BLEND_ROWS(name, ...) \
    {name "_avx2", __VA_ARGS__, EMIT(vblendvps, Z, Y, X), AVX2}, \
    {name, __VA_ARGS__, EMIT(blendvps, Z, Y, X), SSE4_1}
#define CHOICE_ROWS(op) \
    BLEND_ROWS(#op, MATCH(OP(op, X, Y, Z))), \
    {#op "_sse2", EMIT(por, DO(pand, Y, X), DO(pandn, X, Z))}
#define MASK(x) OP(select, x, ONES, ZERO)

/* The words that one half of a double stands for, in the low 128 bits; and the way back. */
#define GATHERED SHARED(permq, X, TAKE(0, 2, 1, 3))
#define WIDENING(op, opcode) [DAG_##op] = ROWS( \
    {#op "_avx2", EMIT(opcode, BY_HALF(GATHERED, DO(permq, X, TAKE(1, 3, 1, 3)))), AVX2}, \
    {#op, EMIT(opcode, BY_HALF(X, DO(pshufd, X, TAKE(2, 3, 2, 3))))})
#define NARROWED_AVX2(...) \
    DO(permq, DO(inserti128, HALF(0, __VA_ARGS__), HALF(1, __VA_ARGS__), IMM(1)), TAKE(0, 2, 1, 3))
#define NARROWED(...) DO(unpcklpd, HALF(0, __VA_ARGS__), HALF(1, __VA_ARGS__))
#define NARROWING(op, opcode) [DAG_##op] = ROWS( \
    {#op "_avx2", GIVE(NARROWED_AVX2(DO(opcode, X))), AVX2}, {#op, GIVE(NARROWED(DO(opcode, X)))})
/* A double's whole part less 2^31, which fits a signed word if the double fits an unsigned one. */
#define BIASED_INTEGERS DO(cvttpd2dq, DO(subpd, DO(roundpd, X, IMM(8 + 3)), DOUBLE_IMM(0x41e0000000000000)))

const x86_pattern *const gll_x86_vector_patterns[DAG_OP_COUNT] = {
    [DAG_iadd] = ROWS(
        {"add_condition", MATCH(OP(iadd, X, OP(select, Y, IMM(1), ZERO))), EMIT(psubd, X, Y)},
        {"iadd", EMIT(paddd, X, Y)}),
    [DAG_isub] = ROWS(
        {"subtract_condition", MATCH(OP(isub, X, OP(select, Y, IMM(1), ZERO))), EMIT(paddd, X, Y)},
        {"absolute_by_xor", MATCH(OP(isub, OP(ixor, X, SIGNS(X)), SIGNS(X))), EMIT(pabsd, X), SSE4_1},
        {"negate_by_signs", MATCH(OP(isub, OP(ixor, X, SIGNS(Y)), SIGNS(Y))),
         EMIT(psignd, X, DO(por, Y, IMM(1))), SSE4_1},
        {"minus_low_half", MATCH(OP(isub, ZERO, OP(ishr, OP(ishl, X, IMM(16)), IMM(16)))), EMIT(pmaddwd, X, IMM(0xffff))},
        {"minus_high_half", MATCH(OP(isub, ZERO, OP(ishr, X, IMM(16)))), EMIT(pmaddwd, X, IMM(0xffff0000))},
        {"isub", EMIT(psubd, X, Y)}),
    [DAG_imul] = ROWS(
        {"short_product", MATCH(OP(imul, X, Y)),
         WHEN(OP(ult, OP(ior, MAXIMUM(X), MAXIMUM(Y)), IMM(0x8000))), EMIT(pmaddwd, X, Y)},
        {"imul", EMIT(pmulld, X, Y), SSE4_1},
        PRODUCT_ROWS_SSE2(imul, 0)),
    [DAG_umul_high] = ROWS(HIGH_PRODUCT_ROWS(umul_high, pmuludq), PRODUCT_ROWS_SSE2(umul_high, 1)),
    [DAG_imul_high] = ROWS(HIGH_PRODUCT_ROWS(imul_high, pmuldq)),
    BINARY(imin, pminsd),
    BINARY(imax, pmaxsd),
    BINARY(umin, pminud),
    BINARY(umax, pmaxud),
    UNARY(iabs, pabsd),
    BINARY(uadd_sat, paddusw),
    BINARY(usub_sat, psubusw),
    BINARY(iadd_sat, paddsw),
    BINARY(isub_sat, psubsw),
    BYTE_BLEND(blend_low_bytes, 0),
    BYTE_BLEND(blend_high_bytes, 1),
    [DAG_blend_halves] = ROWS({"blend_halves", EMIT(paddw, X, DO(pmulhrsw, DO(psubw, Y, X), HALF_SHARES))}),

    [DAG_iand] = ROWS(
        {"and_not", MATCH(OP(iand, OP(inot, X), Y)), EMIT(pandn, X, Y)},
        {"iand", EMIT(pand, X, Y)}),
    [DAG_ior] = ROWS(
        BLEND_ROWS("blend", MATCH(OP(ior, OP(iand, MASK(X), Y), OP(iand, OP(inot, MASK(X)), Z)))),
        BLEND_ROWS("blend_by_signs", MATCH(OP(ior, OP(iand, SIGNS(X), Y), OP(iand, OP(inot, SIGNS(X)), Z)))),
        ROTATE_BYTES(8, 0x0605040702010003, 0x0e0d0c0f0a09080b),
        ROTATE_BYTES(16, 0x0504070601000302, 0x0d0c0f0e09080b0a),
        ROTATE_BYTES(24, 0x0407060500030201, 0x0c0f0e0d080b0a09),
        {"ior", EMIT(por, X, Y)}),
    [DAG_ixor] = ROWS(
        {"absolute_by_add", MATCH(OP(ixor, OP(iadd, X, SIGNS(X)), SIGNS(X))), EMIT(pabsd, X), SSE4_1},
        {"ixor", EMIT(pxor, X, Y)}),
    [DAG_inot] = ROWS({"inot", EMIT(pxor, X, ONES)}),

    [DAG_ishl] = ROWS(
        {"shifted_condition", MATCH(OP(ishl, OP(select, X, K0, ZERO), K1)), EMIT(pand, X, OP(ishl, K0, K1))},
        {"shifted_masked_condition", MATCH(OP(ishl, OP(iand, MASK(X), K0), K1)), EMIT(pand, X, OP(ishl, K0, K1))},
        {"double", MATCH(OP(ishl, X, IMM(1))), EMIT(paddd, X, X)},
        SHIFT_ROWS(ishl, pslld, psllvd),
        {"ishl_by_product", EMIT(pmulld, X, POWER_OF_TWO(Y)), SSE4_1},
        {"ishl", GIVE(SHIFT_EACH_LANE(pslld_by))}),
    [DAG_ushr] = ROWS(
        BYTE_OF_WORD(1, 0x8080800580808001, 0x8080800d80808009),
        BYTE_OF_WORD(2, 0x8080800680808002, 0x8080800e8080800a),
        SHIFT_ROWS(ushr, psrld, psrlvd),
        {"ushr", GIVE(SHIFT_EACH_LANE(psrld_by))}),
    [DAG_ishr] = ROWS(SHIFT_ROWS(ishr, psrad, psravd), {"ishr", GIVE(SHIFT_EACH_LANE(psrad_by))}),

    [DAG_bit_count] = ROWS({"bit_count",
        EMIT(pmaddwd, DO(pmaddubsw, DO(paddb, DO(pshufb, ONES_IN_NIBBLE, LOW_NIBBLES),
                                       DO(pshufb, ONES_IN_NIBBLE, HIGH_NIBBLES)),
                         IMM(0x01010101)), IMM(0x00010001))}),
    [DAG_bit_reverse] = ROWS({"bit_reverse",
        EMIT(pshufb, DO(por, DO(pshufb, NIBBLE_REVERSED_HIGH, LOW_NIBBLES),
                        DO(pshufb, NIBBLE_REVERSED, HIGH_NIBBLES)),
             BYTES(0x0405060700010203, 0x0c0d0e0f08090a0b))}),

    BINARY(ieq, pcmpeqd),
    [DAG_ilt] = ROWS({"ilt", EMIT(pcmpgtd, Y, X)}),
    [DAG_ult] = ROWS(
        {"below_when_small", MATCH(OP(ult, X, Y)),
         WHEN(OP(ult, OP(ior, MAXIMUM(X), MAXIMUM(Y)), SIGN)), EMIT(pcmpgtd, Y, X)},
        {"below_constant", MATCH(OP(ult, X, K0)), EMIT(pcmpgtd, OP(ixor, K0, SIGN), SHARED(pxor, X, SIGN))},
        {"above_constant", MATCH(OP(ult, K0, X)), EMIT(pcmpgtd, SHARED(pxor, X, SIGN), OP(ixor, K0, SIGN))},
        {"ult", EMIT(pcmpgtd, SHARED(pxor, Y, SIGN), SHARED(pxor, X, SIGN))}),
    [DAG_feq] = ROWS({"feq", EMIT(cmpps, X, Y, EQUAL)}),
    [DAG_flt] = ROWS({"flt", EMIT(cmpps, X, Y, LESS)}),
    [DAG_fle] = ROWS({"fle", EMIT(cmpps, X, Y, LESS_OR_EQUAL)}),
    [DAG_deq] = ROWS({"deq", EMIT(cmppd, X, Y, EQUAL)}),
    [DAG_dlt] = ROWS({"dlt", EMIT(cmppd, X, Y, LESS)}),
    [DAG_dle] = ROWS({"dle", EMIT(cmppd, X, Y, LESS_OR_EQUAL)}),

    [DAG_band] = ROWS(
        {"unless", MATCH(OP(band, OP(bnot, X), Y)), EMIT(pandn, X, Y)},
        {"band", EMIT(pand, X, Y)}),
    BINARY(bor, por),
    BINARY(bxor, pxor),
    [DAG_bnot] = ROWS(
        {"float_not_equal", MATCH(OP(bnot, OP(feq, X, Y))), EMIT(cmpps, X, Y, NOT_EQUAL)},
        {"float_not_less", MATCH(OP(bnot, OP(flt, X, Y))), EMIT(cmpps, X, Y, NOT_LESS)},
        {"float_not_at_most", MATCH(OP(bnot, OP(fle, X, Y))), EMIT(cmpps, X, Y, NOT_LESS_OR_EQUAL)},
        {"bnot", EMIT(pxor, X, ONES)}),

    /* psignd gives zero where its second operand is zero, so a low bit is set in that. */
    [DAG_select] = ROWS(
        {"mask", MATCH(MASK(X)), GIVE(X)},
        {"keep_if", MATCH(OP(select, X, Y, ZERO)), EMIT(pand, X, Y)},
        {"keep_unless", MATCH(OP(select, X, ZERO, Y)), EMIT(pandn, X, Y)},
        {"fill_if", MATCH(OP(select, X, ONES, Y)), EMIT(por, X, Y)},
        {"count_if", MATCH(OP(select, X, OP(iadd, Y, IMM(1)), Y)), EMIT(psubd, Y, X)},
        {"absolute", MATCH(OP(select, NEGATIVE(X), OP(isub, ZERO, X), X)), EMIT(pabsd, X), SSE4_1},
        {"negate_if_negative", MATCH(OP(select, NEGATIVE(Y), OP(isub, ZERO, X), X)),
         EMIT(psignd, X, DO(por, Y, IMM(1))), SSE4_1},
        {"negate_if", MATCH(OP(select, Y, OP(isub, ZERO, X), X)), EMIT(psignd, X, DO(por, Y, IMM(1))), SSE4_1},
        {"between_constants", MATCH(OP(select, X, K0, K1)), EMIT(pxor, DO(pand, X, OP(ixor, K0, K1)), K1)},
        BLEND_ROWS("select_by_sign", MATCH(OP(select, NEGATIVE(X), Y, Z))),
        CHOICE_ROWS(select)),
    [DAG_dselect] = ROWS(CHOICE_ROWS(dselect)),

    BINARY(fadd, addps),
    BINARY(fsub, subps),
    BINARY(fmul, mulps),
    BINARY(fdiv, divps),
    BINARY(fmin, minps),
    BINARY(fmax, maxps),
    UNARY(fsqrt, sqrtps),
    [DAG_ffma] = ROWS(
        {"fused_negated", MATCH(OP(ffma, OP(ixor, X, SIGN), Y, Z)), EMIT(fnmaddps, X, Y, Z)},
        {"fused_subtract", MATCH(OP(ffma, X, Y, OP(ixor, Z, SIGN))), EMIT(fmsubps, X, Y, Z)},
        {"ffma", EMIT(fmaddps, X, Y, Z)}),
    ROUNDING(fround, roundps, 0),
    ROUNDING(ffloor, roundps, 1),
    ROUNDING(fceil, roundps, 2),
    ROUNDING(ftrunc, roundps, 3),

    BINARY(dadd, addpd),
    BINARY(dsub, subpd),
    BINARY(dmul, mulpd),
    BINARY(ddiv, divpd),
    BINARY(dmin, minpd),
    BINARY(dmax, maxpd),
    UNARY(dsqrt, sqrtpd),
    [DAG_dneg] = ROWS({"dneg", EMIT(pxor, X, DOUBLE_IMM(0x8000000000000000))}),
    [DAG_dabs] = ROWS({"dabs", EMIT(pand, X, DOUBLE_IMM(0x7fffffffffffffff))}),
    [DAG_dfma] = ROWS(
        {"double_fused_negated", MATCH(OP(dfma, OP(dneg, X), Y, Z)), EMIT(fnmaddpd, X, Y, Z)},
        {"double_fused_subtract", MATCH(OP(dfma, X, Y, OP(dneg, Z))), EMIT(fmsubpd, X, Y, Z)},
        {"dfma", EMIT(fmaddpd, X, Y, Z)}),
    ROUNDING(dround, roundpd, 0),
    ROUNDING(dfloor, roundpd, 1),
    ROUNDING(dceil, roundpd, 2),
    ROUNDING(dtrunc, roundpd, 3),

    UNARY(i2f, cvtdq2ps),
    [DAG_f2i] = ROWS(
        {"round_to_integer", MATCH(OP(f2i, OP(fround, X))), EMIT(cvtps2dq, X)},
        {"f2i", EMIT(cvttps2dq, X)}),
    /* From 2^31 on the first conversion gives just the top bit, and the second the rest. */
    [DAG_f2u] = ROWS({"f2u",
        EMIT(por, DO(cvttps2dq, X), DO(cvttps2dq, DO(maxps, DO(subps, X, IMM(0x4f000000)), ZERO)))}),
    [DAG_d2u] = ROWS(
        {"d2u_avx2", EMIT(pxor, NARROWED_AVX2(BIASED_INTEGERS), SIGN), AVX2},
        {"d2u", EMIT(pxor, NARROWED(BIASED_INTEGERS), SIGN)}),
    WIDENING(i2d, cvtdq2pd),
    WIDENING(f2d, cvtps2pd),
    NARROWING(d2i, cvttpd2dq),
    NARROWING(d2f, cvtpd2ps),
    [DAG_h2f] = ROWS({"h2f",
        EMIT(cvtph2ps, DO(permq, DO(pshufb, X, DOUBLE_IMM(0x0d0c090805040100)), TAKE(0, 2, 0, 2)))}),
    [DAG_f2h] = ROWS({"f2h", EMIT(pmovzxwd, DO(cvtps2ph, X, ZERO))}),
    [DAG_dpack] = ROWS({"dpack", GIVE(BY_HALF(DO(unpcklps, X, Y), DO(unpckhps, X, Y)))}),
    [DAG_dlow] = ROWS({"dlow", EMIT(shufps, HALF(0, X), HALF(1, X), TAKE(0, 2, 0, 2))}),
    [DAG_dhigh] = ROWS({"dhigh", EMIT(shufps, HALF(0, X), HALF(1, X), TAKE(1, 3, 1, 3))}),
};
/* clang-format on */
