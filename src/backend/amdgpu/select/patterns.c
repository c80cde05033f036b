/* The selection patterns. */
#include "backend/amdgpu/select/patterns.h"

#include "backend/dag/rules/pattern.h"

/* clang-format off */
#define DO(op, ...) {GCN_TERM_INSTRUCTION, .value = GCN_##op, .operands = DAG_TERMS(__VA_ARGS__)}
#define CLAMPED(op, ...) {GCN_TERM_CLAMPED, .value = GCN_##op, .operands = DAG_TERMS(__VA_ARGS__)}
#define NEG(...) {GCN_TERM_NEGATED, .operands = DAG_TERMS(__VA_ARGS__)}
#define EMIT(...) .emit = DO(__VA_ARGS__)
#define RELAXED .needs = GCN_IF_RELAXED
#define FAST_MATH .needs = GCN_IF_FAST_MATH
#define CHEAP .needs = GCN_IF_CHEAP

#define ROWS(...) (const gcn_pattern[]){__VA_ARGS__, {.needs = 0}}
#define UNARY(op, instruction) {MATCH(OP(op, X)), EMIT(instruction, X)}
#define BINARY(op, instruction) {MATCH(OP(op, X, Y)), EMIT(instruction, X, Y)}
#define TERNARY(op, instruction) {MATCH(OP(op, X, Y, Z)), EMIT(instruction, X, Y, Z)}

/* Two operations in one instruction. */
#define FUSED(outer, inner, instruction) \
    {MATCH(OP(outer, ONCE(OP(inner, X, Y)), Z)), EMIT(instruction, X, Y, Z), CHEAP}

/* A clamp between constants. If X is a NaN, v_med3_f32 gives the lower one. */
#define CLAMP(outer, inner, is_ordered, instruction) \
    {MATCH(OP(outer, ONCE(OP(inner, X, K0)), K1)), .when = DAG_TERMS(is_ordered), \
     EMIT(instruction, X, K0, K1), CHEAP}

#define AS_INTEGER(condition) OP(select, condition, IMM(1), IMM(0))
#define LOW_ONES(width) ONCE(OP(iadd, ONCE(OP(ishl, IMM(1), width)), IMM(-1)))
#define FITS(value, bits) OP(ult, MAXIMUM(value), IMM(1u << (bits)))
#define AS_SHORT(value) ONCE(OP(imin, ONCE(OP(imax, value, IMM(-32768))), IMM(32767)))

/* The manuals do not say whether v_cvt_pknorm rounds its product, so it counts as approximate. */
#define NORMALISED(scale, ...) OP(f2i, OP(fround, OP(fmul, __VA_ARGS__, IMM(scale))))
#define AS_SNORM(value) NORMALISED(0x46fffe00, OP(fmin, OP(fmax, value, IMM(0xbf800000)), IMM(0x3f800000)))
#define AS_UNORM(value) NORMALISED(0x477fff00, OP(fsat, value))

/* A saturating sum of K0 bits, done at the top of the word. SDWA serves bytes and halves better. */
#define SPARE_BITS OP(isub, IMM(32), K0)
#define SATURATE_AT_TOP(op, instruction) \
    {MATCH(OP(imin, ONCE(OP(imax, ONCE(OP(op, ONCE(OP(ifield, X, IMM(0), K0)), ONCE(OP(ifield, Y, IMM(0), K0)))), K1)), K2)), \
     WHEN(OP(band, OP(band, OP(ieq, K2, OP(ushr, IMM(INT32_MAX), SPARE_BITS)), OP(ieq, K1, OP(inot, K2))), \
                   OP(band, OP(ult, IMM(5), K0), OP(ult, IMM(0), OP(iand, K0, IMM(7)))))), \
     EMIT(v_ashrrev_i32, SPARE_BITS, CLAMPED(instruction, DO(v_lshlrev_b32, SPARE_BITS, X), DO(v_lshlrev_b32, SPARE_BITS, Y))), \
     .since = GCN_GFX9}

#define FRACTION OP(fsub, W, OP(ffloor, W))

/* Before gfx9 an angle must be within 256 turns. */
#define PERIODIC(op, instruction) \
    {MATCH(OP(op, FRACTION)), EMIT(instruction, W), .since = GCN_GFX9}, \
    {MATCH(OP(op, FRACTION)), EMIT(instruction, DO(v_fract_f32, W))}, \
    UNARY(op, instruction)

#define FROM_BYTE(convert) \
    {MATCH(OP(convert, OP(iand, X, IMM(0xff)))),          EMIT(v_cvt_f32_ubyte0, X)}, \
    {MATCH(OP(convert, OP(ufield, X, IMM(0), IMM(8)))),   EMIT(v_cvt_f32_ubyte0, X)}, \
    {MATCH(OP(convert, OP(ufield, X, IMM(8), IMM(8)))),   EMIT(v_cvt_f32_ubyte1, X)}, \
    {MATCH(OP(convert, OP(ufield, X, IMM(16), IMM(8)))),  EMIT(v_cvt_f32_ubyte2, X)}, \
    {MATCH(OP(convert, OP(ushr, X, IMM(24)))),            EMIT(v_cvt_f32_ubyte3, X)}

const gcn_pattern *const gll_gcn_vector_patterns[DAG_OP_COUNT] = {
    [DAG_iadd] = ROWS(
        {MATCH(OP(iadd, ONCE(OP(iadd, X, Y)), AS_INTEGER(Z))), EMIT(v_addc_co_u32, X, Y, Z)},
        {MATCH(OP(iadd, ONCE(OP(iadd, X, AS_INTEGER(Z))), Y)), EMIT(v_addc_co_u32, X, Y, Z)},
        {MATCH(OP(iadd, X, AS_INTEGER(Z))), EMIT(v_addc_co_u32, IMM(0), X, Z)},
        {MATCH(OP(iadd, X, OP(select, Z, IMM(-1), IMM(0)))), EMIT(v_subb_co_u32, X, IMM(0), Z)},
        {MATCH(OP(iadd, ONCE(OP(ishl, IMM(1), X)), IMM(-1))), EMIT(v_bfm_b32, X, IMM(0))},
        {MATCH(OP(iadd, ONCE(OP(bit_count, X)), Y)), EMIT(v_bcnt_u32_b32, X, Y)},
        FUSED(iadd, ishl, v_lshl_add_u32),
        FUSED(iadd, ixor, v_xad_u32),
        FUSED(iadd, iadd, v_add3_u32),
        {MATCH(OP(iadd, ONCE(OP(ishl, X, K0)), Y)), WHEN(OP(band, FITS(X, 24), OP(ult, K0, IMM(7)))),
         EMIT(v_mad_u32_u24, X, OP(ishl, IMM(1), K0), Y), CHEAP},
        BINARY(iadd, v_add_u32)),
    [DAG_isub] = ROWS(
        {MATCH(OP(isub, ONCE(OP(isub, X, Y)), AS_INTEGER(Z))), EMIT(v_subb_co_u32, X, Y, Z)},
        {MATCH(OP(isub, X, AS_INTEGER(Z))), EMIT(v_subb_co_u32, X, IMM(0), Z)},
        {MATCH(OP(isub, ONCE(OP(umax, X, Y)), ONCE(OP(umin, X, Y)))), EMIT(v_sad_u32, X, Y, IMM(0))},
        BINARY(isub, v_sub_u32)),
    [DAG_imul] = ROWS(BINARY(imul, v_mul_lo_u32)),
    [DAG_umul_high] = ROWS(BINARY(umul_high, v_mul_hi_u32)),
    [DAG_imul_high] = ROWS(BINARY(imul_high, v_mul_hi_i32)),
    [DAG_iand] = ROWS(
        {MATCH(OP(iand, ONCE(OP(ushr, X, Y)), LOW_ONES(Z))), EMIT(v_bfe_u32, X, Y, Z)},
        {MATCH(OP(iand, X, LOW_ONES(Z))), EMIT(v_bfe_u32, X, IMM(0), Z)},
        {MATCH(OP(iand, ONCE(OP(inot, X)), Y)), EMIT(v_bfi_b32, X, IMM(0), Y), CHEAP},
        BINARY(iand, v_and_b32)),
    [DAG_ior] = ROWS(
        {MATCH(OP(ior, ONCE(OP(inot, X)), Y)), EMIT(v_bfi_b32, X, Y, IMM(-1)), CHEAP},
        FUSED(ior, ishl, v_lshl_or_b32),
        FUSED(ior, iand, v_and_or_b32),
        FUSED(ior, ior, v_or3_b32),
        BINARY(ior, v_or_b32)),
    [DAG_ixor] = ROWS(BINARY(ixor, v_xor_b32)),
    [DAG_inot] = ROWS(
        {MATCH(OP(inot, ONCE(OP(ishl, IMM(-1), X)))), EMIT(v_bfm_b32, X, IMM(0))},
        UNARY(inot, v_not_b32)),
    [DAG_ishl] = ROWS(
        {MATCH(OP(ishl, LOW_ONES(X), Y)), EMIT(v_bfm_b32, X, Y)},
        {MATCH(OP(ishl, ONCE(OP(inot, ONCE(OP(ishl, IMM(-1), X)))), Y)), EMIT(v_bfm_b32, X, Y)},
        FUSED(ishl, iadd, v_add_lshl_u32),
        {MATCH(OP(ishl, X, OP(iand, Y, IMM(31)))), EMIT(v_lshlrev_b32, Y, X)},
        {MATCH(OP(ishl, X, Y)), EMIT(v_lshlrev_b32, Y, X)}),
    [DAG_ushr] = ROWS(
        {MATCH(OP(ushr, X, OP(iand, Y, IMM(31)))), EMIT(v_lshrrev_b32, Y, X)},
        {MATCH(OP(ushr, X, Y)), EMIT(v_lshrrev_b32, Y, X)}),
    [DAG_ishr] = ROWS(
        {MATCH(OP(ishr, X, OP(iand, Y, IMM(31)))), EMIT(v_ashrrev_i32, Y, X)},
        {MATCH(OP(ishr, X, Y)), EMIT(v_ashrrev_i32, Y, X)}),
    [DAG_imin] = ROWS(
        SATURATE_AT_TOP(iadd, v_add_i32),
        SATURATE_AT_TOP(isub, v_sub_i32),
        CLAMP(imin, imax, OP(ilt, K0, K1), v_med3_i32),
        FUSED(imin, imin, v_min3_i32),
        BINARY(imin, v_min_i32)),
    [DAG_imax] = ROWS(
        {MATCH(OP(imax, ONCE(OP(isub, X, Y)), IMM(0))), WHEN(OP(band, FITS(X, 31), FITS(Y, 31))),
         .emit = CLAMPED(v_sub_u32, X, Y), .since = GCN_GFX8},
        CLAMP(imax, imin, OP(ilt, K1, K0), v_med3_i32),
        FUSED(imax, imax, v_max3_i32),
        BINARY(imax, v_max_i32)),
    [DAG_umin] = ROWS(
        CLAMP(umin, umax, OP(ult, K0, K1), v_med3_u32),
        FUSED(umin, umin, v_min3_u32),
        BINARY(umin, v_min_u32)),
    [DAG_umax] = ROWS(
        CLAMP(umax, umin, OP(ult, K1, K0), v_med3_u32),
        FUSED(umax, umax, v_max3_u32),
        BINARY(umax, v_max_u32)),
    [DAG_iabs] = ROWS({MATCH(OP(iabs, X)), EMIT(v_max_i32, X, DO(v_sub_u32, IMM(0), X))}),
    [DAG_bit_count] = ROWS({MATCH(OP(bit_count, X)), EMIT(v_bcnt_u32_b32, X, IMM(0))}),
    [DAG_bit_reverse] = ROWS(UNARY(bit_reverse, v_bfrev_b32)),
    [DAG_find_lsb] = ROWS(UNARY(find_lsb, v_ffbl_b32)),
    [DAG_count_zeros] = ROWS(
        {MATCH(OP(count_zeros, OP(ixor, X, OP(ishr, X, IMM(31))))), EMIT(v_ffbh_i32, X)},
        UNARY(count_zeros, v_ffbh_u32)),
    [DAG_bit_select] = ROWS(TERNARY(bit_select, v_bfi_b32)),
    [DAG_funnel] = ROWS(TERNARY(funnel, v_alignbit_b32)),
    [DAG_ufield] = ROWS(TERNARY(ufield, v_bfe_u32)),
    [DAG_ifield] = ROWS(TERNARY(ifield, v_bfe_i32)),
    [DAG_pack_halves] = ROWS(
        {MATCH(OP(pack_halves, AS_SNORM(X), AS_SNORM(Y))), EMIT(v_cvt_pknorm_i16_f32, X, Y), FAST_MATH},
        {MATCH(OP(pack_halves, AS_UNORM(X), AS_UNORM(Y))), EMIT(v_cvt_pknorm_u16_f32, X, Y), FAST_MATH},
        {MATCH(OP(pack_halves, AS_SHORT(X), AS_SHORT(Y))), EMIT(v_cvt_pk_i16_i32, X, Y)},
        {MATCH(OP(pack_halves, ONCE(OP(umin, X, IMM(0xffff))), ONCE(OP(umin, Y, IMM(0xffff))))),
         EMIT(v_cvt_pk_u16_u32, X, Y)},
        {MATCH(OP(pack_halves, X, Y)), WHEN(FITS(X, 16)), EMIT(v_lshl_or_b32, Y, IMM(16), X)},
        {MATCH(OP(pack_halves, X, Y)), WHEN(OP(band, FITS(X, 16), FITS(Y, 16))),
         EMIT(v_cvt_pk_u16_u32, X, Y)},
        {MATCH(OP(pack_halves, OP(ushr, X, IMM(16)), Y)), EMIT(v_alignbit_b32, Y, X, IMM(16))},
        {MATCH(OP(pack_halves, X, Y)), EMIT(v_perm_b32, Y, X, IMM(0x05040100))},
        {MATCH(OP(pack_halves, X, Y)), EMIT(v_alignbit_b32, Y, DO(v_lshlrev_b32, IMM(16), X), IMM(16))}),

    [DAG_band] = ROWS(
        {MATCH(OP(band, X, OP(bnot, Y))), EMIT(s_andn2_b64, X, Y)},
        BINARY(band, s_and_b64)),
    [DAG_bor] = ROWS(BINARY(bor, s_or_b64)),
    [DAG_bxor] = ROWS(BINARY(bxor, s_xor_b64)),
    [DAG_select] = ROWS(
        {MATCH(OP(select, Z, X, ONCE(OP(iadd, X, IMM(1))))), EMIT(v_subb_co_u32, X, IMM(-1), Z)},
        {MATCH(OP(select, Z, ONCE(OP(iadd, X, IMM(1))), X)), EMIT(v_addc_co_u32, IMM(0), X, Z)},
        {MATCH(OP(select, Z, ONCE(OP(iadd, X, IMM(-1))), X)), EMIT(v_subb_co_u32, X, IMM(0), Z)}),

    /* v_mad_f32 rounds twice, so but for subnormals it is exact. */
    [DAG_fadd] = ROWS(
        {MATCH(OP(fadd, ONCE(OP(fmul, X, Y)), Z)), EMIT(v_mad_f32, X, Y, Z), RELAXED},
        BINARY(fadd, v_add_f32)),
    [DAG_fsub] = ROWS(
        {MATCH(FRACTION), EMIT(v_fract_f32, W), FAST_MATH},
        {MATCH(OP(fsub, Z, ONCE(OP(fmul, X, Y)))), EMIT(v_mad_f32, NEG(X), Y, Z), RELAXED},
        {MATCH(OP(fsub, ONCE(OP(fmul, X, Y)), Z)), EMIT(v_mad_f32, X, Y, NEG(Z)), RELAXED},
        BINARY(fsub, v_sub_f32)),
    [DAG_fmul] = ROWS(BINARY(fmul, v_mul_f32)),
    [DAG_ffma] = ROWS(
        {MATCH(OP(ffma, X, Y, Z)), EMIT(v_mad_f32, X, Y, Z), FAST_MATH},
        TERNARY(ffma, v_fma_f32)),
    [DAG_fdiv] = ROWS({MATCH(OP(fdiv, X, Y)), EMIT(v_mul_f32, X, DO(v_rcp_f32, Y)), FAST_MATH}),
    [DAG_fsqrt] = ROWS({MATCH(OP(fsqrt, X)), EMIT(v_sqrt_f32, X), FAST_MATH}),
    [DAG_fneg] = ROWS({MATCH(OP(fneg, X)), EMIT(v_xor_b32, IMM(0x80000000), X)}),
    [DAG_fabs] = ROWS({MATCH(OP(fabs, X)), EMIT(v_and_b32, IMM(0x7fffffff), X)}),
    [DAG_fmin] = ROWS(
        CLAMP(fmin, fmax, OP(flt, K0, K1), v_med3_f32),
        FUSED(fmin, fmin, v_min3_f32),
        {MATCH(OP(fmin, Z, ONCE(OP(fmin, X, Y)))), EMIT(v_min3_f32, X, Y, Z), CHEAP},
        BINARY(fmin, v_min_f32)),
    [DAG_fmax] = ROWS(
        FUSED(fmax, fmax, v_max3_f32),
        {MATCH(OP(fmax, Z, ONCE(OP(fmax, X, Y)))), EMIT(v_max3_f32, X, Y, Z), CHEAP},
        BINARY(fmax, v_max_f32)),
    [DAG_fsat] = ROWS({MATCH(OP(fsat, X)), EMIT(v_med3_f32, X, IMM(0), IMM(0x3f800000))}),
    [DAG_ffloor] = ROWS(UNARY(ffloor, v_floor_f32)),
    [DAG_fceil] = ROWS(UNARY(fceil, v_ceil_f32)),
    [DAG_ftrunc] = ROWS(UNARY(ftrunc, v_trunc_f32)),
    [DAG_fround] = ROWS(UNARY(fround, v_rndne_f32)),
    [DAG_fldexp] = ROWS(BINARY(fldexp, v_ldexp_f32)),
    [DAG_frcp] = ROWS({MATCH(OP(frcp, X)), EMIT(v_rcp_f32, X), RELAXED}),
    [DAG_frsq] = ROWS({MATCH(OP(frsq, X)), EMIT(v_rsq_f32, X), RELAXED}),
    [DAG_fexp2] = ROWS({MATCH(OP(fexp2, X)), EMIT(v_exp_f32, X), RELAXED}),
    [DAG_flog2] = ROWS({MATCH(OP(flog2, X)), EMIT(v_log_f32, X), RELAXED}),
    [DAG_fsin_turns] = ROWS(PERIODIC(fsin_turns, v_sin_f32)),
    [DAG_fcos_turns] = ROWS(PERIODIC(fcos_turns, v_cos_f32)),

    [DAG_dadd] = ROWS(BINARY(dadd, v_add_f64)),
    [DAG_dsub] = ROWS({MATCH(OP(dsub, X, Y)), EMIT(v_add_f64, X, NEG(Y))}),
    [DAG_dmul] = ROWS(BINARY(dmul, v_mul_f64)),
    [DAG_dfma] = ROWS(TERNARY(dfma, v_fma_f64)),
    [DAG_dmin] = ROWS(BINARY(dmin, v_min_f64)),
    [DAG_dmax] = ROWS(BINARY(dmax, v_max_f64)),
    [DAG_dfloor] = ROWS(UNARY(dfloor, v_floor_f64)),
    [DAG_dceil] = ROWS(UNARY(dceil, v_ceil_f64)),
    [DAG_dtrunc] = ROWS(UNARY(dtrunc, v_trunc_f64)),
    [DAG_dround] = ROWS(UNARY(dround, v_rndne_f64)),
    [DAG_dldexp] = ROWS(BINARY(dldexp, v_ldexp_f64)),

    [DAG_i2f] = ROWS(FROM_BYTE(i2f), UNARY(i2f, v_cvt_f32_i32)),
    [DAG_u2f] = ROWS(FROM_BYTE(u2f), UNARY(u2f, v_cvt_f32_u32)),
    [DAG_f2i] = ROWS(UNARY(f2i, v_cvt_i32_f32)),
    [DAG_f2u] = ROWS(UNARY(f2u, v_cvt_u32_f32)),
    [DAG_i2d] = ROWS(UNARY(i2d, v_cvt_f64_i32)),
    [DAG_u2d] = ROWS(UNARY(u2d, v_cvt_f64_u32)),
    [DAG_d2i] = ROWS(UNARY(d2i, v_cvt_i32_f64)),
    [DAG_d2u] = ROWS(UNARY(d2u, v_cvt_u32_f64)),
    [DAG_f2d] = ROWS(UNARY(f2d, v_cvt_f64_f32)),
    [DAG_d2f] = ROWS(UNARY(d2f, v_cvt_f32_f64)),
    [DAG_h2f] = ROWS(UNARY(h2f, v_cvt_f32_f16)),
    [DAG_f2h] = ROWS(UNARY(f2h, v_cvt_f16_f32)),
};

/* s_bfe takes the width in the upper half of its second operand. */
#define SCALAR_FIELD(op, instruction) \
    {MATCH(OP(op, X, K0, K1)), EMIT(instruction, X, OP(ior, OP(iand, K0, IMM(31)), OP(ishl, K1, IMM(16))))}, \
    {MATCH(OP(op, X, Y, K1)), EMIT(instruction, X, DO(s_or_b32, Y, OP(ishl, K1, IMM(16))))}, \
    {MATCH(OP(op, X, Y, Z)), EMIT(instruction, X, DO(s_or_b32, Y, DO(s_lshl_b32, Z, IMM(16))))}

const gcn_pattern *const gll_gcn_scalar_patterns[DAG_OP_COUNT] = {
    [DAG_iadd] = ROWS(
        {MATCH(OP(iadd, ONCE(OP(ishl, IMM(1), X)), IMM(-1))), EMIT(s_bfm_b32, X, IMM(0))},
        BINARY(iadd, s_add_u32)),
    [DAG_isub] = ROWS(BINARY(isub, s_sub_u32)),
    [DAG_imul] = ROWS(BINARY(imul, s_mul_i32)),
    [DAG_umul_high] = ROWS(BINARY(umul_high, s_mul_hi_u32)),
    [DAG_imul_high] = ROWS(BINARY(imul_high, s_mul_hi_i32)),
    [DAG_iand] = ROWS(
        {MATCH(OP(iand, X, ONCE(OP(inot, Y)))), EMIT(s_andn2_b32, X, Y)},
        BINARY(iand, s_and_b32)),
    [DAG_ior] = ROWS(BINARY(ior, s_or_b32)),
    [DAG_ixor] = ROWS(BINARY(ixor, s_xor_b32)),
    [DAG_inot] = ROWS(UNARY(inot, s_not_b32)),
    [DAG_ishl] = ROWS(
        {MATCH(OP(ishl, LOW_ONES(X), Y)), EMIT(s_bfm_b32, X, Y)},
        BINARY(ishl, s_lshl_b32)),
    [DAG_ushr] = ROWS(BINARY(ushr, s_lshr_b32)),
    [DAG_ishr] = ROWS(BINARY(ishr, s_ashr_i32)),
    [DAG_imin] = ROWS(BINARY(imin, s_min_i32)),
    [DAG_imax] = ROWS(BINARY(imax, s_max_i32)),
    [DAG_umin] = ROWS(BINARY(umin, s_min_u32)),
    [DAG_umax] = ROWS(BINARY(umax, s_max_u32)),
    [DAG_iabs] = ROWS(UNARY(iabs, s_abs_i32)),
    [DAG_bit_count] = ROWS(UNARY(bit_count, s_bcnt1_i32_b32)),
    [DAG_bit_reverse] = ROWS(UNARY(bit_reverse, s_brev_b32)),
    [DAG_find_lsb] = ROWS(UNARY(find_lsb, s_ff1_i32_b32)),
    [DAG_count_zeros] = ROWS(UNARY(count_zeros, s_flbit_i32_b32)),
    [DAG_bit_select] = ROWS(
        {MATCH(OP(bit_select, X, Y, Z)), EMIT(s_or_b32, DO(s_and_b32, Y, X), DO(s_andn2_b32, Z, X))}),
    [DAG_ufield] = ROWS(SCALAR_FIELD(ufield, s_bfe_u32)),
    [DAG_ifield] = ROWS(
        {MATCH(OP(ifield, X, IMM(0), IMM(8))), EMIT(s_sext_i32_i8, X)},
        {MATCH(OP(ifield, X, IMM(0), IMM(16))), EMIT(s_sext_i32_i16, X)},
        SCALAR_FIELD(ifield, s_bfe_i32)),
};
/* clang-format on */
