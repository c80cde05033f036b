/* Random scalars that favour edges: limits, powers of two, ties, subnormals, NaNs, long carries. */
#include "numbers.h"

#include "util/number.h"

static uint64_t run_of_ones(random_source *source, unsigned width)
{
    uint64_t one_end = util_low_mask(random_below(source, width + 1));
    return one_end ^ util_low_mask(random_below(source, width + 1));
}

uint64_t random_pattern(random_source *source, unsigned width)
{
    uint64_t bits = random_bits(source);
    switch (random_below(source, 8)) {
    case 0: bits = run_of_ones(source, width); break;
    case 1: bits = ~run_of_ones(source, width); break;
    case 2: bits &= run_of_ones(source, width); break;
    case 3: bits |= ~run_of_ones(source, width); break;
    case 4:
        bits = run_of_ones(source, width);
        bits ^= (uint64_t)1 << random_below(source, width);
        break;
    default: break;
    }
    return bits & util_low_mask(width);
}

static uint64_t random_integer(random_source *source, unsigned width)
{
    uint64_t nudge = (uint64_t)random_below(source, 3) - 1;
    switch (random_below(source, 8)) {
    case 0: return nudge;
    case 1: return (uint64_t)random_below(source, 48) - 12;
    case 2: return ((uint64_t)1 << random_below(source, width)) + nudge;
    case 3: return ((uint64_t)1 << (width - 1)) + nudge;
    case 4: return random_pattern(source, 1 + random_below(source, width));
    default: return random_pattern(source, width);
    }
}

static uint64_t random_float(random_source *source, unsigned width)
{
    unsigned fraction_bits = width == 64 ? 52 : width == 32 ? 23 : 10;
    uint32_t largest = (uint32_t)util_low_mask(width - 1 - fraction_bits), bias = largest / 2;
    uint64_t sign = (random_bits(source) & 1) << (width - 1);
    uint64_t fraction = random_below(source, 6) ? random_pattern(source, fraction_bits) : 0;
    uint64_t exponent;
    switch (random_below(source, 16)) {
    case 0: exponent = 0; break;
    case 1: exponent = largest - random_below(source, 3); break;
    case 2: exponent = random_below(source, fraction_bits + 3); break;
    case 3:
    case 4: exponent = random_below(source, largest); break;
    case 5:
    case 6: exponent = UTIL_MIN(bias - 2 + random_below(source, 68), largest - 1); break;
    case 7:
    case 8: return sign | util_float_round(random_below(source, 17) / 2.0, width);
    case 9: return sign | (uint64_t)largest << fraction_bits | (fraction % 3 ? fraction : 0);
    default: exponent = bias - 6 + random_below(source, 12); break;
    }
    return sign | exponent << fraction_bits | fraction;
}

uint64_t random_scalar(random_source *source, ir_base base)
{
    unsigned width = ir_bit_width(base);
    if (base == IR_BOOL)
        return random_bits(source) & 1;
    return ir_is_float(base) ? random_float(source, width)
                             : random_integer(source, width) & util_low_mask(width);
}
