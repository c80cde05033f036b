/* Reads and writes literals. */
#include "cli/execute/literal.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_plain_hexadecimal(const char *text)
{
    return text[0] == '0' && tolower((unsigned char)text[1]) == 'x' && !strpbrk(text, ".pP");
}

/* A quick way for what generated tests hold by the thousand: "0x" and up to 16 digits. */
static bool parse_bits(const char *text, uint64_t *bits)
{
    if (text[0] != '0' || text[1] != 'x')
        return false;
    const char *at = text + 2;
    uint64_t value = 0;
    for (; (*at >= '0' && *at <= '9') || (*at >= 'a' && *at <= 'f'); at++)
        value = value << 4 | (uint64_t)(*at <= '9' ? *at - '0' : *at - 'a' + 10);
    *bits = value;
    return *at == '\0' && at > text + 2 && at <= text + 18;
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
    uint64_t most = negative ? scalar_mask(scalar) / 2 + 1 : scalar_mask(scalar);
    *bits = (negative ? -magnitude : magnitude) & scalar_mask(scalar);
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

bool literal_parse(gll_scalar scalar, const char *text, uint64_t *bits)
{
    if (scalar == GLL_BOOL) {
        *bits = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
        return *bits || strcmp(text, "false") == 0 || strcmp(text, "0") == 0;
    }
    if (*text == '\0')
        return false;
    if (parse_bits(text, bits))
        return *bits <= scalar_mask(scalar);
    return scalar_is_float(scalar) ? parse_float(scalar, text, bits)
                                   : parse_integer(scalar, text, bits);
}

void literal_format(gll_scalar scalar, uint64_t bits, char text[LITERAL_SIZE])
{
    long double value = scalar_value(scalar, bits);
    if (scalar == GLL_BOOL || isnan(value)) {
        snprintf(text, LITERAL_SIZE, "%s", isnan(value) ? "nan" : bits ? "true" : "false");
        return;
    }
    if (!scalar_is_float(scalar) || (value == truncl(value) && fabsl(value) < 1e15L)) {
        snprintf(text, LITERAL_SIZE, "%.0Lf", value);
        return;
    }
    uint64_t read_back = ~bits;
    for (int digits = 1; digits <= 17 && read_back != bits; digits++) {
        snprintf(text, LITERAL_SIZE, "%.*Lg", digits, value);
        parse_float(scalar, text, &read_back);
    }
}
