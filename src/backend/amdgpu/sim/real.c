/* Classes, exponents and the steps of a division. */
#include "backend/amdgpu/sim/vector.h"
#include "util/number.h"

#include <math.h>

typedef struct real_format {
    int precision;
    int bias;
    int scale;         /* what a division scales by, as an exponent */
    int huge_quotient; /* the difference of exponents from which it does */
} real_format;

static real_format format_of(unsigned width)
{
    return width == 32 ? (real_format){24, 127, 64, 96} : (real_format){53, 1023, 128, 768};
}

static bool is_subnormal(real_format format, double x)
{
    return fabs(x) < ldexp(1, 1 - format.bias);
}

static int biased_exponent(real_format format, double x)
{
    if (!isfinite(x))
        return 2 * format.bias + 1;
    return is_subnormal(format, x) ? 0 : ilogb(x) + format.bias;
}

unsigned gll_sim_class(uint64_t bits, unsigned width)
{
    real_format format = format_of(width);
    double x = util_float_value(bits, width);
    if (isnan(x))
        return bits >> (format.precision - 2) & 1;
    unsigned magnitude = x == 0 ? 0 : is_subnormal(format, x) ? 1 : isfinite(x) ? 2 : 3;
    return signbit(x) ? 5 - magnitude : 6 + magnitude;
}

/* gfx6 gets both of these wrong when x is not finite. */
double gll_sim_significand(sim_chip chip, double x)
{
    int exponent;
    return chip == SIM_GFX6 && !isfinite(x) ? NAN : frexp(x, &exponent);
}

int gll_sim_exponent(sim_chip chip, double x)
{
    if (!isfinite(x))
        return chip == SIM_GFX6 ? -1 : 0;
    return x == 0 ? 0 : ilogb(x) + 1;
}

/* The exponents by which a division scales its operands, so that no step leaves the normal range.
 * Where they differ, v_div_fmas has to scale the quotient back. */
typedef struct scaling {
    int denominator;
    int numerator;
} scaling;

static scaling choose_scaling(real_format format, double denominator, double numerator)
{
    int up = format.scale;
    bool tiny_reciprocal = is_subnormal(format, 1 / denominator);
    bool tiny_quotient = is_subnormal(format, numerator / denominator);
    int exponent = biased_exponent(format, numerator);
    if (exponent - biased_exponent(format, denominator) >= format.huge_quotient)
        return (scaling){up, 0};
    if (is_subnormal(format, denominator))
        return (scaling){up, up};
    if (tiny_reciprocal)
        return (scaling){-up, tiny_quotient ? 0 : -up};
    if (tiny_quotient)
        return (scaling){0, up};
    return exponent <= format.precision ? (scaling){up, up} : (scaling){0, 0};
}

double gll_sim_divide_scale(unsigned width, double x, double denominator, double numerator)
{
    if (denominator == 0 || numerator == 0)
        return NAN;
    scaling by = choose_scaling(format_of(width), denominator, numerator);
    return ldexp(x, x == denominator ? by.denominator : by.numerator);
}

bool gll_sim_divide_rescales(unsigned width, double denominator, double numerator)
{
    scaling by = choose_scaling(format_of(width), denominator, numerator);
    return denominator != 0 && numerator != 0 && by.denominator != by.numerator;
}

static double round_to(unsigned width, double x)
{
    return width == 32 ? (float)x : x;
}

double gll_sim_divide_fma(unsigned width, double x, double y, double z, bool rescale)
{
    double sum = width == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    if (!rescale)
        return sum;
    real_format format = format_of(width);
    int exponent = fabs(z) >= 2 ? format.scale : -format.scale;
    double result = round_to(width, ldexp(sum, exponent));

    /* The hardware rounds once. Rounding twice differs only where the first lands on a tie between
     * two subnormals, and then the part that it dropped decides. */
    double half_step = ldexp(1, 1 - format.bias - format.precision + format.scale);
    double dropped = fma(x, y, z - sum);
    if (exponent < 0 && dropped != 0 && fabs(sum - ldexp(result, -exponent)) == half_step)
        return ldexp(sum + copysign(half_step, dropped), exponent);
    return result;
}

double gll_sim_divide_fix_up(unsigned width, double quotient, double denominator, double numerator)
{
    if (!isfinite(denominator) || !isfinite(numerator) || denominator == 0 || numerator == 0)
        return numerator / denominator;
    real_format format = format_of(width);
    double sign = !signbit(denominator) == !signbit(numerator) ? 1 : -1;
    int exponent = biased_exponent(format, numerator) - biased_exponent(format, denominator);
    if (exponent < 1 - format.bias - format.precision)
        return copysign(0, sign);
    return copysign(isnan(quotient) ? INFINITY : quotient, sign);
}
