/* Integer division, which no target has. It stays in the tree until here because inlining and
 * unrolling make many divisors constant. */
#include "backend/dag/graph/formula.h"

/* Granlund and Montgomery, "Division by invariant integers using multiplication", 1994. */
static dag_ref divide_by_constant(dag_graph *g, dag_ref dividend, uint32_t divisor)
{
    unsigned floor_log = (unsigned)util_highest_bit(divisor);
    if (util_is_power_of_two(divisor))
        return dag_imm(g, DAG_ushr, dividend, floor_log);

    /* Rounding the reciprocal up is exact while its excess times the dividend stays below one. */
    for (unsigned shift = 0; shift <= floor_log; shift++) {
        uint64_t scale = (uint64_t)1 << (32 + shift);
        uint64_t excess = divisor - scale % divisor;
        if (excess * g->nodes[dividend].maximum < scale) {
            dag_ref high = dag_imm(g, DAG_umul_high, dividend, (uint32_t)(scale / divisor + 1));
            return dag_imm(g, DAG_ushr, high, shift);
        }
    }

    /* The reciprocal needs 33 bits: its top one is added apart, without overflow. */
    uint64_t spare = ((uint64_t)2 << floor_log) - divisor;
    dag_ref high = dag_imm(g, DAG_umul_high, dividend, (uint32_t)((spare << 32) / divisor + 1));
    dag_ref half_gap = dag_imm(g, DAG_ushr, dag_op2(g, DAG_isub, dividend, high), 1);
    return dag_imm(g, DAG_ushr, dag_op2(g, DAG_iadd, half_gap, high), floor_log);
}

/* The same for a signed dividend and a positive divisor. A negative quotient comes out one low. */
static dag_ref divide_signed_by_constant(dag_graph *g, dag_ref dividend, uint32_t divisor)
{
    unsigned shift = 0;
    if (util_is_power_of_two(divisor)) {
        dag_ref bias = dag_imm(g, DAG_iand, dag_imm(g, DAG_ishr, dividend, 31), divisor - 1);
        dag_ref biased = dag_op2(g, DAG_iadd, dividend, bias);
        return dag_imm(g, DAG_ishr, biased, (uint32_t)util_highest_bit(divisor));
    }
    while (divisor - ((uint64_t)1 << (32 + shift)) % divisor > (uint64_t)2 << shift)
        shift++;
    uint32_t reciprocal = (uint32_t)(((uint64_t)1 << (32 + shift)) / divisor + 1);
    dag_ref high = dag_imm(g, DAG_imul_high, dividend, reciprocal);
    if (reciprocal >= DAG_SIGN)
        high = dag_op2(g, DAG_iadd, high, dividend);
    high = dag_imm(g, DAG_ishr, high, shift);
    return dag_op2(g, DAG_iadd, high, dag_imm(g, DAG_ushr, dividend, 31));
}

/* Rodeheffer, "Software integer division", 2008: a float reciprocal that errs low, one Newton step
 * in integers, and two corrections. The conversion, the reciprocal and the product may together be
 * 2^-22 high, so the scale is that much short of 2^32. */
static dag_division divide_by_reciprocal(dag_graph *g, dag_ref dividend, dag_ref divisor)
{
    dag_ref reciprocal = dag_op1(g, DAG_frcp, dag_op1(g, DAG_u2f, divisor));
    dag_ref scaled = dag_op2(g, DAG_fmul, reciprocal, dag_float(g, 0x1.fffff8p31f));
    dag_ref estimate = dag_op1(g, DAG_f2u, scaled);
    dag_ref error = dag_op2(g, DAG_imul, dag_op2(g, DAG_isub, DAG_ZERO, divisor), estimate);
    estimate = dag_op2(g, DAG_iadd, estimate, dag_op2(g, DAG_umul_high, estimate, error));

    dag_ref quotient = dag_op2(g, DAG_umul_high, dividend, estimate);
    dag_ref remainder = dag_op2(g, DAG_isub, dividend, dag_op2(g, DAG_imul, quotient, divisor));
    for (unsigned step = 0; step < 2; step++) {
        dag_ref exact = dag_op2(g, DAG_ult, remainder, divisor);
        quotient = gll_dag_select(g, exact, quotient, dag_imm(g, DAG_iadd, quotient, 1));
        remainder = dag_op2(g, DAG_umin, remainder, dag_op2(g, DAG_isub, remainder, divisor));
    }
    return (dag_division){quotient, remainder};
}

/* A quotient of 32-bit integers never rounds up to the next integer in a double. */
static dag_ref divide_as_doubles(dag_graph *g, dag_ref dividend, dag_ref divisor, bool is_signed)
{
    dag_ref p = dag_op1(g, is_signed ? DAG_i2d : DAG_u2d, dividend);
    dag_ref q = dag_op1(g, is_signed ? DAG_i2d : DAG_u2d, divisor);
    bool fits = is_signed || g->nodes[dividend].maximum < DAG_SIGN;
    return dag_op1(g, fits ? DAG_d2i : DAG_d2u, dag_op2(g, DAG_ddiv, p, q));
}

/* `signs` is 0 or all ones. */
static dag_ref negate_if(dag_graph *g, dag_ref value, dag_ref signs)
{
    return dag_op2(g, DAG_isub, dag_op2(g, DAG_ixor, value, signs), signs);
}

static dag_division divide_magnitudes(dag_graph *g, dag_ref dividend, dag_ref divisor)
{
    dag_ref dividend_size = dag_op1(g, DAG_iabs, dividend);
    dag_division sizes = divide_by_reciprocal(g, dividend_size, dag_op1(g, DAG_iabs, divisor));
    dag_ref signs = dag_imm(g, DAG_ishr, dag_op2(g, DAG_ixor, dividend, divisor), 31);
    dag_ref quotient = negate_if(g, sizes.quotient, signs);
    return (dag_division){quotient,
                          negate_if(g, sizes.remainder, dag_imm(g, DAG_ishr, dividend, 31))};
}

static dag_division divide(dag_graph *g, dag_ref dividend, dag_ref divisor, bool is_signed)
{
    uint32_t largest = g->nodes[divisor].maximum;
    bool is_constant = dag_is(g, divisor, DAG_const);
    is_signed &= (largest | g->nodes[dividend].maximum) >= DAG_SIGN;
    if (largest == 0)
        return (dag_division){DAG_ZERO, DAG_ZERO};
    if (!is_constant && g->target->has[DAG_frcp])
        return (is_signed ? divide_magnitudes : divide_by_reciprocal)(g, dividend, divisor);

    dag_ref quotient;
    if (!is_constant)
        quotient = divide_as_doubles(g, dividend, divisor, is_signed);
    else if (!is_signed)
        quotient = divide_by_constant(g, dividend, largest);
    else if (largest < DAG_SIGN)
        quotient = divide_signed_by_constant(g, dividend, largest);
    else
        quotient = dag_op2(g, DAG_isub, DAG_ZERO, divide_signed_by_constant(g, dividend, -largest));
    return (dag_division){quotient,
                          dag_op2(g, DAG_isub, dividend, dag_op2(g, DAG_imul, quotient, divisor))};
}

dag_division gll_dag_divide(dag_graph *g, dag_ref dividend, dag_ref divisor, bool is_signed)
{
    uint8_t fast_math = g->fast_math;
    g->fast_math = 0;
    dag_division result = divide(g, dividend, divisor, is_signed);
    g->fast_math = fast_math;
    return result;
}
