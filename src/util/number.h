/* Floats of 16, 32 and 64 bits as bit patterns and as text, whatever the locale. */
#ifndef GLL_UTIL_NUMBER_H
#define GLL_UTIL_NUMBER_H

#include "util/bits.h"
#include "util/text.h"

/* Rounds once, to nearest even. */
uint16_t gll_half_from_double(double value);
double gll_half_to_double(uint16_t bits);

/* The value of a float that is `width` bits wide. */
static inline double util_float_value(uint64_t bits, unsigned width)
{
    if (width == 32)
        return util_float_from_bits((uint32_t)bits);
    return width == 64 ? util_double_from_bits(bits) : gll_half_to_double((uint16_t)bits);
}

/* The bits of the nearest float that is `width` bits wide. */
static inline uint64_t util_float_round(double value, unsigned width)
{
    if (width == 32)
        return util_float_bits((float)value);
    return width == 64 ? util_double_bits(value) : gll_half_from_double(value);
}

/* Writes a short decimal that reads back as the same bits, always with a point or an exponent;
 * or `inf`, `-inf`, or `nan:0x` and the bits. */
void gll_text_float(util_text *text, uint64_t bits, unsigned width);

/* Reads that, and anything that strtod takes. False unless all `length` bytes are the number. */
bool gll_parse_float(const char *text, size_t length, unsigned width, uint64_t *bits);

/* Reads a decimal or 0x number with an optional sign. False on overflow or other bytes. */
bool gll_parse_integer(const char *text, size_t length, bool *negative, uint64_t *magnitude);

#endif
