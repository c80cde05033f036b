/* Conversions of numbers. Short decimals take Clinger's exact fast path ("How to read floating
 * point numbers accurately", 1990); the C library does the rest. */
#include "util/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_EXACT_DIGITS = 15, LONGEST_NUMBER = 1100 };

static const double POWERS_OF_TEN[MAX_EXACT_DIGITS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

uint16_t gll_half_from_double(double value)
{
    uint16_t sign = signbit(value) ? 0x8000 : 0;
    double magnitude = fabs(value);
    if (isnan(value))
        return sign | 0x7e00;
    if (magnitude >= 65520)
        return sign | 0x7c00;

    /* Counted in units of the last place, a carry out of the fraction raises the exponent. */
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    int units = (int)nearbyint(ldexp(magnitude, 10 - exponent));
    return (uint16_t)(sign | (((exponent + 14) << 10) + units));
}

double gll_half_to_double(uint16_t bits)
{
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 0x3ff;
    double magnitude = ldexp(exponent ? fraction + 0x400 : fraction, UTIL_MAX(exponent, 1) - 25);
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -magnitude : magnitude;
}

/* Rounds digits / 10^decimals. The quotient is the nearest double; rounding that again to a float
 * is harmless unless it lies halfway between two floats. */
static bool round_decimal(uint64_t digits, unsigned decimals, unsigned width, uint64_t *bits)
{
    double quotient = (double)digits / POWERS_OF_TEN[decimals];
    *bits = util_float_round(quotient, width);
    return width != 32 || (util_double_bits(quotient) & util_low_mask(29)) != 1u << 28;
}

static bool parse_short_decimal(const char *text, size_t length, unsigned width, uint64_t *bits)
{
    bool negative = text[0] == '-';
    uint64_t digits = 0;
    unsigned count = 0, decimals = 0;
    bool after_point = false;
    for (size_t i = negative; i < length; i++) {
        if (text[i] == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (text[i] < '0' || text[i] > '9' || ++count > MAX_EXACT_DIGITS)
            return false;
        digits = digits * 10 + (uint64_t)(text[i] - '0');
        decimals += after_point;
    }
    if (count == 0 || !round_decimal(digits, decimals, width, bits))
        return false;
    *bits |= (uint64_t)negative << (width - 1);
    return true;
}

/* Switches this thread to the "C" locale, and returns what restore_locale needs. */
static locale_t use_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void restore_locale(locale_t previous)
{
    locale_t ours = uselocale(previous);
    if (ours != previous)
        freelocale(ours);
}

static bool parse_with_libc(const char *text, size_t length, unsigned width, uint64_t *bits)
{
    char terminated[LONGEST_NUMBER + 1], *end;
    if (length > LONGEST_NUMBER)
        return false;
    memcpy(terminated, text, length);
    terminated[length] = '\0';

    locale_t previous = use_c_locale();
    *bits = width == 32 ? util_float_bits(strtof(terminated, &end))
                        : util_float_round(strtod(terminated, &end), width);
    restore_locale(previous);
    return end == terminated + length;
}

bool gll_parse_float(const char *text, size_t length, unsigned width, uint64_t *bits)
{
    if (length > 4 && !memcmp(text, "nan:", 4)) {
        bool negative;
        return gll_parse_integer(text + 4, length - 4, &negative, bits) && !negative &&
               *bits <= util_low_mask(width) && isnan(util_float_value(*bits, width));
    }
    return length > 0 && (parse_short_decimal(text, length, width, bits) ||
                          parse_with_libc(text, length, width, bits));
}

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    c |= 0x20;
    return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : 16;
}

bool gll_parse_integer(const char *text, size_t length, bool *negative, uint64_t *magnitude)
{
    *negative = length > 0 && text[0] == '-';
    size_t i = length > 0 && (text[0] == '-' || text[0] == '+');
    unsigned radix = 10;
    if (length - i > 2 && text[i] == '0' && (text[i + 1] | 0x20) == 'x') {
        radix = 16;
        i += 2;
    }
    if (i == length)
        return false;
    for (*magnitude = 0; i < length; i++) {
        unsigned digit = digit_value(text[i]);
        if (digit >= radix || __builtin_mul_overflow(*magnitude, radix, magnitude) ||
            __builtin_add_overflow(*magnitude, digit, magnitude))
            return false;
    }
    return true;
}

/* Writes digits / 10^decimals. */
static void put_decimal(util_text *text, uint64_t digits, unsigned decimals)
{
    char fraction[1 + MAX_EXACT_DIGITS] = {'.'};
    for (unsigned i = decimals; i > 0; i--, digits /= 10)
        fraction[i] = (char)('0' + digits % 10);
    gll_text_unsigned(text, digits);
    util_put_first(text, fraction, sizeof fraction, decimals ? 1 + decimals : 0);
}

/* Writes a non-negative float with the fewest decimals, if plain notation suits it. */
static bool put_short_decimal(util_text *text, uint64_t bits, unsigned width)
{
    double value = util_float_value(bits, width);
    if (value >= 1e10 || (value < 1e-5 && value != 0))
        return false;
    for (unsigned decimals = 1; decimals < MAX_EXACT_DIGITS; decimals++) {
        double scaled = value * POWERS_OF_TEN[decimals];
        if (scaled >= POWERS_OF_TEN[MAX_EXACT_DIGITS])
            break;
        uint64_t digits = (uint64_t)llrint(scaled), read_back;
        if (!round_decimal(digits, decimals, width, &read_back) || read_back != bits)
            continue;

        put_decimal(text, digits, decimals);
        return true;
    }
    return false;
}

/* Writes a positive float in scientific notation. Double arithmetic is off by a few of its last
 * places at most, which matters only next to the middle between two floats. */
static bool put_scientific_float(util_text *text, uint32_t bits)
{
    enum { MOST_DIGITS = 9, MIDDLE = 1 << 28, MARGIN = 64 };
    double value = util_float_from_bits(bits);
    if (!isnormal((float)value))
        return false;
    int exponent = (int)floor(log10(value));
    double scale = pow(10, -exponent);
    for (unsigned decimals = 0; decimals < MOST_DIGITS; decimals++, scale *= 10) {
        uint64_t digits = (uint64_t)llrint(value * scale);
        double read_back = (double)digits / scale;
        if (util_float_bits((float)read_back) != bits)
            continue;
        if (llabs((long long)(util_double_bits(read_back) & util_low_mask(29)) - MIDDLE) < MARGIN)
            return false;
        put_decimal(text, digits, decimals);
        util_put(text, exponent < 0 ? "e" : "e+");
        gll_text_signed(text, exponent);
        return true;
    }
    return false;
}

static void put_with_libc(util_text *text, uint64_t bits, unsigned width)
{
    char number[32];
    uint64_t read_back = ~bits;
    for (int digits = width == 64 ? 15 : 2; digits <= 17 && read_back != bits; digits++) {
        locale_t previous = use_c_locale();
        int length = snprintf(number, sizeof number, "%.*g", digits, util_float_value(bits, width));
        restore_locale(previous);
        parse_with_libc(number, (size_t)length, width, &read_back);
    }
    util_put(text, number);
    if (!strpbrk(number, ".e"))
        util_put(text, ".0");
}

void gll_text_float(util_text *text, uint64_t bits, unsigned width)
{
    double value = util_float_value(bits, width);
    if (isnan(value)) {
        gll_text_format(text, "nan:0x%llx", (unsigned long long)bits);
        return;
    }
    if (signbit(value))
        util_put_char(text, '-');
    uint64_t magnitude = bits & util_low_mask(width - 1);
    if (isinf(value))
        util_put(text, "inf");
    else if (!put_short_decimal(text, magnitude, width) &&
             !(width == 32 && put_scientific_float(text, (uint32_t)magnitude)))
        put_with_libc(text, magnitude, width);
}
