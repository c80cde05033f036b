/* Converts scalars between values and bits. A long double holds every one exactly. */
#include "pipeline/scalar.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned width;
    bool is_signed;
} scalars[] = {
    [GLL_BOOL] = {"bool", 32, false},       [GLL_INT8] = {"int8_t", 8, true},
    [GLL_UINT8] = {"uint8_t", 8, false},    [GLL_INT16] = {"int16_t", 16, true},
    [GLL_UINT16] = {"uint16_t", 16, false}, [GLL_INT] = {"int", 32, true},
    [GLL_UINT] = {"uint", 32, false},       [GLL_INT64] = {"int64_t", 64, true},
    [GLL_UINT64] = {"uint64_t", 64, false}, [GLL_FLOAT16] = {"float16_t", 16, true},
    [GLL_FLOAT] = {"float", 32, true},      [GLL_DOUBLE] = {"double", 64, true},
};

enum { HALF_FRACTION_BITS = 10, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_SIGN = 0x8000 };

const char *scalar_name(gll_scalar scalar)
{
    return scalars[scalar].name;
}

size_t scalar_size(gll_scalar scalar)
{
    return scalars[scalar].width / 8;
}

bool scalar_is_float(gll_scalar scalar)
{
    return scalar >= GLL_FLOAT16;
}

uint64_t scalar_mask(gll_scalar scalar)
{
    return UINT64_MAX >> (64 - scalars[scalar].width);
}

uint64_t scalar_largest(gll_scalar scalar)
{
    return scalar_mask(scalar) >> scalars[scalar].is_signed;
}

uint64_t scalar_load(gll_scalar scalar, const void *address)
{
    uint64_t bits = 0;
    memcpy(&bits, address, scalar_size(scalar));
    return bits;
}

void scalar_store(gll_scalar scalar, void *address, uint64_t bits)
{
    memcpy(address, &bits, scalar_size(scalar));
}

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits & HALF_INFINITY) >> HALF_FRACTION_BITS;
    int fraction = (int)(bits & 0x3ff);
    double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                       : exponent == 0  ? ldexp(fraction, -24)
                                        : ldexp(fraction + 0x400, exponent - 25);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static uint64_t half_bits(long double value)
{
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    long double magnitude = fabsl(value);
    if (!(magnitude < 65520))
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);

    /* The significand's leading one, and a carry out of it, add themselves to the exponent. */
    int exponent = magnitude < 0x1p-14L ? -14 : ilogbl(magnitude);
    uint64_t significand = (uint64_t)nearbyintl(ldexpl(magnitude, HALF_FRACTION_BITS - exponent));
    return sign | (((uint64_t)(exponent + 14) << HALF_FRACTION_BITS) + significand);
}

typedef union float_bits {
    uint64_t bits;
    float as_float;
    double as_double;
} float_bits;

long double scalar_value(gll_scalar scalar, uint64_t bits)
{
    float_bits both = {.bits = bits};
    unsigned spare = 64 - scalars[scalar].width;
    switch (scalar) {
    case GLL_BOOL: return bits != 0;
    case GLL_FLOAT16: return half_value(bits);
    case GLL_FLOAT: return both.as_float;
    case GLL_DOUBLE: return both.as_double;
    default:
        return scalars[scalar].is_signed ? (long double)((int64_t)(bits << spare) >> spare) : bits;
    }
}

static uint64_t integer_bits(gll_scalar scalar, long double value)
{
    uint64_t largest = scalar_largest(scalar);
    if (value >= 0)
        return value < largest ? (uint64_t)value : largest;
    if (!scalars[scalar].is_signed || isnan(value))
        return 0;
    return -(-value <= largest ? (uint64_t)-value : largest + 1) & scalar_mask(scalar);
}

uint64_t scalar_from_value(gll_scalar scalar, long double value)
{
    float_bits both = {.bits = 0};
    switch (scalar) {
    case GLL_BOOL: return value != 0;
    case GLL_FLOAT16: return half_bits(value);
    case GLL_FLOAT: both.as_float = (float)value; return both.bits & UINT32_MAX;
    case GLL_DOUBLE: both.as_double = (double)value; return both.bits;
    default: return integer_bits(scalar, value);
    }
}
