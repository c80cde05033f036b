/* Moves values between lanes. The DS instructions here use the wiring of LDS, and none of its
 * memory:
 *
 *     swizzle v, keep, flip           ds_swizzle_b32 r, v offset:flip << 10 | keep
 *     shuffle v, i                    v_lshlrev_b32 a, 2, i;  ds_bpermute_b32 r, a, v
 *     the same, with a scalar i       v_readlane_b32 s, v, i
 */
#include "backend/amdgpu/select/select.h"

/* Counts the lanes below this one. */
static gcn_operand number_lanes(gcn_selector *s)
{
    gcn_operand all = gcn_constant(UINT32_MAX);
    gcn_operand in_low_half = gcn_op2(s, GCN_v_mbcnt_lo_u32_b32, all, gcn_constant(0));
    return gcn_op2(s, GCN_v_mbcnt_hi_u32_b32, all, in_low_half);
}

static gcn_operand exchange(gcn_selector *s, gcn_op op, const gcn_operand *sources, int32_t offset)
{
    const gcn_op_info *info = &gll_gcn_ops[op];
    gcn_operand result = gll_gcn_new_value(s, *info->results == 's' ? GCN_SCALAR : GCN_VECTOR, 1);
    gll_gcn_append(s, op, &result, 1, sources, info->sources)->immediate = offset;
    return result;
}

static gcn_operand shuffle(gcn_selector *s, const dag_node *node, gcn_operand value)
{
    gcn_operand lane = gcn_source(s, node, 1);
    if (dag_is_scalar(node)) {
        lane = lane.kind == GCN_CONSTANT ? gcn_constant(lane.bits % GCN_LANES)
                                         : gll_gcn_in_registers(s, lane, GCN_SCALAR, 1);
        return exchange(s, GCN_v_readlane_b32, (gcn_operand[]){value, lane}, 0);
    }
    gcn_operand address = gcn_op2(s, GCN_v_lshlrev_b32, gcn_constant(2), lane);
    return exchange(s, GCN_ds_bpermute_b32, (gcn_operand[]){address, value}, 0);
}

gcn_operand gll_gcn_select_lanes(gcn_selector *s, const dag_node *node)
{
    enum { FLIP_SHIFT = 10 };
    if (node->op == DAG_lane)
        return number_lanes(s);
    if (node->op == DAG_ballot)
        return gcn_word(gll_gcn_in_registers(s, gcn_source(s, node, 0), GCN_SCALAR, 2),
                        node->component);
    gcn_operand value = gll_gcn_in_registers(s, gcn_source(s, node, 0), GCN_VECTOR, 1);
    if (node->op == DAG_shuffle)
        return shuffle(s, node, value);
    uint64_t keep = gcn_source_node(s, node, 1)->bits, flip = gcn_source_node(s, node, 2)->bits;
    return exchange(s, GCN_ds_swizzle_b32, &value, (int32_t)(flip << FLIP_SHIFT | keep));
}
