/* Small integer and bit-pattern helpers. */
#ifndef GLL_UTIL_BITS_H
#define GLL_UTIL_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define UTIL_COUNT(array) (sizeof(array) / sizeof *(array))
#define UTIL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define UTIL_MAX(a, b) ((a) > (b) ? (a) : (b))

/* `alignment` is a power of two. */
static inline uint64_t util_align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

/* The low `width` bits set, for a width from 0 to 64. */
static inline uint64_t util_low_mask(unsigned width)
{
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

/* The low `width` bits as a signed number, for a width from 1 to 64. */
static inline int64_t util_sign_extend(uint64_t bits, unsigned width)
{
    unsigned spare = (64 - width) & 63;
    return (int64_t)(bits << spare) >> spare;
}

static inline bool util_is_power_of_two(uint64_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

static inline unsigned util_count_ones(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

/* The index of the lowest or highest set bit, or -1 for zero. */
static inline int util_lowest_bit(uint64_t bits)
{
    return bits ? __builtin_ctzll(bits) : -1;
}

static inline int util_highest_bit(uint64_t bits)
{
    return bits ? 63 - __builtin_clzll(bits) : -1;
}

static inline uint32_t util_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float util_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t util_double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double util_double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
