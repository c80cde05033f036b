/* The float operations that take more than one instruction to be exact. The hardware gives only
 * estimates, and flushes their subnormals, so operands are scaled and results corrected:
 *
 *     flog2 x         n = x < FLT_MIN ? 32 : 0;  v_log_f32(x * 2^n) - n
 */
#include "backend/amdgpu/select/select.h"

#include <float.h>

/* The instructions of one width. */
typedef struct float_ops {
    gcn_op multiply, fma, reciprocal, scale, scaled_fma, fix_up, classify, significand, exponent;
    uint64_t one;
} float_ops;

static const float_ops singles = {
    GCN_v_mul_f32,           GCN_v_fma_f32,       GCN_v_rcp_f32,       GCN_v_div_scale_f32,
    GCN_v_div_fmas_f32,      GCN_v_div_fixup_f32, GCN_v_cmp_class_f32, GCN_v_frexp_mant_f32,
    GCN_v_frexp_exp_i32_f32, 0x3f800000,
};

static const float_ops doubles = {
    GCN_v_mul_f64,           GCN_v_fma_f64,       GCN_v_rcp_f64,       GCN_v_div_scale_f64,
    GCN_v_div_fmas_f64,      GCN_v_div_fixup_f64, GCN_v_cmp_class_f64, GCN_v_frexp_mant_f64,
    GCN_v_frexp_exp_i32_f64, 0x3ff0000000000000,
};

/* Masks for v_cmp_class. */
enum { CLASS_FINITE = 0x1f8, CLASS_ZERO_OR_INFINITY = 0x260 };

/* c - a * b, rounded once. */
static gcn_operand residual(gcn_selector *s, const float_ops *ops, gcn_operand a, gcn_operand b,
                            gcn_operand c)
{
    return gcn_op3(s, ops->fma, gcn_negated(a), b, c);
}

/* gfx6's v_div_scale_f64 gives no usable condition. The quotient needs scaling back if just one of
 * the operands was scaled, which shows in its high word. */
static gcn_operand find_rescale(gcn_selector *s, const gcn_operand given[2],
                                const gcn_operand scaled[2])
{
    gcn_operand unchanged[2];
    for (unsigned i = 0; i < 2; i++)
        unchanged[i] =
            gcn_compare(s, GCN_v_cmp_u32, gcn_word(given[i], 1), GCN_EQUAL, gcn_word(scaled[i], 1));
    return gcn_op2(s, GCN_s_xor_b64, unchanged[0], unchanged[1]);
}

/* Newton's step errs low, by the square of `error`: up to 2^-92 in a double's last step. The
 * reciprocal of a significand just below 2 lies less than that above a tie, and would round down.
 * This makes the step err as slightly high instead, which no quotient shows. */
static gcn_operand raise_error(gcn_selector *s, gcn_operand error)
{
    return gcn_op3(s, GCN_v_fma_f64, gcn_absolute(error), gcn_double(0x1p-44), error);
}

/* Newton's iteration between the hardware's scaling and its fix-up, as those are meant to be used.
 * v_rcp_f64 is only half as precise as its type, so it takes two steps. */
static gcn_operand divide(gcn_selector *s, const float_ops *ops, gcn_operand numerator,
                          gcn_operand denominator, bool is_fast_math)
{
    gcn_operand d = gcn_op3(s, ops->scale, denominator, denominator, numerator);
    gcn_results n =
        gll_gcn_emit(s, (gcn_request){ops->scale, .sources = {numerator, denominator, numerator}});
    if (ops == &doubles && s->generation == GCN_GFX6)
        n.mask =
            find_rescale(s, (gcn_operand[]){numerator, denominator}, (gcn_operand[]){n.value, d});

    gcn_operand reciprocal = gcn_op1(s, ops->reciprocal, d);
    for (unsigned step = 0; step < (ops == &doubles ? 2 : 1); step++) {
        gcn_operand error = residual(s, ops, d, reciprocal, gcn_constant(ops->one));
        if (step == 1 && !is_fast_math)
            error = raise_error(s, error);
        reciprocal = gcn_op3(s, ops->fma, error, reciprocal, reciprocal);
    }
    gcn_operand quotient = gcn_op2(s, ops->multiply, n.value, reciprocal);
    if (ops == &singles)
        quotient =
            gcn_op3(s, ops->fma, residual(s, ops, d, quotient, n.value), reciprocal, quotient);
    gcn_operand rest = residual(s, ops, d, quotient, n.value);
    gcn_request last = {ops->scaled_fma, .sources = {rest, reciprocal, quotient, n.mask}};
    return gcn_op3(s, ops->fix_up, gll_gcn_emit(s, last).value, denominator, numerator);
}

static gcn_operand integer_if(gcn_selector *s, gcn_operand mask, int32_t value)
{
    return gcn_choose(s, mask, gcn_constant((uint32_t)value), gcn_constant(0));
}

static gcn_operand is_below(gcn_selector *s, gcn_operand x, float bound)
{
    return gcn_compare(s, GCN_v_cmp_f32, x, GCN_LESS, gcn_float(bound));
}

static gcn_operand scale_if(gcn_selector *s, gcn_operand mask, gcn_operand x, int32_t exponent)
{
    return gcn_op2(s, GCN_v_ldexp_f32, x, integer_if(s, mask, exponent));
}

/* The hardware's root is within one unit. Tuckerman's test picks among it and its neighbours: the
 * exact root lies above the midpoint of adjacent floats p and q just if x > p * q. At zero and
 * infinity each test meets a NaN or a zero, and keeps the root. */
static gcn_operand single_root(gcn_selector *s, gcn_operand operand)
{
    gcn_operand is_tiny = is_below(s, operand, 0x1p-96f);
    gcn_operand x = scale_if(s, is_tiny, operand, 32);
    gcn_operand exponent = integer_if(s, is_tiny, -16);
    gcn_operand estimate = gcn_op1(s, GCN_v_sqrt_f32, x), root = estimate;
    for (int step = -1; step <= 1; step += 2) {
        gcn_operand neighbour = gcn_op2(s, GCN_v_add_u32, estimate, gcn_constant((uint32_t)step));
        gcn_operand excess = residual(s, &singles, neighbour, estimate, x);
        gcn_operand is_nearer = gcn_compare(
            s, GCN_v_cmp_f32, excess, step < 0 ? GCN_LESS | GCN_EQUAL : GCN_GREATER, gcn_float(0));
        root = gcn_choose(s, is_nearer, neighbour, root);
    }
    return gcn_op2(s, GCN_v_ldexp_f32, root, exponent);
}

/* `correction` has about 44 good bits. Adding a little less and a little more gives the same double
 * or two adjacent ones, between which Tuckerman's test decides. */
static gcn_operand round_double_root(gcn_selector *s, gcn_operand x, gcn_operand root,
                                     gcn_operand correction)
{
    gcn_operand margin =
        gcn_op2(s, GCN_v_ldexp_f64, gcn_absolute(correction), gcn_constant((uint32_t)-16));
    gcn_operand low =
        gcn_op2(s, GCN_v_add_f64, root, gcn_op2(s, GCN_v_add_f64, correction, gcn_negated(margin)));
    gcn_operand high =
        gcn_op2(s, GCN_v_add_f64, root, gcn_op2(s, GCN_v_add_f64, correction, margin));
    gcn_operand excess = residual(s, &doubles, low, high, x);
    return gll_gcn_choose_pair(s, gcn_compare(s, GCN_v_cmp_f64, excess, GCN_GREATER, gcn_double(0)),
                               high, low);
}

/* One step of Goldschmidt's iteration on the root and half its reciprocal, and one of Newton's. */
static gcn_operand double_root(gcn_selector *s, gcn_operand operand, bool is_fast_math)
{
    gcn_operand x = operand, exponent = {0};
    if (!is_fast_math) {
        gcn_operand is_tiny = gcn_compare(s, GCN_v_cmp_i32, gcn_word(operand, 1), GCN_LESS,
                                          gcn_constant(util_double_bits(0x1p-767) >> 32));
        exponent = integer_if(s, is_tiny, -128);
        x = gcn_op2(s, GCN_v_ldexp_f64, operand,
                    gcn_op2(s, GCN_v_mul_i32_i24, exponent, gcn_constant((uint32_t)-2)));
    }
    gcn_operand estimate = gcn_op1(s, GCN_v_rsq_f64, x);
    gcn_operand root = gcn_op2(s, GCN_v_mul_f64, x, estimate);
    gcn_operand half = gcn_op2(s, GCN_v_mul_f64, estimate, gcn_double(0.5));
    gcn_operand error = residual(s, &doubles, half, root, gcn_double(0.5));
    root = gcn_op3(s, GCN_v_fma_f64, root, error, root);
    half = gcn_op3(s, GCN_v_fma_f64, half, error, half);

    gcn_operand rest = residual(s, &doubles, root, root, x);
    if (is_fast_math) {
        root = gcn_op3(s, GCN_v_fma_f64, rest, half, root);
    } else {
        root = round_double_root(s, x, root, gcn_op2(s, GCN_v_mul_f64, rest, half));
        root = gcn_op2(s, GCN_v_ldexp_f64, root, exponent);
    }
    gcn_operand is_own_root =
        gcn_op2(s, GCN_v_cmp_class_f64, x, gcn_constant(CLASS_ZERO_OR_INFINITY));
    return gll_gcn_choose_pair(s, is_own_root, x, root);
}

/* gfx6 gets both of frexp's results wrong unless x is finite. */
static gcn_operand significand(gcn_selector *s, const float_ops *ops, gcn_operand x)
{
    gcn_operand result = gcn_op1(s, ops->significand, x);
    if (s->generation != GCN_GFX6)
        return result;
    gcn_operand is_finite = gcn_op2(s, ops->classify, x, gcn_constant(CLASS_FINITE));
    return (ops == &doubles ? gll_gcn_choose_pair : gcn_choose)(s, is_finite, result, x);
}

static gcn_operand exponent(gcn_selector *s, const float_ops *ops, gcn_operand x)
{
    gcn_operand result = gcn_op1(s, ops->exponent, x);
    if (s->generation != GCN_GFX6)
        return result;
    return gcn_choose(s, gcn_op2(s, ops->classify, x, gcn_constant(CLASS_FINITE)), result,
                      gcn_constant(0));
}

/* ---- The hardware's approximations flush subnormals, so these keep clear of them. ---- */

static gcn_operand reciprocal(gcn_selector *s, gcn_operand x)
{
    gcn_operand estimate = gcn_op1(s, GCN_v_rcp_f32, significand(s, &singles, x));
    gcn_operand negated =
        gcn_op2(s, GCN_v_sub_u32, gcn_constant(0), gcn_op1(s, GCN_v_frexp_exp_i32_f32, x));
    return gcn_op2(s, GCN_v_ldexp_f32, estimate, negated);
}

static gcn_operand reciprocal_root(gcn_selector *s, gcn_operand x)
{
    gcn_operand is_tiny = is_below(s, x, FLT_MIN);
    gcn_operand estimate = gcn_op1(s, GCN_v_rsq_f32, scale_if(s, is_tiny, x, 24));
    return scale_if(s, is_tiny, estimate, 12);
}

static gcn_operand power_of_two(gcn_selector *s, gcn_operand x)
{
    gcn_operand shift = integer_if(s, is_below(s, x, -126), 64);
    gcn_operand shifted = gcn_op2(s, GCN_v_add_f32, x, gcn_op1(s, GCN_v_cvt_f32_i32, shift));
    gcn_operand estimate = gcn_op1(s, GCN_v_exp_f32, shifted);
    return gcn_op2(s, GCN_v_ldexp_f32, estimate, gcn_op2(s, GCN_v_sub_u32, gcn_constant(0), shift));
}

static gcn_operand logarithm(gcn_selector *s, gcn_operand x)
{
    gcn_operand shift = integer_if(s, is_below(s, x, FLT_MIN), 32);
    gcn_operand estimate = gcn_op1(s, GCN_v_log_f32, gcn_op2(s, GCN_v_ldexp_f32, x, shift));
    return gcn_op2(s, GCN_v_sub_f32, estimate, gcn_op1(s, GCN_v_cvt_f32_i32, shift));
}

static gcn_operand change_sign(gcn_selector *s, gcn_operand x, gcn_op op, uint32_t mask)
{
    gcn_operand words[] = {gcn_word(x, 0), gcn_op2(s, op, gcn_word(x, 1), gcn_constant(mask))};
    return gll_gcn_collect(s, GCN_VECTOR, words, 2);
}

gcn_operand gll_gcn_select_float(gcn_selector *s, const dag_node *node)
{
    gcn_operand x = gcn_source(s, node, 0), y = gcn_source(s, node, 1);
    bool is_fast_math = node->flags & DAG_FAST_MATH;
    switch (node->op) {
    case DAG_fdiv: return divide(s, &singles, x, y, is_fast_math);
    case DAG_ddiv: return divide(s, &doubles, x, y, is_fast_math);
    case DAG_fsqrt: return single_root(s, x);
    case DAG_dsqrt: return double_root(s, x, is_fast_math);
    case DAG_fsignificand: return significand(s, &singles, x);
    case DAG_dsignificand: return significand(s, &doubles, x);
    case DAG_fexponent: return exponent(s, &singles, x);
    case DAG_dexponent: return exponent(s, &doubles, x);
    case DAG_frcp: return reciprocal(s, x);
    case DAG_frsq: return reciprocal_root(s, x);
    case DAG_fexp2: return power_of_two(s, x);
    case DAG_flog2: return logarithm(s, x);
    case DAG_dneg: return change_sign(s, x, GCN_v_xor_b32, 0x80000000);
    case DAG_dabs: return change_sign(s, x, GCN_v_and_b32, 0x7fffffff);
    case DAG_dpack: return gll_gcn_pair(s, node->src[0], node->src[1]);
    default: return gcn_word(x, node->op == DAG_dhigh);
    }
}
