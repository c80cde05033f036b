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

/* a + sign * b, exactly, and then clamped to the range of the saturation width. */
static inline uint64_t saturate(scalar_info t, uint64_t a, int sign, uint64_t b, uint64_t third)
{
    unsigned width = t.has_third_operand ? (unsigned)third : t.width;
    a = extend(t, a, width);
    b = extend(t, b, width);
    uint64_t highest = util_low_mask(width - t.is_signed), lowest = t.is_signed ? ~highest : 0;
    bool is_negative = less(t, b, 0);
    uint64_t distance = is_negative ? -b : b;
    if (is_negative == (sign < 0))
        return distance > highest - a ? highest : a + distance;
    return distance > a - lowest ? lowest : a - distance;
}

/* The bits of a computed float. Processors differ in the sign and the payload of the NaNs that they
 * make, so each NaN becomes the positive quiet one. Conversions do without this: every processor
 * keeps the sign there, and lowerings rely on it. */
static inline uint64_t result_bits(double value, unsigned width)
{
    return util_float_round(isnan(value) ? NAN : value, width);
}

/* Whether a few units in the last place could change the float that a double rounds to. */
static inline bool is_near_tie(double x)
{
    return (float)(fabs(x) * (1 - 0x1p-50)) < (float)(fabs(x) * (1 + 0x1p-50));
}

/* Calls a function that C libraries round differently, for a result that becomes a float. Where
 * the difference could show, the function's long double form decides. */
#define LIBM(function, ...)                                                                        \
    (is_near_tie(function(__VA_ARGS__)) ? (double)function##l(__VA_ARGS__) : function(__VA_ARGS__))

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
