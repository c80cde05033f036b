/* Random operands, half of them built to be hard: results on or next to a rounding boundary,
 * cancellation, the ends of the exponent range, and quotients next to a whole number. */
#include "operands.h"

#include <math.h>

static const uint64_t LEADING_BIT = (uint64_t)1 << 52;

/* (a * b + addend) >> 54, for factors below 2^54. */
static uint64_t high_product(uint64_t a, uint64_t b, uint64_t addend)
{
    uint64_t a_low = a & util_low_mask(27), b_low = b & util_low_mask(27);
    uint64_t middle = (a >> 27) * b_low + a_low * (b >> 27) + ((a_low * b_low + addend) >> 27);
    return (a >> 27) * (b >> 27) + (middle >> 27);
}

static int between(random_source *source, int lowest, int highest)
{
    return lowest + (int)random_below(source, (uint32_t)(highest - lowest + 1));
}

/* A double a few steps from this one. */
static double nudge(random_source *source, double x)
{
    return util_double_from_bits(util_double_bits(x) + (uint64_t)between(source, -2, 2));
}

static double with_any_sign(random_source *source, double x)
{
    return random_bits(source) & 1 ? -x : x;
}

static uint64_t odd_significand(random_source *source)
{
    return LEADING_BIT | random_bits(source) >> 12 | 1;
}

/* Modulo 2^64, by Newton's iteration. */
static uint64_t inverse_of(uint64_t odd)
{
    uint64_t inverse = odd;
    for (unsigned step = 0; step < 5; step++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

/* The second operand is about half a unit of the first, or cancels most of it. */
static void hard_sum(random_source *source, operands *o)
{
    int exponent;
    frexp(o->x, &exponent);
    double significand = (double)(LEADING_BIT | random_pattern(source, 52));
    uint64_t changes = random_pattern(source, 1 + random_below(source, 54));
    if (random_below(source, 2))
        o->y = with_any_sign(source, ldexp(significand, exponent - 53 - between(source, 0, 66)));
    else
        o->y = -util_double_from_bits(util_double_bits(o->x) ^ changes);
}

/* The bits that the product loses are within a few units of one half. */
static void hard_product(random_source *source, operands *o)
{
    uint64_t first = odd_significand(source);
    uint64_t half = LEADING_BIT >> random_below(source, 2);
    uint64_t second = (half + (uint64_t)between(source, -2, 2)) * inverse_of(first);
    o->x = ldexp((double)first, between(source, -80, -20));
    o->y = with_any_sign(source, (double)((second & (2 * half - 1)) | LEADING_BIT));
}

/* divisor * midpoint differs from dividend * 2^54 by a small odd number. */
static void hard_quotient(random_source *source, operands *o)
{
    uint64_t divisor = odd_significand(source);
    uint64_t residue = 2 * (uint64_t)between(source, -2, 1) + 1;
    uint64_t midpoint = residue * inverse_of(divisor) & util_low_mask(54);
    o->x = (double)high_product(divisor, midpoint, 8);
    o->y = ldexp((double)divisor, between(source, -80, -20));
}

/* midpoint^2 is a small number away from a multiple of 2^55, which Hensel's lifting finds. */
static void hard_root(random_source *source, operands *o)
{
    uint64_t residue = 1 + 8 * (uint64_t)between(source, -100000, 100000), midpoint = 1;
    for (unsigned bit = 3; bit < 55; bit++)
        midpoint += ((midpoint * midpoint - residue) >> bit & 1) << (bit - 1);
    midpoint &= util_low_mask(54);
    midpoint = midpoint >> 53 ? midpoint : 4 * LEADING_BIT - midpoint;
    double even = (double)(midpoint - 1); /* exact, and midpoint^2 = even^2 + 2 * even + 1 */
    o->x = ldexp(fma(even, even, 2 * even), 2 * between(source, -400, 400));
}

/* The addend cancels the product, or moves it onto a rounding boundary. */
static void hard_fused(random_source *source, operands *o)
{
    double product = o->x * o->y, error = fma(o->x, o->y, -product);
    double half_unit = (nextafter(product, INFINITY) - product) / 2;
    switch (random_below(source, 3)) {
    case 0: o->z = nudge(source, -product); break;
    case 1: o->z = nudge(source, half_unit - error); break;
    default:
        o->z = ldexp(with_any_sign(source, nudge(source, product)), between(source, -130, 130));
    }
}

/* The product or the quotient is subnormal, or about to underflow or overflow. */
static void hard_range(random_source *source, operands *o)
{
    int wanted =
        random_below(source, 4) ? between(source, -1078, -1019) : between(source, 1022, 1026);
    int x_exponent, y_exponent;
    frexp(o->x, &x_exponent);
    double significand = frexp(o->y, &y_exponent);
    o->n = wanted - x_exponent;
    o->y = ldexp(significand, random_below(source, 2) ? o->n : -o->n);
    o->z = ldexp(frexp(o->z, &y_exponent), wanted + between(source, -3, 3));
}

/* Halfway between two floats, subnormal ones too, or between two whole numbers. */
static void hard_conversion(random_source *source, operands *o)
{
    double between_floats = ((double)o->f + (double)nextafterf(o->f, INFINITY)) / 2;
    double between_integers = (double)random_pattern(source, 1 + random_below(source, 52)) + 0.5;
    o->x = with_any_sign(
        source, nudge(source, random_below(source, 2) ? between_floats : between_integers));
}

static void hard_integers(random_source *source, operands *o)
{
    uint64_t step = (uint64_t)between(source, -1, 1);
    unsigned precision = random_below(source, 2) ? 24 : 53;
    uint64_t midpoint = random_bits(source) >> (63 - precision) | (uint64_t)1 << precision | 1;
    if (o->v != 0 && random_below(source, 2))
        o->u = o->u / o->v * o->v + step;
    else
        o->u = (midpoint << random_below(source, 64 - precision)) + step;
}

operands random_operands(random_source *source)
{
    static void (*const HARD_CASES[])(random_source *, operands *) = {
        hard_sum,  hard_sum,   hard_product, hard_quotient,
        hard_root, hard_fused, hard_range,   hard_conversion,
    };
    operands o;
    o.x = util_double_from_bits(random_scalar(source, IR_DOUBLE));
    o.y = util_double_from_bits(random_scalar(source, IR_DOUBLE));
    o.z = util_double_from_bits(random_scalar(source, IR_DOUBLE));
    o.u = random_scalar(source, IR_UINT64);
    o.v = random_scalar(source, IR_UINT64);
    o.f = util_float_from_bits((uint32_t)random_scalar(source, IR_FLOAT));
    o.n = random_below(source, 4) ? between(source, -2300, 2300) : (int32_t)o.v;
    o.offset = between(source, 0, 63);
    o.bits = between(source, 0, 64 - o.offset);

    uint32_t kind = random_below(source, 2 * UTIL_COUNT(HARD_CASES));
    if (kind < UTIL_COUNT(HARD_CASES))
        HARD_CASES[kind](source, &o);
    if (kind % 4 == 0)
        hard_integers(source, &o);
    return o;
}
