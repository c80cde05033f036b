/* Conversions between base types, packing, and saturating arithmetic at any width. What the target
 * has no instruction for comes from the lowerings `pack` and `addsat`. */
#include "backend/dag/translate/operation.h"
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

static dag_ref pack_halves(dag_graph *g, dag_ref low, dag_ref high)
{
    if (!g->target->has[DAG_f2h])
        return gll_dag_lower(g, IR_pack_half_2x16, ir_vector_type(IR_FLOAT, 2), 1,
                             (dag_ref[]){low, high});
    low = dag_op1(g, DAG_f2h, low);
    return dag_op2(g, DAG_pack_halves, low, dag_op1(g, DAG_f2h, high));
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
    if (to == IR_FLOAT)
        return value;
    return g->target->has[DAG_f2h] ? dag_op1(g, DAG_f2h, value) : pack_halves(g, value, DAG_ZERO);
}

dag_ref gll_dag_convert(dag_graph *g, dag_ref value, ir_base from, ir_base to)
{
    if (from == to)
        return value;
    if (to == IR_BOOL)
        return dag_apply(g, IR_nequal, from, value, dag_tree_constant(g, from, 0));
    if (from == IR_BOOL) {
        uint64_t one = ir_is_float(to) ? util_float_round(1, ir_bit_width(to)) : 1;
        dag_ref zero = dag_tree_constant(g, to, 0);
        return gll_dag_select(g, value, dag_tree_constant(g, to, one), zero);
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

/* As GLSL defines it. The lowering is longer, since it cannot count on a driver's division. */
static void unpack_normalised(dag_translator *t, dag_ref word, unsigned width, bool is_signed)
{
    dag_graph *g = t->g;
    dag_ref bits = dag_word(g, width);
    for (unsigned offset = 0; offset < 32; offset += width) {
        dag_ref field =
            gll_dag_op(g, is_signed ? DAG_ifield : DAG_ufield, word, dag_word(g, offset), bits);
        dag_ref number = dag_op1(g, is_signed ? DAG_i2f : DAG_u2f, field);
        dag_ref value =
            dag_op2(g, DAG_fdiv, number, dag_float(g, (float)util_low_mask(width - is_signed)));
        dag_push(t, is_signed ? dag_op2(g, DAG_fmax, value, dag_float(g, -1)) : value);
    }
}

void gll_dag_repack(dag_translator *t, ir_op op, uint32_t from)
{
    dag_graph *g = t->g;
    dag_ref first = t->stack.items[from], last = util_last(&t->stack);
    switch (op) {
    case IR_pack_half_2x16: dag_push(t, pack_halves(g, first, last)); break;
    case IR_unpack_half_2x16:
        dag_push(t, dag_op1(g, DAG_h2f, first));
        dag_push(t, dag_op1(g, DAG_h2f, dag_imm(g, DAG_ushr, first, 16)));
        break;
    case IR_pack_double_2x32: dag_push(t, dag_op2(g, DAG_dpack, first, last)); break;
    case IR_unpack_double_2x32:
        dag_push(t, dag_op1(g, DAG_dlow, first));
        dag_push(t, dag_op1(g, DAG_dhigh, first));
        break;
    case IR_unpack_snorm_2x16: unpack_normalised(t, first, 16, true); break;
    case IR_unpack_unorm_2x16: unpack_normalised(t, first, 16, false); break;
    case IR_unpack_snorm_4x8: unpack_normalised(t, first, 8, true); break;
    case IR_unpack_unorm_4x8: unpack_normalised(t, first, 8, false); break;
    default:
        dag_push(t, gll_dag_lower(g, op, ir_vector_type(IR_FLOAT, t->stack.count - from), 1,
                                  &t->stack.items[from]));
    }
}

/* ---- Saturation ---- */

/* On the `lanes` of two words, which the target must have. */
static dag_ref saturate_natively(dag_graph *g, const ir_value *expression, dag_saturation lanes,
                                 dag_ref a, dag_ref b)
{
    static const dag_op NATIVE[2][2] = {{DAG_usub_sat, DAG_uadd_sat}, {DAG_isub_sat, DAG_iadd_sat}};
    dag_op op = NATIVE[ir_is_signed(expression->type->base)][expression->op == IR_add_sat];
    return gll_dag_op(g, op, a, b, dag_word(g, lanes));
}

void gll_dag_saturate(dag_graph *g, const ir_value *expression, unsigned count, dag_ref *a,
                      const dag_ref *b)
{
    bool is_signed = ir_is_signed(expression->type->base);
    unsigned width = ir_saturation_width(expression), has = g->target->saturates[is_signed];
    dag_saturation lanes = width == 32 ? DAG_SATURATE_32 : width == 16 ? DAG_SATURATE_16 : 0;

    unsigned i = 0;
    if (ir_bit_width(expression->type->base) == 16 && width == 16 && has & DAG_SATURATE_PAIR) {
        for (; i + 1 < count; i += 2) {
            dag_ref first = dag_op2(g, DAG_pack_halves, a[i], a[i + 1]);
            dag_ref second = dag_op2(g, DAG_pack_halves, b[i], b[i + 1]);
            dag_ref pair = saturate_natively(g, expression, DAG_SATURATE_PAIR, first, second);
            a[i] = gll_dag_extend(g, pair, 16, is_signed);
            a[i + 1] = dag_imm(g, is_signed ? DAG_ishr : DAG_ushr, pair, 16);
        }
    }
    for (; i < count; i++) {
        if (has & lanes)
            a[i] = gll_dag_extend(g, saturate_natively(g, expression, lanes, a[i], b[i]), width,
                                  is_signed);
        else
            a[i] = dag_lower_words(g, expression->op, is_signed, 3,
                                   (dag_ref[]){a[i], b[i], dag_word(g, width)});
    }
}
