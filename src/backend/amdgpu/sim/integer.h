/* Integer arithmetic that the scalar and the vector ALU share. */
#ifndef GLL_SIM_INTEGER_H
#define GLL_SIM_INTEGER_H

#include "util/bits.h"

static inline uint32_t sim_reverse(uint32_t word)
{
    word = (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
    word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
    word = (word & 0x0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(word);
}

/* All ones for zero. */
static inline uint32_t sim_leading_zeros(uint32_t word)
{
    return word ? (uint32_t)__builtin_clz(word) : UINT32_MAX;
}

static inline uint32_t sim_field(uint32_t word, unsigned offset, unsigned width)
{
    return word >> offset & (uint32_t)util_low_mask(width);
}

/* A field that runs past the word ends at its sign bit. */
static inline uint32_t sim_signed_field(uint32_t word, unsigned offset, unsigned width)
{
    return width ? (uint32_t)util_sign_extend(word >> offset, UTIL_MIN(width, 32 - offset)) : 0;
}

#endif
