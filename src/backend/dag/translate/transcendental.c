/* The transcendental functions: the target's own instructions where it has them, and otherwise a
 * range reduction and a minimax polynomial, with no branch and no table. NaNs, infinities and zeros
 * give what they give in C, unless the code is relaxed. Fast math has shorter forms of the
 * functions whose bounds leave room; those of exp2 and log2 leave none. tests/unit/x86/bounds.c
 * tries them all on every float. */
#include "backend/dag/translate/operation.h"
#include "util/trigonometry.h"

#include <float.h>
#include <math.h>

#define LOG2_E 1.44269504088896340736
#define LN_2 0.69314718055994530942

/* Adding this rounds a small float to an integer, which the sum's low bits then hold. */
#define ROUNDER 0x1.8p23f

enum { LARGEST_UNROLLED_POWER = 5, LARGEST_FAST_POWER = 1024 };

/* Highest power first, each with its largest error before rounding. */
/* 2^x on [-1/2, 1/2]: 9.2e-8, relative. */
static const float EXP2[] = {0.00132647344f, 0.00967152028f, 0.055507338f,
                             0.24022242f,    0.693146978f,   1};
/* log2(1 + x) / x on [sqrt(1/2) - 1, sqrt(2) - 1]: 4.9e-8 in the logarithm. */
static const float LOG2[] = {-0.145745469f, 0.236893668f, -0.250070047f, 0.286707072f,
                             -0.360087097f, 0.480939458f, -0.721357152f, 1.44269477f};

/* For t turns, in u = 1/4 - t^2. Neither function leaves [-1, 1], and the cosine of 0 is 1. */
/* sin / (t u): 3.5e-5, relative. */
static const float FAST_SINE[] = {31.7804158f, 42.1639397f, 37.7364694f, 12.565926f};
/* (cos + 1) / u^2: 9.2e-5 in the cosine. */
static const float FAST_COSINE[] = {44.1814423f, 37.5745392f, 19.8450241f};
/* atan(x) / x in x^2, up to 1, where the octants meet without a step: 3.3e-5, relative. */
static const float FAST_ARCTANGENT[] = {0.0231174491f, -0.0906086341f, 0.184503764f, -0.331581444f,
                                        0.999967039f};

static dag_ref with_float(dag_graph *g, dag_op op, dag_ref x, float value)
{
    return dag_op2(g, op, x, dag_float(g, value));
}

dag_ref gll_dag_multiply_add(dag_graph *g, dag_ref x, dag_ref y, dag_ref z)
{
    bool is_double = g->nodes[x].type == DAG_DOUBLE;
    dag_op fused = is_double ? DAG_dfma : DAG_ffma;
    if (g->target->has[fused])
        return gll_dag_op(g, fused, x, y, z);
    dag_ref product = dag_op2(g, is_double ? DAG_dmul : DAG_fmul, x, y);
    return dag_op2(g, is_double ? DAG_dadd : DAG_fadd, product, z);
}

static dag_ref polynomial(dag_graph *g, dag_ref x, const float *coefficients, size_t count)
{
    dag_ref sum = dag_float(g, coefficients[0]);
    for (size_t i = 1; i < count; i++)
        sum = gll_dag_multiply_add(g, sum, x, dag_float(g, coefficients[i]));
    return sum;
}

static dag_ref odd_polynomial(dag_graph *g, dag_ref x, const float *coefficients, size_t count)
{
    return dag_op2(g, DAG_fmul, x, polynomial(g, dag_op2(g, DAG_fmul, x, x), coefficients, count));
}

static dag_ref clamp(dag_graph *g, dag_ref x, float lowest, float highest)
{
    return with_float(g, DAG_fmin, with_float(g, DAG_fmax, x, lowest), highest);
}

static dag_ref copy_sign(dag_graph *g, dag_ref magnitude, dag_ref sign)
{
    return dag_op2(g, DAG_ior, magnitude, dag_imm(g, DAG_iand, sign, DAG_SIGN));
}

static dag_ref pass_nan(dag_graph *g, dag_ref operand, dag_ref result)
{
    return gll_dag_select(g, dag_op2(g, DAG_feq, operand, operand), result, operand);
}

static dag_ref exp2_of(dag_graph *g, dag_ref x)
{
    if (g->target->has[DAG_fexp2] || dag_is(g, x, DAG_const))
        return dag_op1(g, DAG_fexp2, x);

    dag_ref bounded = clamp(g, x, g->relaxed ? -127 : -151, 128);
    dag_ref whole = with_float(g, DAG_fadd, bounded, ROUNDER);
    dag_ref fraction = dag_op2(g, DAG_fsub, bounded, with_float(g, DAG_fsub, whole, ROUNDER));
    dag_ref power = polynomial(g, fraction, EXP2, UTIL_COUNT(EXP2));
    dag_ref exponent = dag_imm(g, DAG_ishl, whole, 23);
    if (g->relaxed)
        return dag_op2(g, DAG_iadd, power, exponent);

    /* Half of the exponent goes into a last product, which can round to a subnormal. */
    dag_ref half = dag_imm(g, DAG_ishl, dag_imm(g, DAG_ushr, whole, 1), 23);
    dag_ref scaled = dag_op2(g, DAG_iadd, power, dag_op2(g, DAG_isub, exponent, half));
    dag_ref result = dag_op2(g, DAG_fmul, scaled, dag_imm(g, DAG_iadd, half, util_float_bits(1)));
    return pass_nan(g, x, result);
}

/* For a positive normal number; `bias` is added to the exponent. */
static dag_ref log2_of_normal(dag_graph *g, dag_ref x, dag_ref bias)
{
    uint32_t root_of_half = util_float_bits(0.70710678f);
    dag_ref shifted = dag_imm(g, DAG_isub, x, root_of_half);
    dag_ref exponent = dag_op2(g, DAG_iadd, dag_imm(g, DAG_ishr, shifted, 23), bias);
    dag_ref near_one = dag_imm(g, DAG_iadd, dag_imm(g, DAG_iand, shifted, 0x7fffff), root_of_half);
    dag_ref excess = with_float(g, DAG_fsub, near_one, 1);
    dag_ref slope = polynomial(g, excess, LOG2, UTIL_COUNT(LOG2));
    return gll_dag_multiply_add(g, slope, excess, dag_op1(g, DAG_i2f, exponent));
}

static dag_ref log2_of(dag_graph *g, dag_ref x)
{
    if (g->target->has[DAG_flog2] || dag_is(g, x, DAG_const))
        return dag_op1(g, DAG_flog2, x);

    dag_ref result;
    if (g->relaxed) {
        result = log2_of_normal(g, x, DAG_ZERO);
    } else {
        dag_ref tiny = with_float(g, DAG_flt, x, 0x1p-126f);
        dag_ref normal = gll_dag_select(g, tiny, with_float(g, DAG_fmul, x, 0x1p23f), x);
        result = log2_of_normal(g, normal, gll_dag_select(g, tiny, dag_word(g, -23u), DAG_ZERO));
        result = gll_dag_select(g, with_float(g, DAG_flt, x, INFINITY), result, x);
        dag_ref is_negative = with_float(g, DAG_flt, x, 0);
        result = gll_dag_select(g, is_negative, dag_float(g, NAN), result);
    }
    dag_ref is_zero = with_float(g, DAG_feq, x, 0);
    return gll_dag_select(g, is_zero, dag_float(g, -INFINITY), result);
}

static dag_ref small_power(dag_graph *g, dag_ref x, unsigned power)
{
    if (power == 1)
        return x;
    dag_ref root = small_power(g, x, power / 2);
    dag_ref square = dag_op2(g, DAG_fmul, root, root);
    return power % 2 ? dag_op2(g, DAG_fmul, square, x) : square;
}

static dag_ref is_whole(dag_graph *g, dag_ref x)
{
    return dag_op2(g, DAG_feq, dag_op1(g, DAG_ftrunc, x), x);
}

/* C's pow: a negative base has whole powers, and x^0 and 1^y are 1 even where the logarithm's
 * product is a NaN. */
static dag_ref power_of_any(dag_graph *g, dag_ref x, dag_ref y)
{
    dag_ref magnitude = dag_op1(g, DAG_fabs, x);
    dag_ref is_unit = with_float(g, DAG_feq, magnitude, 1);
    dag_ref is_one = dag_op2(g, DAG_bor, with_float(g, DAG_feq, y, 0), is_unit);
    dag_ref exponent = dag_op2(g, DAG_fmul, log2_of(g, magnitude), y);
    dag_ref power = exp2_of(g, gll_dag_select(g, is_one, DAG_ZERO, exponent));

    dag_ref is_even = is_whole(g, with_float(g, DAG_fmul, y, 0.5f));
    dag_ref whole_power = gll_dag_select(g, is_even, power, copy_sign(g, power, x));
    dag_ref is_finite = with_float(g, DAG_flt, magnitude, INFINITY);
    dag_ref has_no_roots = dag_op2(g, DAG_band, with_float(g, DAG_flt, x, 0), is_finite);
    dag_ref other_power = gll_dag_select(g, has_no_roots, dag_float(g, NAN), power);
    return gll_dag_select(g, is_whole(g, y), whole_power, other_power);
}

static dag_ref power_of(dag_graph *g, dag_ref x, dag_ref y)
{
    for (unsigned power = 1; power <= LARGEST_UNROLLED_POWER; power++)
        if (dag_is(g, y, DAG_const) && g->nodes[y].bits == util_float_bits((float)power))
            return small_power(g, x, power);
    return g->relaxed ? exp2_of(g, dag_op2(g, DAG_fmul, log2_of(g, x), y)) : power_of_any(g, x, y);
}

static dag_ref native_sine_or_cosine(dag_graph *g, dag_ref x, bool is_cosine)
{
    dag_ref turns = with_float(g, DAG_fmul, x, (float)(0.5 / UTIL_PI));
    dag_ref fraction = dag_op2(g, DAG_fsub, turns, dag_op1(g, DAG_ffloor, turns));
    dag_ref result = dag_op1(g, is_cosine ? DAG_fcos_turns : DAG_fsin_turns, fraction);
    if (is_cosine || g->relaxed)
        return result;
    /* The fraction loses a tiny angle and the sign of a zero, which are their own sines. */
    return gll_dag_select(g, with_float(g, DAG_flt, dag_op1(g, DAG_fabs, x), 0x1p-12f), x, result);
}

/* Takes off the nearest multiple of pi, or for the cosine the nearest odd multiple of pi/2. */
static dag_ref sine_or_cosine(dag_graph *g, dag_ref x, bool is_cosine)
{
    if (g->target->has[DAG_fsin_turns])
        return native_sine_or_cosine(g, x, is_cosine);

    dag_ref phase = dag_float(g, is_cosine ? 0.5f : -0.0f);
    dag_ref half_turns = gll_dag_multiply_add(g, x, dag_float(g, (float)(1 / UTIL_PI)), phase);
    dag_ref whole = with_float(g, DAG_fadd, half_turns, ROUNDER);
    dag_ref multiple = with_float(g, DAG_fsub, whole, ROUNDER);
    if (is_cosine)
        multiple = dag_op2(g, DAG_fsub, multiple, phase);
    dag_ref rest = x;
    for (size_t i = 0; i < UTIL_COUNT(UTIL_MINUS_PI); i++)
        rest = gll_dag_multiply_add(g, multiple, dag_float(g, UTIL_MINUS_PI[i]), rest);

    /* A huge argument has no meaningful remainder, but its sine still lies in [-1, 1]. */
    dag_ref sine = clamp(g, odd_polynomial(g, rest, UTIL_SINE, UTIL_COUNT(UTIL_SINE)), -1, 1);
    sine = dag_op2(g, DAG_ixor, sine, dag_imm(g, DAG_ishl, whole, 31));
    /* x - x is a NaN unless x is finite. */
    return g->relaxed ? sine : dag_op2(g, DAG_fsub, sine, dag_op2(g, DAG_fsub, x, x));
}

static dag_ref mirror_if(dag_graph *g, dag_ref condition, dag_ref angle, float full)
{
    return gll_dag_select(g, condition, dag_op2(g, DAG_fsub, dag_float(g, full), angle), angle);
}

/* These two give the angle in the first octant, from the magnitudes of y and x. */
typedef dag_ref octant_function(dag_graph *g, dag_ref height, dag_ref width);

static dag_ref octant_angle(dag_graph *g, dag_ref height, dag_ref width)
{
    dag_ref smaller = dag_op2(g, DAG_fmin, height, width);
    dag_ref larger = dag_op2(g, DAG_fmax, height, width);

    g->fast_math = g->relaxed ? DAG_FAST_MATH : 0;
    dag_ref ratio = dag_op2(g, DAG_fdiv, smaller, larger);
    g->fast_math = 0;
    /* Two zeros give a ratio of 0 and two infinities one of 1, as in C, instead of a NaN. */
    if (!dag_is(g, width, DAG_const) || width == dag_float(g, INFINITY))
        ratio = with_float(g, DAG_fmin, ratio, 1);
    ratio = gll_dag_select(g, with_float(g, DAG_feq, smaller, 0), DAG_ZERO, ratio);
    return odd_polynomial(g, ratio, UTIL_ARCTANGENT, UTIL_COUNT(UTIL_ARCTANGENT));
}

static dag_ref fast_octant_angle(dag_graph *g, dag_ref height, dag_ref width)
{
    dag_ref smaller = dag_op2(g, DAG_fmin, height, width);
    dag_ref larger = dag_op2(g, DAG_fmax, height, with_float(g, DAG_fmax, width, FLT_MIN));
    dag_ref ratio = dag_op2(g, DAG_fdiv, smaller, larger);
    return odd_polynomial(g, ratio, FAST_ARCTANGENT, UTIL_COUNT(FAST_ARCTANGENT));
}

static dag_ref angle_of(dag_graph *g, dag_ref y, dag_ref x, octant_function *in_first_octant)
{
    dag_ref height = dag_op1(g, DAG_fabs, y);
    dag_ref width = dag_op1(g, DAG_fabs, x);
    dag_ref angle = in_first_octant(g, height, width);
    angle = mirror_if(g, dag_op2(g, DAG_flt, width, height), angle, (float)(UTIL_PI / 2));
    angle = mirror_if(g, dag_op2(g, DAG_ilt, x, DAG_ZERO), angle, (float)UTIL_PI);
    angle = copy_sign(g, angle, y);
    return g->relaxed ? angle : pass_nan(g, x, pass_nan(g, y, angle));
}

static dag_ref function_of(dag_graph *g, ir_op op, dag_ref x, dag_ref y)
{
    switch (op) {
    case IR_exp: return exp2_of(g, with_float(g, DAG_fmul, x, (float)LOG2_E));
    case IR_exp2: return exp2_of(g, x);
    case IR_log: return with_float(g, DAG_fmul, log2_of(g, x), (float)LN_2);
    case IR_log2: return log2_of(g, x);
    case IR_pow: return power_of(g, x, y);
    case IR_sin: return sine_or_cosine(g, x, false);
    case IR_cos: return sine_or_cosine(g, x, true);
    case IR_atan: return angle_of(g, x, dag_float(g, 1), octant_angle);
    default: return angle_of(g, x, y, octant_angle);
    }
}

/* ---- Fast math ---- */

/* A product that may merge with a neighbour, as in exp(-2.5 * x). */
static dag_ref fast_product(dag_graph *g, dag_ref x, float factor)
{
    g->fast_math = DAG_FAST_MATH;
    dag_ref product = with_float(g, DAG_fmul, x, factor);
    g->fast_math = 0;
    return product;
}

/* Whole and half powers are products and a root. */
static dag_ref fast_power(dag_graph *g, dag_ref x, dag_ref y)
{
    float power = dag_is(g, y, DAG_const) ? util_float_from_bits((uint32_t)g->nodes[y].bits) : 0;
    if (!(power > 0 && power <= LARGEST_FAST_POWER && 2 * power == floorf(2 * power)))
        return power_of(g, x, y);
    dag_ref whole = power < 1 ? dag_float(g, 1) : small_power(g, x, (unsigned)power);
    return power == floorf(power) ? whole : dag_op2(g, DAG_fmul, whole, dag_op1(g, DAG_fsqrt, x));
}

/* Takes off whole turns, so that no sign is left to mend and a sine shares five operations with its
 * cosine. The fused product keeps every bit of a large angle, on which hashes rely. From 2^22 turns
 * on, the rounding can leave more than half a turn, which then counts as half a turn. */
static dag_ref fast_sine_or_cosine(dag_graph *g, dag_ref x, bool is_cosine)
{
    if (!g->target->has[DAG_ffma])
        return sine_or_cosine(g, x, is_cosine);

    dag_ref per_radian = dag_float(g, (float)(0.5 / UTIL_PI)), rounder = dag_float(g, ROUNDER);
    dag_ref whole = gll_dag_multiply_add(g, x, per_radian, rounder);
    dag_ref turns = gll_dag_multiply_add(g, x, per_radian, dag_op2(g, DAG_fsub, rounder, whole));
    dag_ref quarter = dag_float(g, 0.25f);
    dag_ref u = gll_dag_multiply_add(g, dag_op1(g, DAG_fneg, turns), turns, quarter);
    u = with_float(g, DAG_fmax, u, 0);

    dag_ref zeros = dag_op2(g, DAG_fmul, is_cosine ? u : turns, u);
    if (!is_cosine)
        return dag_op2(g, DAG_fmul, zeros, polynomial(g, u, FAST_SINE, UTIL_COUNT(FAST_SINE)));
    dag_ref rest = polynomial(g, u, FAST_COSINE, UTIL_COUNT(FAST_COSINE));
    return gll_dag_multiply_add(g, zeros, rest, dag_float(g, -1));
}

static dag_ref fast_function_of(dag_graph *g, ir_op op, dag_ref x, dag_ref y)
{
    switch (op) {
    case IR_exp: return exp2_of(g, fast_product(g, x, (float)LOG2_E));
    case IR_log: return fast_product(g, log2_of(g, x), (float)LN_2);
    case IR_pow: return fast_power(g, x, y);
    case IR_sin: return fast_sine_or_cosine(g, x, false);
    case IR_cos: return fast_sine_or_cosine(g, x, true);
    case IR_atan: return angle_of(g, x, dag_float(g, 1), fast_octant_angle);
    case IR_atan2: return angle_of(g, x, y, fast_octant_angle);
    default: return function_of(g, op, x, y);
    }
}

/* The polynomials' reductions depend on each rounding, so nothing may rewrite them. */
dag_ref gll_dag_transcendental(dag_graph *g, ir_op op, dag_ref x, dag_ref y)
{
    uint8_t fast_math = g->fast_math;
    bool is_native = g->target->has[DAG_fexp2] && g->target->has[DAG_fsin_turns];
    if (!is_native)
        g->fast_math = 0;
    /* A constant costs nothing to compute well. */
    bool is_constant = dag_is(g, x, DAG_const) && (!y || dag_is(g, y, DAG_const));
    dag_ref result = fast_math && !is_native && !is_constant ? fast_function_of(g, op, x, y)
                                                             : function_of(g, op, x, y);
    g->fast_math = fast_math;
    return result;
}
