/* The helpers that the meanings in ops.def call, in the evaluator and in the DAG's folder. */
#ifndef GLL_IR_MEANING_H
#define GLL_IR_MEANING_H

#include "util/number.h"

#include <math.h>

/* The scalar type that an operation works on. */
typedef struct scalar_info {
    unsigned width;
    bool is_signed;
    bool has_third_operand;
    uint64_t mask;     /* of its width */
    uint64_t sign_bit; /* its highest */
} scalar_info;

static inline bool less(scalar_info t, uint64_t a, uint64_t b)
{
    return t.is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static inline uint64_t shift_right(scalar_info t, uint64_t a, uint64_t count)
{
    return t.is_signed ? (uint64_t)((int64_t)a >> count) : a >> count;
}

/* The low `width` bits, extended by the type's sign. */
static inline uint64_t extend(scalar_info t, uint64_t a, unsigned width)
{
    return t.is_signed ? (uint64_t)util_sign_extend(a, width) : a & util_low_mask(width);
}

static inline uint64_t quotient_of(scalar_info t, uint64_t a, uint64_t b)
{
    if (b == 0)
        return UINT64_MAX;
    if (!t.is_signed)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static inline uint64_t reverse_bits(scalar_info t, uint64_t a)
{
    a = (a & 0x5555555555555555u) << 1 | (a >> 1 & 0x5555555555555555u);
    a = (a & 0x3333333333333333u) << 2 | (a >> 2 & 0x3333333333333333u);
    a = (a & 0x0f0f0f0f0f0f0f0fu) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0fu);
    return __builtin_bswap64(a) >> (64 - t.width);
}

static inline bool is_field(scalar_info t, uint64_t offset, uint64_t bits)
{
    return bits > 0 && bits <= t.width && offset <= t.width - bits;
}

static inline uint64_t extract_field(scalar_info t, uint64_t a, uint64_t offset, uint64_t bits)
{
    return is_field(t, offset, bits) ? extend(t, a >> offset, (unsigned)bits) : 0;
}

static inline uint64_t insert_field(scalar_info t, uint64_t base, uint64_t field, uint64_t offset,
                                    uint64_t bits)
{
    if (!is_field(t, offset, bits))
        return base;
    uint64_t mask = util_low_mask((unsigned)bits) << offset;
    return (base & ~mask) | (field << offset & mask);
}

__extension__ typedef __int128 exact_sum;

/* a + sign * b, exactly, and then clamped to the range of the saturation width. */
static inline uint64_t saturate(scalar_info t, uint64_t a, int sign, uint64_t b, uint64_t third)
{
    unsigned width = t.has_third_operand ? (unsigned)third : t.width;
    a = extend(t, a, width);
    b = extend(t, b, width);
    exact_sum sum =
        t.is_signed ? (int64_t)a + sign * (exact_sum)(int64_t)b : a + sign * (exact_sum)b;
    exact_sum highest = util_low_mask(width - t.is_signed);
    exact_sum lowest = t.is_signed ? -highest - 1 : 0;
    return (uint64_t)UTIL_MAX(lowest, UTIL_MIN(sum, highest));
}

/* Rounds to the type. For + - * / and sqrt, a double has so many more digits than a float that
 * rounding to it first changes nothing (Figueroa, "When is double rounding innocuous?", 1995). */
static inline double rounded(scalar_info t, double x)
{
    return util_float_value(util_float_round(x, t.width), t.width);
}

static inline double fused(scalar_info t, double x, double y, double z)
{
    return t.width == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
}

static inline double significand_of(double x)
{
    int exponent;
    return frexp(x, &exponent);
}

static inline int exponent_of(double x)
{
    int exponent = 0;
    if (isfinite(x))
        frexp(x, &exponent);
    return exponent;
}

#endif
