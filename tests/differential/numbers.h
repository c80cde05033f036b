/* Seeded random numbers, and the values at which arithmetic tends to break. */
#ifndef GLL_TESTS_DIFFERENTIAL_NUMBERS_H
#define GLL_TESTS_DIFFERENTIAL_NUMBERS_H

#include "ir/type.h"

typedef struct random_source {
    uint64_t state;
} random_source;

/* SplitMix64, by Steele, Lea and Flood. */
static inline uint64_t random_bits(random_source *source)
{
    uint64_t z = source->state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

static inline uint32_t random_below(random_source *source, uint32_t limit)
{
    return (uint32_t)(((random_bits(source) >> 32) * limit) >> 32);
}

/* `width` bits: uniform, sparse, dense, or in long runs of zeros and ones. */
uint64_t random_pattern(random_source *source, unsigned width);

/* The bits of a scalar; half of the time an edge value or a neighbour of one. */
uint64_t random_scalar(random_source *source, ir_base base);

#endif
