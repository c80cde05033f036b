/* Integer division, which no target has. It stays in the tree until here because inlining and
 * unrolling make many divisors constant. */
#include "backend/dag/formula.h"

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

/* Rodeheffer, "Software integer division", 2008: a float reciprocal that errs low, one Newton step
 * in integers, and two corrections. */
static dag_ref divide_by_reciprocal(dag_graph *g, dag_ref dividend, dag_ref divisor)
{
    dag_ref reciprocal = dag_op1(g, DAG_frcp, dag_op1(g, DAG_u2f, divisor));
    dag_ref scaled = dag_op2(g, DAG_fmul, reciprocal, dag_float(g, 0x1.fffffcp31f));
    dag_ref estimate = dag_op1(g, DAG_f2u, scaled);
    dag_ref error = dag_op2(g, DAG_imul, dag_op2(g, DAG_isub, DAG_ZERO, divisor), estimate);
    estimate = dag_op2(g, DAG_iadd, estimate, dag_op2(g, DAG_umul_high, estimate, error));

    dag_ref quotient = dag_op2(g, DAG_umul_high, dividend, estimate);
    dag_ref remainder = dag_op2(g, DAG_isub, dividend, dag_op2(g, DAG_imul, quotient, divisor));
    for (unsigned step = 0; step < 2; step++) {
        dag_ref exact = dag_op2(g, DAG_ult, remainder, divisor);
        quotient = gll_dag_select(g, exact, quotient, dag_imm(g, DAG_iadd, quotient, 1));
        remainder = gll_dag_select(g, exact, remainder, dag_op2(g, DAG_isub, remainder, divisor));
    }
    return quotient;
}

/* A quotient of 32-bit integers never rounds up to the next integer in a double. */
static dag_ref divide_as_doubles(dag_graph *g, dag_ref dividend, dag_ref divisor, bool is_signed)
{
    dag_ref p = dag_op1(g, is_signed ? DAG_i2d : DAG_u2d, dividend);
    dag_ref q = dag_op1(g, is_signed ? DAG_i2d : DAG_u2d, divisor);
    bool fits = is_signed || g->nodes[dividend].maximum < DAG_SIGN;
    return dag_op1(g, fits ? DAG_d2i : DAG_d2u, dag_op2(g, DAG_ddiv, p, q));
}

static dag_ref divide_magnitudes(dag_graph *g, dag_ref dividend, dag_ref divisor)
{
    dag_ref dividend_size = dag_op1(g, DAG_iabs, dividend);
    dag_ref divisor_size = dag_op1(g, DAG_iabs, divisor);
    dag_ref size = gll_dag_divide(g, dividend_size, divisor_size, false);
    dag_ref signs = dag_imm(g, DAG_ishr, dag_op2(g, DAG_ixor, dividend, divisor), 31);
    return dag_op2(g, DAG_isub, dag_op2(g, DAG_ixor, size, signs), signs);
}

/* A negative dividend is biased by the divisor less one, so that the shift truncates. */
static dag_ref divide_signed_by_power(dag_graph *g, dag_ref dividend, uint32_t divisor)
{
    dag_ref bias = dag_imm(g, DAG_iand, dag_imm(g, DAG_ishr, dividend, 31), divisor - 1);
    dag_ref biased = dag_op2(g, DAG_iadd, dividend, bias);
    return dag_imm(g, DAG_ishr, biased, (uint32_t)util_highest_bit(divisor));
}

static dag_ref divide(dag_graph *g, dag_ref dividend, dag_ref divisor, bool is_signed)
{
    bool is_constant = dag_is(g, divisor, DAG_const);
    uint32_t largest = g->nodes[divisor].maximum;
    if (largest == 0)
        return DAG_ZERO;
    if (!is_constant && !g->target->has[DAG_frcp])
        return divide_as_doubles(g, dividend, divisor, is_signed);
    if (!is_signed || (largest | g->nodes[dividend].maximum) < DAG_SIGN)
        return is_constant ? divide_by_constant(g, dividend, largest)
                           : divide_by_reciprocal(g, dividend, divisor);
    if (is_constant && largest < DAG_SIGN && util_is_power_of_two(largest))
        return divide_signed_by_power(g, dividend, largest);
    return divide_magnitudes(g, dividend, divisor);
}

dag_ref gll_dag_divide(dag_graph *g, dag_ref dividend, dag_ref divisor, bool is_signed)
{
    uint8_t loose = g->loose;
    g->loose = 0;
    dag_ref quotient = divide(g, dividend, divisor, is_signed);
    g->loose = loose;
    return quotient;
}
