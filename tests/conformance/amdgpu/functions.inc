/* Straight-line C functions, for llc_test.py. It compiles them for the host and, through llc, for
 * each chip, and the simulator must agree with the host.
 *
 * A name starts with the kind of its result: w for a word, l for 64 bits, f and d for floats, and
 * n for a float that need only be near. The arguments are a, b and c as words, i, j and k signed,
 * x, y and z as floats, A, B and C as 64 bits, and X, Y and Z as doubles. */
typedef unsigned u32;
typedef unsigned long long u64;
typedef long long i64;
typedef short shorts __attribute__((ext_vector_type(2)));

#define AS(type, value) ({ union { __typeof__(value) from; type to; } both; both.from = value; both.to; })
#define MIN(p, q) ({ __auto_type p_ = p; __auto_type q_ = q; p_ < q_ ? p_ : q_; })
#define MAX(p, q) ({ __auto_type r_ = p; __auto_type s_ = q; r_ > s_ ? r_ : s_; })
#define CLAMP(p, low, high) MIN(MAX(p, low), high)

#ifdef __AMDGCN__
#define EITHER(chip, host) (chip)
#define UNIFORM(word) (u32) __builtin_amdgcn_readfirstlane(word)
#else
#define EITHER(chip, host) (host)
#define UNIFORM(word) (u32)(word)
#endif
#define GENERATION(least, chip, host) GENERATION_##least(chip, host)
#if GFX >= 8
#define GENERATION_8 EITHER
#else
#define GENERATION_8(chip, host) (host)
#endif

#define CASE(name, value)                                                                          \
    u64 name(u64 A, u64 B, u64 C)                                                                  \
    {                                                                                              \
        u32 a = A, b = B, c = C;                                                                   \
        int i = a, j = b, k = c;                                                                   \
        float x = AS(float, a), y = AS(float, b), z = AS(float, c);                                \
        double X = AS(double, A), Y = AS(double, B), Z = AS(double, C);                            \
        return value;                                                                              \
    }
#define WORD(name, value) CASE(w_##name, (u32)(value))
#define LONG(name, value) CASE(l_##name, (u64)(value))
#define FLOAT(name, value) CASE(f_##name, AS(u32, (float)(value)))
#define NEAR(name, value) CASE(n_##name, AS(u32, (float)(value)))
#define DOUBLE(name, value) CASE(d_##name, AS(u64, (double)(value)))
/* The test gives these the same arguments in every lane. */
#define ON_SCALARS(name, value)                                                                    \
    static inline __attribute__((always_inline)) CASE(inner_##name, value)                         \
    CASE(l_uniform_##name, inner_##name(UNIFORM(a) | (u64)UNIFORM(A >> 32) << 32,                  \
                                        UNIFORM(b) | (u64)UNIFORM(B >> 32) << 32, UNIFORM(c)))
#define BOTH(name, value) WORD(name, value) ON_SCALARS(name, (u32)(value))
#define BOTH_LONG(name, value) LONG(name, value) ON_SCALARS(long_##name, value)

#define INTRINSIC(type, name, spelling, ...) type name(__VA_ARGS__) __asm("llvm." spelling);
INTRINSIC(float, mad, "amdgcn.fmad.ftz.f32", float, float, float)
INTRINSIC(u32, unsigned_least, "umin.i32", u32, u32)
INTRINSIC(u32, unsigned_greatest, "umax.i32", u32, u32)
INTRINSIC(int, signed_least, "smin.i32", int, int)
INTRINSIC(int, leading_signs, "amdgcn.sffbh.i32", int)
INTRINSIC(u32, permute, "amdgcn.perm", u32, u32, u32)
INTRINSIC(u32, read_lane, "amdgcn.readlane", u32, u32)
INTRINSIC(u32, write_lane, "amdgcn.writelane", u32, u32, u32)
INTRINSIC(float, from_half, "convert.from.fp16.f32", short)
INTRINSIC(short, to_half, "convert.to.fp16.f32", float)

u32 field_mask(u32 width, u32 offset); /* see llc_test.py */

static inline float flush(float x)
{
    return __builtin_fabsf(x) < 0x1p-126f ? __builtin_copysignf(0, x) : x;
}

#define FLUSHED_MAD(x, y, z) EITHER(mad(x, y, z), flush(flush(flush(x) * flush(y)) + flush(z)))
#define SIGNED_24(word) ((int)((word) << 8) >> 8)
#define NORM(x, low, scale) (x != x ? 0u : (int)__builtin_rintf(CLAMP(x, low, 1) * scale) & 0xffffu)
#define FINITE(value) (__builtin_fabs(value) < __builtin_inf() ? (value) : 1)
#define WITHIN(value, low, high) ((value) > (low) && (value) < (high) ? (value) : 0)

BOTH(add, a + b)
BOTH(subtract, a - b)
BOTH(multiply, a * b)
BOTH(high, (u64)a * b >> 32)
BOTH(signed_high, (i64)i * j >> 32)
BOTH(logic, (a & b) ^ (b | c))
BOTH(not, ~a)
BOTH(and_not, a & ~b)
BOTH(left, a << (b & 31))
BOTH(right, a >> (b & 31))
BOTH(signed_right, i >> (b & 31))
BOTH(least, MIN(a, b) - MIN(j, k))
BOTH(greatest, MAX(a, b) - MAX(j, k))
BOTH(absolute, i < 0 ? -a : a)
BOTH(count, __builtin_popcount(a) + b)
BOTH(reverse, __builtin_bitreverse32(a))
BOTH(lowest, a ? __builtin_ctz(a) : -1)
BOTH(leading, a ? __builtin_clz(a) : -1)
BOTH(field, a >> 5 & 0x7ff)
BOTH(signed_field, (int)(a << 9) >> 20)
BOTH(extend, (signed char)a ^ (short)b)
BOTH(ones, EITHER(field_mask(a >> 27, b >> 27), ((1u << (a >> 27)) - 1) << (b >> 27)))
BOTH(choose_equal, a == b ? c : 1234)
BOTH(choose_less, i < j ? c : 1234)
BOTH(choose_below, a < b ? c : 1234)
BOTH(choose_either, a < b || j < k ? c : 1234)
BOTH(choose_both, a < b && j < k ? c : 1234)
BOTH(choose_one, (a < b) != (j < k) ? c : 1234)
BOTH_LONG(add, A + B)
BOTH_LONG(subtract, A - B)
BOTH_LONG(choose, a < b ? A : B)
BOTH_LONG(and_not, A & ~B)
BOTH_LONG(left, A << (c & 63))
BOTH_LONG(right, A >> (c & 63))
BOTH_LONG(signed_right, (i64)A >> (c & 63))
LONG(multiply_add, (u64)a * b + C)
LONG(from_constant, A - 0x123456789)
WORD(long_less, (i64)A < (i64)C)
WORD(uniform_less, a - UNIFORM(b))
LONG(uniform_less, A - (UNIFORM(b) | (u64)UNIFORM(c) << 32))
WORD(uniform_lanes, EITHER(read_lane(write_lane(UNIFORM(a), 5, b), 5) - read_lane(write_lane(UNIFORM(a), 5, b), 0), a - b))
WORD(least_and_greatest, unsigned_least(a, b) * unsigned_greatest(b, c) - signed_least(i, k))
LONG(scalar_constant, A ^ EITHER(({ __asm("" : "=s"(B) : "0"(-5ll)); B; }), -5ll))
ON_SCALARS(choose_unequal, (a != b ? c : 1234) * (i >= j ? 77 : k))
ON_SCALARS(choose_by_both, (a != b) ^ (i >= k) ? c : 1234)
ON_SCALARS(and_not_twice, (a & ~b) * (c & ~a))
WORD(less_borrow, a - (b < c))
WORD(constant_left, 1234567u << (a & 31))
WORD(constant_right, 1234567u >> (a & 31))
WORD(constant_signed_right, -1234567 >> (a & 31))
WORD(insert, (a & b) | (~a & c))
WORD(rotate, __builtin_rotateright32(a, b))
WORD(funnel, a << 9 | b >> 23)
WORD(variable_field, EITHER(__builtin_amdgcn_ubfe(a, b, c), a >> (b & 31) & ((1u << (c & 31)) - 1)))
WORD(permute, GENERATION(8, permute(a, b, 0x05000c07), (a << 16 & 0xff000000) | (b << 16 & 0xff0000) | a >> 24))
WORD(unsigned_24, (a & 0xffffff) * (b & 0xffffff))
WORD(unsigned_24_add, (a >> 8) * (b >> 8) + c)
WORD(signed_24, (u32)SIGNED_24(a) * SIGNED_24(b))
WORD(signed_24_add, (u32)SIGNED_24(a) * SIGNED_24(b) + c)
WORD(distance, (a > b ? a - b : b - a) + c)
WORD(least_of_3, MIN(MIN(a, b), c) - MIN(MIN(i, j), k))
WORD(greatest_of_3, MAX(MAX(a, b), c) - MAX(MAX(i, j), k))
WORD(clamp, CLAMP(a, 10u, 100000u) - CLAMP(j, -10, 100000))
WORD(add_3, a + b + c)
WORD(shift_add, (a << 5) + b)
WORD(add_shift, (a + b) << (c & 31))
WORD(shift_or, a << (b & 31) | c)
WORD(and_or, (a & b) | c)
WORD(or_3, a | b | c)
WORD(xor_add, (a ^ b) + c)
WORD(parts, (a >> 16) + (signed char)(b >> 8))
WORD(pack_signed, EITHER(AS(u32, __builtin_amdgcn_cvt_pk_i16(i, j)), (CLAMP(i, -32768, 32767) & 0xffff) | (u32)CLAMP(j, -32768, 32767) << 16))
WORD(pack_snorm, EITHER(AS(u32, __builtin_amdgcn_cvt_pknorm_i16(x, y)), NORM(x, -1, 32767) | NORM(y, -1, 32767) << 16))
WORD(pack_unorm, EITHER(AS(u32, __builtin_amdgcn_cvt_pknorm_u16(x, y)), NORM(x, 0, 65535) | NORM(y, 0, 65535) << 16))
WORD(signed_leading, EITHER(leading_signs(i), (i ^ i >> 31) ? __builtin_clz(i ^ i >> 31) : -1))
WORD(pack_unsigned, EITHER(AS(u32, __builtin_amdgcn_cvt_pk_u16(a, b)), MIN(a, 0xffffu) | MIN(b, 0xffffu) << 16))

/* gfx6 and gfx8 make the signed ones of instructions that we never select. */
#define EXACT(type, op, low, high, shift) (u32) CLAMP((i64)(type)(a >> shift) op(type)(b >> shift), (i64)(low), (i64)(high))
#define SATURATING(name, op, word, half, low, high)                                                \
    INTRINSIC(u32, name##_word, #name ".sat.i32", u32, u32)                                        \
    INTRINSIC(short, name##_half, #name ".sat.i16", short, short)                                  \
    INTRINSIC(shorts, name##_pair, #name ".sat.v2i16", shorts, shorts)                             \
    WORD(name##_32, EITHER(name##_word(a, b), EXACT(word, op, (low) * 65536ll, (high) * 65536ll + 65535, 0))) \
    WORD(name##_16, EITHER(name##_half(a, b), EXACT(half, op, low, high, 0)) & 0xffff)             \
    WORD(name##_2x16, EITHER(AS(u32, name##_pair(AS(shorts, a), AS(shorts, b))),                   \
                             (EXACT(half, op, low, high, 0) & 0xffff) | EXACT(half, op, low, high, 16) << 16))
SATURATING(uadd, +, u32, unsigned short, 0, 65535)
SATURATING(usub, -, u32, unsigned short, 0, 65535)
#if GFX == 9
SATURATING(sadd, +, int, short, -32768, 32767)
SATURATING(ssub, -, int, short, -32768, 32767)
#endif

WORD(compare, (x < y) + 2 * (x <= z) + 4 * (y == z) + 8 * !(z < x) + 16 * (x != y))
WORD(compare_double, (X < Y) + 2 * (X <= Z) + 4 * (Y == Z) + 8 * !(Z < X) + 16 * (X != Y))
WORD(class, EITHER(__builtin_amdgcn_classf(x, 0x94), x == -__builtin_inff() || (x != 0 && flush(x) == 0)))
WORD(class_double, EITHER(__builtin_amdgcn_class(X, 0x148), X == X && (X > 0 ? X >= 0x1p-1022 && X < __builtin_inf() : X == 0 ? A == 0 : X <= -0x1p-1022 && X > -__builtin_inf())))
FLOAT(add, x + y)
FLOAT(subtract, x - y)
FLOAT(uniform_less, x - (b = UNIFORM(b), AS(float, b)))
FLOAT(modifiers, -__builtin_fabsf(x) * y)
FLOAT(choose, a < b ? -x : __builtin_fabsf(z))
FLOAT(saturate, __builtin_fminf(__builtin_fmaxf(x * y, 0), 1) + 1)
FLOAT(fused, __builtin_fmaf(x, y, z))
FLOAT(mad, FLUSHED_MAD(x, y, z))
FLOAT(mac, FLUSHED_MAD(x, y, z) * 3)
FLOAT(mad_factor, FLUSHED_MAD(x, 1.25f, z))
FLOAT(mad_addend, FLUSHED_MAD(x, y, 1.25f))
FLOAT(least, __builtin_fminf(x * 3, y * 3) + 0)
FLOAT(greatest, __builtin_fmaxf(x * 3, y * 3) + 0)
FLOAT(least_of_3, __builtin_fminf(__builtin_fminf(x * 3, y * 3), z * 3) + 0)
FLOAT(greatest_of_3, __builtin_fmaxf(__builtin_fmaxf(x * 3, y * 3), z * 3) + 0)
FLOAT(clamp, __builtin_fminf(__builtin_fmaxf(x * 3, -2), 4))
FLOAT(floor, __builtin_floorf(x))
FLOAT(ceil, __builtin_ceilf(x))
FLOAT(trunc, __builtin_truncf(x))
FLOAT(round, __builtin_rintf(x))
FLOAT(fract, EITHER(__builtin_amdgcn_fractf(x), x - __builtin_floorf(x) == 1 ? 0x1.fffffep-1f : x - __builtin_floorf(x)))
FLOAT(divide, x / y)
FLOAT(root, __builtin_sqrtf(x))
FLOAT(ldexp, EITHER(__builtin_amdgcn_ldexpf, __builtin_ldexpf)(x, j >> 23))
FLOAT(significand, EITHER(__builtin_amdgcn_frexp_mantf((float)FINITE(x)), __builtin_frexpf(FINITE(x), &i)))
WORD(exponent, EITHER(__builtin_amdgcn_frexp_expf((float)FINITE(x)), (__builtin_frexpf(FINITE(x), &i), i)))
NEAR(reciprocal, EITHER(__builtin_amdgcn_rcpf(x), flush(1 / flush(x))))
NEAR(reciprocal_root, EITHER(__builtin_amdgcn_rsqf(x), 1 / __builtin_sqrtf(flush(x))))
NEAR(exp2, __builtin_exp2f(x))
NEAR(log2, __builtin_log2f(x))
NEAR(sin, __builtin_sinf(WITHIN(x, -3, 3)))
NEAR(cos, __builtin_cosf(WITHIN(x, -1.5f, 1.5f)))
DOUBLE(add, X - Y)
DOUBLE(multiply, X * __builtin_fabs(Y))
DOUBLE(fused, __builtin_fma(X, Y, Z))
DOUBLE(least, __builtin_fmin(X * 3, Y * 3) + 0)
DOUBLE(greatest, __builtin_fmax(X * 3, Y * 3) + 0)
DOUBLE(divide, X / Y)
DOUBLE(root, __builtin_sqrt(X))
DOUBLE(ldexp, EITHER(__builtin_amdgcn_ldexp, __builtin_ldexp)(X, j >> 20))
DOUBLE(significand, EITHER(__builtin_amdgcn_frexp_mant(FINITE(X)), __builtin_frexp(FINITE(X), &i)))
WORD(exponent_double, EITHER(__builtin_amdgcn_frexp_exp(FINITE(X)), (__builtin_frexp(FINITE(X), &i), i)))
#if GFX >= 8
DOUBLE(floor, __builtin_floor(X))
DOUBLE(ceil, __builtin_ceil(X))
DOUBLE(trunc, __builtin_trunc(X))
DOUBLE(round, __builtin_rint(X))
#endif

/* A value goes to other lanes, and comes back by another instruction. */
#define LANE __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#define SWIZZLE(value, keep, flip) __builtin_amdgcn_ds_swizzle(value, (flip) << 10 | (keep))
WORD(swizzle, EITHER(SWIZZLE(SWIZZLE(a, 31, 21) + SWIZZLE(LANE, 25, 7) - ((LANE & 57) ^ 7), 31, 21), a))
#if GFX >= 8
WORD(lane_permute, EITHER(__builtin_amdgcn_ds_bpermute(4 * (LANE ^ 13), SWIZZLE(a, 31, 13)), a))
#endif

FLOAT(from_signed, i)
FLOAT(from_unsigned, a)
FLOAT(from_bytes, ((float)(a & 255) * 3 - (float)(a >> 8 & 255)) * (float)(a >> 16 & 255) - (float)(a >> 24))
FLOAT(from_double, X)
FLOAT(from_half, from_half(a))
FLOAT(through_half, from_half(to_half(x) ^ (b & 0x8000)))
DOUBLE(from_signed, i)
DOUBLE(from_unsigned, a)
DOUBLE(from_float, x)
WORD(to_signed, (int)WITHIN(x, -0x1p31f, 0x1p31f))
WORD(to_unsigned, (u32)WITHIN(x, 0, 0x1p32f))
WORD(double_to_signed, (int)WITHIN(X, -0x1p31, 0x1p31))
WORD(double_to_unsigned, (u32)WITHIN(X, 0, 0x1p32))
