/* The inexact operations from MPFR, with the bounds of GLSL 4.60 section 4.7.1, and of Vulkan for
 * halves. A double is held to the same number of its own units as a float. */
#include "references.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum { PRECISION = 160 };

typedef struct format {
    int digits;
    int largest_exponent;
} format;

static format format_of(ir_base base)
{
    return base == IR_DOUBLE  ? (format){53, 1023}
           : base == IR_FLOAT ? (format){24, 127}
                              : (format){11, 15};
}

/* One unit in the last place at x. */
static double unit_at(format f, double x)
{
    int exponent = x == 0 ? INT16_MIN : ilogb(x);
    exponent = UTIL_MAX(1 - f.largest_exponent, UTIL_MIN(exponent, f.largest_exponent));
    return ldexp(1, exponent + 1 - f.digits);
}

static bool is_half(format f)
{
    return f.digits == 11;
}

static double exponential_bound(format f, double x, double result)
{
    return ((is_half(f) ? 1 : 3) + 2 * fabs(x)) * unit_at(f, result);
}

static double logarithm_bound(format f, double x, double result)
{
    return x < 0.5 || x > 2 ? 3 * unit_at(f, result) : is_half(f) ? 0x1p-7 : 0x1p-21;
}

/* Inherited from exp2(y * log2(x)). */
static double power_bound(format f, double x, double y, double result)
{
    double exponent = y * log2(x);
    double drift = fabs(y) * logarithm_bound(f, x, log2(x)) + unit_at(f, exponent) / 2;
    return exponential_bound(f, exponent, result) + result * (exp2(drift) - 1);
}

static double sine_bound(format f)
{
    return is_half(f) ? 0x1p-7 : 0x1p-11;
}

static double arctangent_bound(format f, double result)
{
    return (is_half(f) ? 5 : 4096) * unit_at(f, result);
}

/* Inherited from 1 / inversesqrt(x). A unit of the divisor may be two of the quotient. */
static double root_bound(format f, double result)
{
    return (2 * 2 + 2.5) * unit_at(f, result);
}

/* Adds x * y to the sum, and gives the error that the product and its addition may each make. */
static double add_product(format f, mpfr_t sum, const mpfr_t x, double y)
{
    MPFR_DECL_INIT(product, PRECISION);
    mpfr_mul_d(product, x, y, MPFR_RNDN);
    mpfr_add(sum, sum, product, MPFR_RNDN);
    double term = mpfr_get_d(product, MPFR_RNDN), total = mpfr_get_d(sum, MPFR_RNDN);
    bool may_overflow = !(fmax(fabs(term), fabs(total)) < ldexp(1, f.largest_exponent));
    return may_overflow ? NAN : unit_at(f, term) + unit_at(f, total);
}

/* Sets `exact`, and gives the bound: NaN outside the domain, and negative with no reference. */
static double evaluate(const use *u, const sample *s, unsigned component, mpfr_t exact)
{
    format f = format_of(u->base);
    unsigned width = ir_bit_width(u->base);
    double x = util_float_value(s->operands[0][component], width);
    double y = util_float_value(s->operands[1][component], width), bound = 0;
    MPFR_DECL_INIT(operand, PRECISION);
    MPFR_DECL_INIT(other, PRECISION);
    mpfr_set_d(operand, x, MPFR_RNDN);
    mpfr_set_d(other, y, MPFR_RNDN);
    mpfr_set_zero(exact, 1);

    switch (u->op) {
    case IR_div:
        mpfr_div(exact, operand, other, MPFR_RNDN);
        return isnormal(y) && abs(ilogb(y)) < f.largest_exponent - 1 ? 2.5 * unit_at(f, x / y)
                                                                     : NAN;
    case IR_exp: mpfr_exp(exact, operand, MPFR_RNDN); return exponential_bound(f, x, exp(x));
    case IR_log:
        mpfr_log(exact, operand, MPFR_RNDN);
        return x > 0 ? logarithm_bound(f, x, log(x)) : NAN;
    case IR_pow:
        mpfr_pow(exact, operand, other, MPFR_RNDN);
        return x > 0 ? power_bound(f, x, y, pow(x, y)) : NAN;
    case IR_sqrt: mpfr_sqrt(exact, operand, MPFR_RNDN); return root_bound(f, sqrt(x));
    case IR_sin: mpfr_sin(exact, operand, MPFR_RNDN); return sine_bound(f);
    case IR_cos: mpfr_cos(exact, operand, MPFR_RNDN); return sine_bound(f);
    case IR_atan: mpfr_atan(exact, operand, MPFR_RNDN); return arctangent_bound(f, atan(x));
    case IR_atan2:
        mpfr_atan2(exact, operand, other, MPFR_RNDN);
        return arctangent_bound(f, atan2(x, y));
    case IR_fma:
        mpfr_set_d(exact, util_float_value(s->operands[2][component], width), MPFR_RNDN);
        return add_product(f, exact, operand, y);
    case IR_lrp: {
        double weight = util_float_value(s->operands[2][component], width);
        mpfr_set_d(operand, weight, MPFR_RNDN);
        mpfr_ui_sub(operand, 1, operand, MPFR_RNDN);
        bound = fabs(x) * unit_at(f, 1 - weight) / 2 + add_product(f, exact, operand, x);
        return bound + add_product(f, exact, other, weight);
    }
    case IR_dot:
        for (unsigned i = 0; i < u->types[0]->rows; i++) {
            mpfr_set_d(operand, util_float_value(s->operands[0][i], width), MPFR_RNDN);
            bound += add_product(f, exact, operand, util_float_value(s->operands[1][i], width));
        }
        return bound;
    default: return -1;
    }
}

/* An infinity stands for the first power of two beyond the format, as does all that is larger. */
static void limit_to_format(format f, mpfr_t x)
{
    if (mpfr_inf_p(x) || (mpfr_regular_p(x) && mpfr_get_exp(x) > f.largest_exponent + 1))
        mpfr_set_si_2exp(x, mpfr_sgn(x), f.largest_exponent + 1, MPFR_RNDN);
}

/* Whether the result must be this very NaN, infinity or zero, as in C. */
static bool is_special(ir_op op, const mpfr_t exact)
{
    switch (op) {
    case IR_sqrt:
    case IR_sin:
    case IR_cos:
    case IR_atan:
    case IR_atan2: return !mpfr_regular_p(exact);
    case IR_fma:
    case IR_lrp:
    case IR_dot: return mpfr_nan_p(exact);
    default: return false;
    }
}

static bool is_same(double x, double y)
{
    return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
}

/* GLSL bounds a sine up to pi. Ours keep that bound much further, and then stay within [-1, 1]. */
static bool is_huge_angle(const use *u, uint64_t angle)
{
    return (u->op == IR_sin || u->op == IR_cos) &&
           fabs(util_float_value(angle, ir_bit_width(u->base))) > 0x1p16;
}

outcome share_of_bound(const use *u, const sample *s, unsigned component, double *share)
{
    MPFR_DECL_INIT(exact, PRECISION);
    MPFR_DECL_INIT(error, PRECISION);
    double bound = evaluate(u, s, component, exact);
    if (bound < 0)
        return NO_REFERENCE;
    double result = util_float_value(s->result[component], ir_bit_width(u->base));
    if (is_special(u->op, exact)) {
        *share = is_same(mpfr_get_d(exact, MPFR_RNDN), result) ? 0 : INFINITY;
        return DEFINED;
    }
    if (is_huge_angle(u, s->operands[0][component])) {
        *share = fabs(result) <= 1 ? 0 : INFINITY;
        return DEFINED;
    }
    if (!isfinite(bound) || mpfr_nan_p(exact))
        return UNDEFINED;

    mpfr_set_d(error, result, MPFR_RNDN);
    limit_to_format(format_of(u->base), exact);
    limit_to_format(format_of(u->base), error);
    mpfr_sub(error, error, exact, MPFR_RNDN);
    mpfr_div_d(error, error, bound, MPFR_RNDN);
    *share = fabs(mpfr_get_d(error, MPFR_RNDN));
    return DEFINED;
}
