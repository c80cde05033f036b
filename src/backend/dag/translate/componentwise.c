/* What each componentwise operation of the tree is on one component: one node, which a row of
 * rules/expansions.c may expand; the formula that defines it in ir/ops.def; or its lowering. */
#include "backend/dag/translate/operation.h"
#include "util/number.h"

typedef enum kind { SIGNED, UNSIGNED, FLOAT, DOUBLE, BOOL, KIND_COUNT } kind;

/* The operations that are one node. */
/* clang-format off */
static const uint8_t DIRECT[IR_OP_COUNT][KIND_COUNT] = {
    /*                  signed         unsigned       float       double */
    [IR_add]         = {DAG_iadd,      DAG_iadd,      DAG_fadd,   DAG_dadd},
    [IR_sub]         = {DAG_isub,      DAG_isub,      DAG_fsub,   DAG_dsub},
    [IR_mul]         = {DAG_imul,      DAG_imul,      DAG_fmul,   DAG_dmul},
    [IR_div]         = {0,             0,             DAG_fdiv,   DAG_ddiv},
    [IR_neg]         = {0,             0,             DAG_fneg,   DAG_dneg},
    [IR_abs]         = {DAG_iabs,      0,             DAG_fabs,   DAG_dabs},
    [IR_min]         = {DAG_imin,      DAG_umin},
    [IR_max]         = {DAG_imax,      DAG_umax},
    [IR_less]        = {DAG_ilt,       DAG_ult,       DAG_flt,    DAG_dlt},
    [IR_equal]       = {DAG_ieq,       DAG_ieq,       DAG_feq,    DAG_deq},
    [IR_bit_not]     = {DAG_inot,      DAG_inot},
    [IR_bit_and]     = {DAG_iand,      DAG_iand},
    [IR_bit_or]      = {DAG_ior,       DAG_ior},
    [IR_bit_xor]     = {DAG_ixor,      DAG_ixor},
    [IR_shl]         = {DAG_ishl,      DAG_ishl},
    [IR_shr]         = {DAG_ishr,      DAG_ushr},
    [IR_imul_high]   = {DAG_imul_high, DAG_umul_high},
    [IR_find_lsb]    = {DAG_find_lsb,  DAG_find_lsb},
    [IR_find_msb]    = {DAG_ifind_msb, DAG_ufind_msb},
    [IR_clz]         = {DAG_clz,       DAG_clz},
    [IR_floor]       = {0,             0,             DAG_ffloor, DAG_dfloor},
    [IR_ceil]        = {0,             0,             DAG_fceil,  DAG_dceil},
    [IR_trunc]       = {0,             0,             DAG_ftrunc, DAG_dtrunc},
    [IR_round_even]  = {0,             0,             DAG_fround, DAG_dround},
    [IR_sqrt]        = {0,             0,             DAG_fsqrt,  DAG_dsqrt},
    [IR_ldexp]       = {0,             0,             DAG_fldexp, DAG_dldexp},
    [IR_frexp_sig]   = {0,             0,             DAG_fsignificand, DAG_dsignificand},
    [IR_frexp_exp]   = {0,             0,             DAG_fexponent,    DAG_dexponent},
    [IR_sat]         = {0,             0,             DAG_fsat},
    [IR_rcp]         = {0,             0,             DAG_frcp},
    [IR_rsq]         = {0,             0,             DAG_frsq},
    [IR_logic_not]   = {[BOOL] = DAG_bnot},
    [IR_logic_and]   = {[BOOL] = DAG_band},
    [IR_logic_or]    = {[BOOL] = DAG_bor},
    [IR_logic_xor]   = {[BOOL] = DAG_bxor},
    [IR_nequal]      = {[BOOL] = DAG_bxor},
};

/* Whether the result can leave the range of a narrow integer type. */
static const bool MAY_WRAP[IR_OP_COUNT] = {
    [IR_neg] = true, [IR_add] = true, [IR_mul] = true, [IR_shl] = true, [IR_bitfield_reverse] = true,
    [IR_abs] = true, [IR_sub] = true, [IR_div] = true, [IR_bit_not] = true, [IR_bitfield_insert] = true,
};
/* clang-format on */

static kind kind_of(ir_base base)
{
    if (ir_is_integer(base))
        return ir_is_signed(base) ? SIGNED : UNSIGNED;
    return base == IR_BOOL ? BOOL : base == IR_DOUBLE ? DOUBLE : FLOAT;
}

/* ---- Integers ---- */

/* Whether a row of rules/expansions.c, or the folder, is shorter than the lowering. */
static bool divides_by_row(const dag_graph *g, bool is_signed, dag_ref a, dag_ref b)
{
    uint64_t divisor = g->nodes[b].maximum;
    if (!dag_is(g, b, DAG_const))
        return !g->target->has[DAG_frcp];
    return dag_is(g, a, DAG_const) || (!is_signed && (util_is_power_of_two(divisor) ||
                                                      divisor * g->nodes[a].maximum <= UINT32_MAX));
}

/* `op` is IR_div or IR_mod. */
static dag_ref divide(dag_graph *g, ir_op op, bool is_signed, dag_ref a, dag_ref b)
{
    /* With no sign bit either type serves. Unsigned is shorter, but for a constant's multiplier. */
    bool has_no_sign = (g->nodes[a].maximum | g->nodes[b].maximum) < DAG_SIGN;
    is_signed &= !has_no_sign;
    if (!divides_by_row(g, is_signed, a, b))
        return dag_lower_words(g, op, is_signed || (has_no_sign && dag_is(g, b, DAG_const)), 2,
                               (dag_ref[]){a, b});
    dag_ref quotient = dag_op2(g, is_signed ? DAG_idiv : DAG_udiv, a, b);
    return op == IR_div ? quotient : dag_op2(g, DAG_isub, a, dag_op2(g, DAG_imul, quotient, b));
}

static dag_ref insert_field(dag_graph *g, const dag_ref x[4])
{
    dag_ref mask = dag_op2(g, DAG_field_mask, x[2], x[3]);
    return gll_dag_op(g, DAG_bit_select, mask, dag_op2(g, DAG_ishl, x[1], x[2]), x[0]);
}

static dag_ref carry(dag_graph *g, unsigned width, dag_ref a, dag_ref b)
{
    if (width < 32)
        return dag_imm(g, DAG_ushr, dag_op2(g, DAG_iadd, a, b), width);
    return gll_dag_convert(g, dag_op2(g, DAG_carry, a, b), IR_BOOL, IR_UINT);
}

static dag_ref integer_formula(dag_graph *g, ir_op op, ir_base base, const dag_ref x[4])
{
    bool is_signed = ir_is_signed(base);
    unsigned width = ir_bit_width(base);
    dag_ref a = x[0], b = x[1];

    switch (op) {
    case IR_neg: return dag_op2(g, DAG_isub, DAG_ZERO, a);
    case IR_sign:
        a = dag_apply(g, IR_min, base, a, dag_word(g, 1));
        return is_signed ? dag_imm(g, DAG_imax, a, UINT32_MAX) : a;
    case IR_div:
    case IR_mod: return divide(g, op, is_signed, a, b);
    case IR_gequal: return dag_op1(g, DAG_bnot, dag_apply(g, IR_less, base, a, b));
    case IR_bit_count: return dag_op1(g, DAG_bit_count, gll_dag_extend(g, a, width, false));
    case IR_bitfield_reverse:
        return dag_imm(g, DAG_ushr, dag_op1(g, DAG_bit_reverse, a), 32 - width);
    case IR_bitfield_extract:
        return gll_dag_op(g, is_signed ? DAG_iextract : DAG_uextract, a, b, x[2]);
    case IR_bitfield_insert: return insert_field(g, x);
    case IR_carry: return carry(g, width, a, b);
    case IR_borrow: return gll_dag_convert(g, dag_op2(g, DAG_ult, a, b), IR_BOOL, IR_UINT);
    case IR_abs_sub:
    case IR_average:
    case IR_average_rounded: return dag_lower_words(g, op, is_signed, 2, x);
    default: return a; /* abs of an unsigned number */
    }
}

/* ---- Floats ---- */

static dag_ref real(dag_graph *g, ir_base base, double value)
{
    return gll_dag_constant(g, dag_type_of(base), util_float_round(value, ir_bit_width(base)));
}

/* GLSL leaves the minimum with a NaN open, but many shaders rely on getting the other operand. The
 * DAG's operations skip a NaN only in first place, so a constant goes second. */
static dag_ref bound(dag_graph *g, dag_op op, ir_base base, dag_ref a, dag_ref b)
{
    if (dag_is(g, a, DAG_const)) {
        dag_ref swapped = dag_op2(g, op, b, a);
        return gll_dag_select(g, dag_apply(g, IR_equal, base, a, a), swapped, b);
    }
    dag_ref result = dag_op2(g, op, a, b);
    if (g->fast_math || g->target->skips_either_nan)
        return result;
    return gll_dag_select(g, dag_apply(g, IR_equal, base, b, b), result, a);
}

static dag_ref sign_of(dag_graph *g, ir_base base, dag_ref a)
{
    dag_ref zero = real(g, base, 0), minus_one = real(g, base, -1);
    dag_ref below = gll_dag_select(g, dag_apply(g, IR_less, base, a, zero), minus_one, zero);
    dag_ref one = real(g, base, 1);
    return gll_dag_select(g, dag_apply(g, IR_less, base, zero, a), one, below);
}

/* x (1 - t). Fused as x - x t, it needs no 1 - t, and is still exact at both ends. */
static dag_ref remaining_share(dag_graph *g, ir_base base, dag_ref x, dag_ref t)
{
    if (g->fast_math && base == IR_FLOAT && g->target->has[DAG_ffma] && !dag_is(g, x, DAG_const) &&
        !dag_is(g, t, DAG_const))
        return gll_dag_multiply_add(g, x, dag_op1(g, DAG_fneg, t), x);
    return dag_apply(g, IR_mul, base, x, dag_apply(g, IR_sub, base, real(g, base, 1), t));
}

static dag_ref interpolate(dag_graph *g, ir_base base, const dag_ref x[4])
{
    dag_ref from_first = remaining_share(g, base, x[0], x[2]);
    return dag_apply(g, IR_add, base, from_first, dag_apply(g, IR_mul, base, x[1], x[2]));
}

static dag_ref float_formula(dag_graph *g, ir_op op, ir_base base, const dag_ref x[4])
{
    bool is_double = base == IR_DOUBLE;
    dag_ref a = x[0], b = x[1];

    switch (op) {
    case IR_gequal: return dag_op2(g, is_double ? DAG_dle : DAG_fle, b, a);
    case IR_min: return bound(g, is_double ? DAG_dmin : DAG_fmin, base, a, b);
    case IR_max: return bound(g, is_double ? DAG_dmax : DAG_fmax, base, a, b);
    case IR_sign: return sign_of(g, base, a);
    case IR_mod:
        a = dag_apply(g, IR_floor, base, dag_apply(g, IR_div, base, a, b), 0);
        return dag_apply(g, IR_sub, base, x[0], dag_apply(g, IR_mul, base, b, a));
    case IR_fract: return dag_apply(g, IR_sub, base, a, dag_apply(g, IR_floor, base, a, 0));
    case IR_sat:
        a = dag_op2(g, DAG_dmax, a, real(g, base, 0));
        return dag_op2(g, DAG_dmin, a, real(g, base, 1));
    case IR_rcp: return dag_apply(g, IR_div, base, real(g, base, 1), a);
    case IR_rsq: return dag_apply(g, IR_rcp, base, dag_apply(g, IR_sqrt, base, a, 0), 0);
    case IR_fma: return gll_dag_multiply_add(g, a, b, x[2]);
    case IR_lrp: return interpolate(g, base, x);
    default: return gll_dag_transcendental(g, op, a, b);
    }
}

/* A float has more than twice a half's precision, so rounding twice is harmless. */
static dag_ref on_halves(dag_graph *g, ir_op op, const dag_ref x[4])
{
    if (op == IR_neg || op == IR_abs)
        return op == IR_neg ? dag_imm(g, DAG_ixor, x[0], 0x8000)
                            : dag_imm(g, DAG_iand, x[0], 0x7fff);
    if (op == IR_mod || op == IR_lrp)
        return float_formula(g, op, IR_FLOAT16, x);

    ir_signature signature = gll_ir_ops[op].signature;
    dag_ref wide[4] = {0, x[1]};
    for (unsigned i = 0; i < (signature == IR_SIG_SCALE ? 1 : gll_ir_ops[op].operand_count); i++)
        wide[i] = dag_op1(g, DAG_h2f, x[i]);
    dag_ref result = gll_dag_componentwise(g, op, IR_FLOAT, wide);
    bool gives_half = signature == IR_SIG_SAME || signature == IR_SIG_SCALE;
    return gives_half ? gll_dag_convert(g, result, IR_FLOAT, IR_FLOAT16) : result;
}

dag_ref gll_dag_componentwise(dag_graph *g, ir_op op, ir_base base, const dag_ref operands[4])
{
    if (op == IR_csel)
        return gll_dag_select(g, operands[0], operands[1], operands[2]);
    if (base == IR_FLOAT16)
        return on_halves(g, op, operands);

    dag_ref a = operands[0], b = operands[1], result;
    dag_op direct = DIRECT[op][kind_of(base)];
    if (direct)
        result = dag_op2(g, direct, a, b);
    else if (op == IR_equal || op == IR_nequal)
        result =
            dag_op1(g, DAG_bnot, dag_apply(g, op == IR_equal ? IR_nequal : IR_equal, base, a, b));
    else if (ir_is_float(base))
        result = float_formula(g, op, base, operands);
    else
        result = integer_formula(g, op, base, operands);

    unsigned width = ir_bit_width(base);
    if (width >= 32 || !MAY_WRAP[op])
        return result;
    return gll_dag_extend(g, result, width, ir_is_signed(base));
}
