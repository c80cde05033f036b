/* Saturating sums and differences. gfx9 has a clamp for each; gfx8 works on a pair by halves:
 *
 *     x = uadd_sat a, b, pair         v_add_u16 x, a.low, b.low clamp
 *                                     v_add_u16 x.high, a.high, b.high clamp
 */
#include "backend/amdgpu/select/select.h"

/* By the operation, and then for 32 bits, 16 bits and a pair. */
static gcn_op clamping_op(const dag_node *node, dag_saturation lanes)
{
    static const gcn_op ops[DAG_OP_COUNT][3] = {
        [DAG_uadd_sat] = {GCN_v_add_u32, GCN_v_add_u16, GCN_v_pk_add_u16},
        [DAG_usub_sat] = {GCN_v_sub_u32, GCN_v_sub_u16, GCN_v_pk_sub_u16},
        [DAG_iadd_sat] = {GCN_v_add_i32, GCN_v_add_i16, GCN_v_pk_add_i16},
        [DAG_isub_sat] = {GCN_v_sub_i32, GCN_v_sub_i16, GCN_v_pk_sub_i16},
    };
    return ops[node->op][util_lowest_bit(lanes)];
}

/* One half of a source. A pair that was packed only for this need not be. */
static gcn_operand half_of(const gcn_selector *s, const dag_node *node, unsigned index,
                           unsigned half)
{
    bool is_signed = node->op == DAG_iadd_sat || node->op == DAG_isub_sat;
    const dag_node *source = gcn_source_node(s, node, index);
    gcn_operand word = gcn_source(s, node, index);
    if (source->op == DAG_pack_halves) {
        word = gcn_source(s, source, half);
        half = 0;
    }
    if (!gcn_is_value(word)) {
        uint64_t bits = word.bits >> 16 * half & 0xffff;
        return gcn_constant((uint32_t)(is_signed ? (uint64_t)util_sign_extend(bits, 16) : bits));
    }
    word.part = (uint8_t)(GCN_HALF_0 + half);
    word.sign_extend = is_signed;
    return word;
}

/* gfx8 has no signed clamp. The sums of 16 bits are exact in 32, and packing saturates them. */
static gcn_operand saturate_by_packing(gcn_selector *s, const dag_node *node, dag_saturation lanes)
{
    gcn_op op = node->op == DAG_iadd_sat ? GCN_v_add_u32 : GCN_v_sub_u32;
    gcn_operand sums[2] = {gcn_constant(0), gcn_constant(0)};
    for (unsigned half = 0; half < (lanes == DAG_SATURATE_PAIR ? 2 : 1); half++)
        sums[half] = gcn_op2(s, op, half_of(s, node, 0, half), half_of(s, node, 1, half));
    return gcn_op2(s, GCN_v_cvt_pk_i16_i32, sums[0], sums[1]);
}

gcn_operand gll_gcn_select_saturation(gcn_selector *s, const dag_node *node)
{
    dag_saturation lanes = (dag_saturation)gcn_source_node(s, node, 2)->bits;
    gcn_request request = {clamping_op(node, lanes),
                           {gcn_source(s, node, 0), gcn_source(s, node, 1)},
                           .modifiers.clamp = true};
    if (s->generation == GCN_GFX9)
        return gll_gcn_emit(s, request).value;
    if (node->op == DAG_iadd_sat || node->op == DAG_isub_sat)
        return saturate_by_packing(s, node, lanes);
    if (lanes == DAG_SATURATE_PAIR) {
        request.op = clamping_op(node, DAG_SATURATE_16);
        request.sources[0] = half_of(s, node, 0, 0);
        request.sources[1] = half_of(s, node, 1, 0);
        request.merged = gll_gcn_emit(s, request).value;
        request.modifiers.result_part = GCN_HALF_1;
        request.sources[0] = half_of(s, node, 0, 1);
        request.sources[1] = half_of(s, node, 1, 1);
    }
    return gll_gcn_emit(s, request).value;
}
