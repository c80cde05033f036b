/* Conversions between base types, packing, and saturating arithmetic at any width. */
#include "backend/dag/translate/translate.h"
#include "util/number.h"

dag_ref gll_dag_extend(dag_graph *g, dag_ref word, unsigned width, bool is_signed)
{
    if (width >= 32)
        return word;
    if (is_signed)
        return gll_dag_op(g, DAG_ifield, word, DAG_ZERO, dag_word(g, width));
    return dag_imm(g, DAG_iand, word, (uint32_t)util_low_mask(width));
}

/* Rounds to odd, after which a second rounding to a half is right. */
static dag_ref double_to_odd_float(dag_graph *g, dag_ref value)
{
    enum { DROPPED = (1 << 29) - 1 };
    dag_ref low = dag_op1(g, DAG_dlow, value);
    dag_ref sticky = dag_imm(g, DAG_iadd, dag_imm(g, DAG_iand, low, DROPPED), DROPPED);
    low = dag_imm(g, DAG_iand, dag_op2(g, DAG_ior, low, sticky), ~(uint32_t)DROPPED);
    return dag_op1(g, DAG_d2f, dag_op2(g, DAG_dpack, low, dag_op1(g, DAG_dhigh, value)));
}

static dag_ref to_float(dag_graph *g, dag_ref value, ir_base from, ir_base to)
{
    bool is_unsigned = from == IR_UINT;
    if (to == IR_DOUBLE)
        return dag_op1(g, from == IR_FLOAT ? DAG_f2d : is_unsigned ? DAG_u2d : DAG_i2d, value);
    if (from == IR_DOUBLE)
        value = to == IR_FLOAT ? dag_op1(g, DAG_d2f, value) : double_to_odd_float(g, value);
    else if (from != IR_FLOAT)
        value = dag_op1(g, is_unsigned ? DAG_u2f : DAG_i2f, value);
    return to == IR_FLOAT ? value : dag_op1(g, DAG_f2h, value);
}

dag_ref gll_dag_convert(dag_graph *g, dag_ref value, ir_base from, ir_base to)
{
    if (from == to)
        return value;
    if (to == IR_BOOL)
        return gll_dag_componentwise(
            g, IR_nequal, from, (dag_ref[4]){value, gll_dag_constant(g, dag_type_of(from), 0)});
    if (from == IR_BOOL) {
        uint64_t one = ir_is_float(to) ? util_float_round(1, ir_bit_width(to)) : 1;
        return gll_dag_select(g, value, gll_dag_constant(g, dag_type_of(to), one),
                              gll_dag_constant(g, dag_type_of(to), 0));
    }
    if (from == IR_FLOAT16)
        return gll_dag_convert(g, dag_op1(g, DAG_h2f, value), IR_FLOAT, to);
    if (ir_is_float(to))
        return to_float(g, value, from, to);
    if (from == IR_FLOAT)
        value = dag_op1(g, to == IR_UINT ? DAG_f2u : DAG_f2i, value);
    else if (from == IR_DOUBLE)
        value = dag_op1(g, to == IR_UINT ? DAG_d2u : DAG_d2i, value);
    return gll_dag_extend(g, value, ir_bit_width(to), ir_is_signed(to));
}

/* ---- Packing ---- */

typedef struct packing {
    uint8_t width;
    bool is_signed;
    bool unpacks;
} packing;

static const packing NORMALISED[IR_OP_COUNT] = {
    [IR_pack_snorm_2x16] = {16, true, false},  [IR_unpack_snorm_2x16] = {16, true, true},
    [IR_pack_unorm_2x16] = {16, false, false}, [IR_unpack_unorm_2x16] = {16, false, true},
    [IR_pack_snorm_4x8] = {8, true, false},    [IR_unpack_snorm_4x8] = {8, true, true},
    [IR_pack_unorm_4x8] = {8, false, false},   [IR_unpack_unorm_4x8] = {8, false, true},
};

static dag_ref full_scale(dag_graph *g, packing how)
{
    return dag_float(g, (float)util_low_mask(how.width - how.is_signed));
}

static dag_ref normalised_field(dag_graph *g, packing how, dag_ref value)
{
    dag_ref above = dag_op2(g, DAG_fmax, value, dag_float(g, how.is_signed ? -1 : 0));
    dag_ref clamped = dag_op2(g, DAG_fmin, above, dag_float(g, 1));
    dag_ref scaled = dag_op2(g, DAG_fmul, clamped, full_scale(g, how));
    return dag_op1(g, DAG_f2i, dag_op1(g, DAG_fround, scaled));
}

static dag_ref pack_normalised(dag_graph *g, packing how, const dag_ref *values)
{
    dag_ref word = normalised_field(g, how, values[0]);
    if (how.width == 16)
        return dag_op2(g, DAG_pack_halves, word, normalised_field(g, how, values[1]));
    for (unsigned i = 1; i < 4; i++) {
        if (how.is_signed)
            word = gll_dag_extend(g, word, 8 * i, false);
        word = dag_op2(g, DAG_ior, word,
                       dag_imm(g, DAG_ishl, normalised_field(g, how, values[i]), 8 * i));
    }
    return word;
}

static void unpack_normalised(dag_translator *t, packing how, dag_ref word)
{
    dag_graph *g = t->g;
    for (unsigned offset = 0; offset < 32; offset += how.width) {
        dag_ref field = gll_dag_op(g, how.is_signed ? DAG_ifield : DAG_ufield, word,
                                   dag_word(g, offset), dag_word(g, how.width));
        dag_ref number = dag_op1(g, how.is_signed ? DAG_i2f : DAG_u2f, field);
        dag_ref value = dag_op2(g, DAG_fdiv, number, full_scale(g, how));
        dag_push(t, how.is_signed ? dag_op2(g, DAG_fmax, value, dag_float(g, -1)) : value);
    }
}

void gll_dag_repack(dag_translator *t, ir_op op, uint32_t from)
{
    dag_graph *g = t->g;
    dag_ref first = t->stack.items[from], last = util_last(&t->stack);
    switch (op) {
    case IR_pack_half_2x16:
        first = dag_op1(g, DAG_f2h, first);
        dag_push(t, dag_op2(g, DAG_pack_halves, first, dag_op1(g, DAG_f2h, last)));
        break;
    case IR_unpack_half_2x16:
        dag_push(t, dag_op1(g, DAG_h2f, first));
        dag_push(t, dag_op1(g, DAG_h2f, dag_imm(g, DAG_ushr, first, 16)));
        break;
    case IR_pack_double_2x32: dag_push(t, dag_op2(g, DAG_dpack, first, last)); break;
    case IR_unpack_double_2x32:
        dag_push(t, dag_op1(g, DAG_dlow, first));
        dag_push(t, dag_op1(g, DAG_dhigh, first));
        break;
    default:
        if (NORMALISED[op].unpacks)
            unpack_normalised(t, NORMALISED[op], first);
        else
            dag_push(t, pack_normalised(g, NORMALISED[op], &t->stack.items[from]));
    }
}

/* ---- Saturation ---- */

typedef struct saturation {
    dag_op native;
    unsigned width;
    bool is_signed;
    bool adds;
} saturation;

/* The true result fits a word, so it only needs clamping. */
static dag_ref saturate_narrow(dag_graph *g, saturation how, dag_ref a, dag_ref b)
{
    uint32_t highest = (uint32_t)util_low_mask(how.width - how.is_signed);
    a = gll_dag_extend(g, a, how.width, how.is_signed);
    b = gll_dag_extend(g, b, how.width, how.is_signed);
    dag_ref exact = dag_op2(g, how.adds ? DAG_iadd : DAG_isub, a, b);
    if (how.is_signed)
        return dag_imm(g, DAG_imin, dag_imm(g, DAG_imax, exact, ~highest), highest);
    return how.adds ? dag_imm(g, DAG_umin, exact, highest) : dag_imm(g, DAG_imax, exact, 0);
}

static dag_ref saturate_word(dag_graph *g, saturation how, dag_ref a, dag_ref b)
{
    if (!how.is_signed && how.adds)
        return dag_op2(g, DAG_iadd, a, dag_op2(g, DAG_umin, b, dag_op1(g, DAG_inot, a)));
    if (!how.is_signed)
        return dag_op2(g, DAG_isub, dag_op2(g, DAG_umax, a, b), b);

    /* It has overflowed if it moved against the second operand's sign. */
    dag_ref wrapped = dag_op2(g, how.adds ? DAG_iadd : DAG_isub, a, b);
    dag_ref fell = dag_op2(g, DAG_ilt, wrapped, a);
    dag_ref should_fall =
        how.adds ? dag_op2(g, DAG_ilt, b, DAG_ZERO) : dag_op2(g, DAG_ilt, DAG_ZERO, b);
    dag_ref limit = dag_imm(g, DAG_ixor, dag_imm(g, DAG_ishr, wrapped, 31), DAG_SIGN);
    return gll_dag_select(g, dag_op2(g, DAG_bxor, fell, should_fall), limit, wrapped);
}

static dag_ref saturate_one(dag_graph *g, saturation how, dag_ref a, dag_ref b)
{
    dag_saturation lanes = how.width == 32 ? DAG_SATURATE_32 : DAG_SATURATE_16;
    if ((how.width == 32 || how.width == 16) && g->target->saturates[how.is_signed] & lanes)
        return gll_dag_extend(g, gll_dag_op(g, how.native, a, b, dag_word(g, lanes)), how.width,
                              how.is_signed);
    return how.width < 32 ? saturate_narrow(g, how, a, b) : saturate_word(g, how, a, b);
}

static void saturate_pair(dag_graph *g, saturation how, dag_ref *a, const dag_ref *b)
{
    dag_ref first = dag_op2(g, DAG_pack_halves, a[0], a[1]);
    dag_ref second = dag_op2(g, DAG_pack_halves, b[0], b[1]);
    dag_ref pair = gll_dag_op(g, how.native, first, second, dag_word(g, DAG_SATURATE_PAIR));
    a[0] = gll_dag_extend(g, pair, 16, how.is_signed);
    a[1] = dag_imm(g, how.is_signed ? DAG_ishr : DAG_ushr, pair, 16);
}

void gll_dag_saturate(dag_graph *g, const ir_value *expression, unsigned count, dag_ref *a,
                      const dag_ref *b)
{
    static const dag_op NATIVE[2][2] = {{DAG_usub_sat, DAG_uadd_sat}, {DAG_isub_sat, DAG_iadd_sat}};
    bool is_signed = ir_is_signed(expression->type->base), adds = expression->op == IR_add_sat;
    saturation how = {NATIVE[is_signed][adds], ir_saturation_width(expression), is_signed, adds};

    unsigned i = 0;
    if (ir_bit_width(expression->type->base) == 16 && how.width == 16 &&
        g->target->saturates[is_signed] & DAG_SATURATE_PAIR)
        for (; i + 1 < count; i += 2)
            saturate_pair(g, how, a + i, b + i);
    for (; i < count; i++)
        a[i] = saturate_one(g, how, a[i], b[i]);
}
