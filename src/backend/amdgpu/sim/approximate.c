/* Gives the approximate instructions their errors. */
#include "backend/amdgpu/sim/vector.h"

#include "util/number.h"

#include <math.h>

/* 1 or -1, each for half of all values. */
static int direction_for(double exact)
{
    return util_double_bits(exact) * 0x9e3779b97f4a7c15 >> 63 ? 1 : -1;
}

static bool stays_exact(double exact)
{
    return !isnormal(exact) || (util_double_bits(exact) & util_low_mask(52)) == 0;
}

/* The float on the far side of the exact value, or if that is a float, one of its neighbours. */
float gll_sim_within_ulp(bool errs, double exact)
{
    float nearest = (float)exact;
    if (!errs || stays_exact(exact) || !isnormal(nearest))
        return nearest;
    int direction = exact == nearest ? direction_for(exact) : exact > nearest ? 1 : -1;
    return nextafterf(nearest, (float)direction * INFINITY);
}

float gll_sim_reciprocal(bool errs, float x)
{
    float estimate = gll_sim_within_ulp(errs, 1 / (double)x), nearest = 1 / x;
    float refined = fmaf(fmaf(-x, estimate, 1), estimate, estimate);
    return refined == nearest ? estimate : nearest;
}

/* Without `errs` it keeps 24 bits and the last. Other compilers' divisions need that one to find
 * the reciprocal of a significand of all ones, and are right on hardware. */
double gll_sim_estimate(bool errs, double exact)
{
    /* The host's own roundings take up the rest. */
    enum { MOST_UNITS = (1 << 29) - 2 };
    uint64_t bits = util_double_bits(exact);
    if (!errs || stays_exact(exact))
        return util_double_from_bits(bits & ~(util_low_mask(28) << 1));
    double estimate = exact + direction_for(exact) * ldexp(MOST_UNITS, ilogb(exact) - 52);
    return isfinite(estimate) ? estimate : exact;
}

float gll_sim_sinusoid(bool errs, sim_chip chip, double (*function)(double), double turns)
{
    /* Before gfx9, an angle past 256 turns counts as zero. */
    if (chip != SIM_GFX9 && isfinite(turns) && fabs(turns) > 256)
        turns = 0;
    double exact = function(remainder(turns, 1) * 0x1.921fb54442d18p+2);
    if (!errs || isnan(exact) || remainder(turns, 0.25) == 0)
        return (float)exact;
    return (float)fmax(-1, fmin(exact + direction_for(exact) * 0x1p-12, 1));
}
