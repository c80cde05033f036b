/* Converts scalars between text, values and bits. A long double holds every one exactly. */
#include "cli/execute/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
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

static uint64_t all_ones(gll_scalar scalar)
{
    return UINT64_MAX >> (64 - scalars[scalar].width);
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

/* ---- Values ---- */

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
    uint64_t largest = all_ones(scalar) >> scalars[scalar].is_signed;
    if (value >= 0)
        return value < largest ? (uint64_t)value : largest;
    if (!scalars[scalar].is_signed || isnan(value))
        return 0;
    return -(-value <= largest ? (uint64_t)-value : largest + 1) & all_ones(scalar);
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

/* ---- Text ---- */

static bool is_plain_hexadecimal(const char *text)
{
    return text[0] == '0' && tolower((unsigned char)text[1]) == 'x' && !strpbrk(text, ".pP");
}

/* As in GLSL, any pattern of bits may be written with either sign. */
static bool parse_integer(gll_scalar scalar, const char *text, uint64_t *bits)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(text, &end, is_plain_hexadecimal(text) ? 16 : 10);
    end += tolower((unsigned char)*end) == 'u';
    uint64_t most = negative ? all_ones(scalar) / 2 + 1 : all_ones(scalar);
    *bits = (negative ? -magnitude : magnitude) & all_ones(scalar);
    return *end == '\0' && errno == 0 && magnitude <= most;
}

static bool parse_float(gll_scalar scalar, const char *text, uint64_t *bits)
{
    if (is_plain_hexadecimal(text))
        return parse_integer(scalar, text, bits);
    char *end;
    long double value = scalar == GLL_FLOAT ? strtof(text, &end) : strtod(text, &end);
    *bits = scalar_from_value(scalar, value);
    return end != text && !is_plain_hexadecimal(text + 1) &&
           (*end == '\0' || strcmp(end, "f") == 0 || strcmp(end, "lf") == 0);
}

bool scalar_parse(gll_scalar scalar, const char *text, uint64_t *bits)
{
    if (scalar == GLL_BOOL) {
        *bits = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
        return *bits || strcmp(text, "false") == 0 || strcmp(text, "0") == 0;
    }
    if (*text == '\0')
        return false;
    return scalar_is_float(scalar) ? parse_float(scalar, text, bits)
                                   : parse_integer(scalar, text, bits);
}

void scalar_format(gll_scalar scalar, uint64_t bits, char text[SCALAR_TEXT_SIZE])
{
    long double value = scalar_value(scalar, bits);
    if (scalar == GLL_BOOL || isnan(value)) {
        snprintf(text, SCALAR_TEXT_SIZE, "%s", isnan(value) ? "nan" : bits ? "true" : "false");
        return;
    }
    if (!scalar_is_float(scalar) || (value == truncl(value) && fabsl(value) < 1e15L)) {
        snprintf(text, SCALAR_TEXT_SIZE, "%.0Lf", value);
        return;
    }
    uint64_t read_back = ~bits;
    for (int digits = 1; digits <= 17 && read_back != bits; digits++) {
        snprintf(text, SCALAR_TEXT_SIZE, "%.*Lg", digits, value);
        parse_float(scalar, text, &read_back);
    }
}
