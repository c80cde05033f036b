/* Integer operations that give two results at once, that narrow, or that saturate. */
#include "backend/amdgpu/select/selector.h"

/* A later node nearby with this operation on the same operands, which one instruction can serve
 * together with `node`; or 0. */
static dag_ref find_sibling(const gcn_selector *s, const dag_node *node, dag_op op)
{
    enum { REACH = 48 };
    dag_ref ref = gcn_ref(s, node), end = UTIL_MIN(ref + REACH, s->block_end);
    while ((ref = s->states[ref].next_sharer) && ref < end) {
        const dag_node *other = &s->nodes[ref];
        if (other->op == op && other->src[1] == node->src[1])
            return dag_is_scalar(other) ? 0 : ref;
    }
    return 0;
}

/* Serves a sum and its carry, or a difference and its borrow; `node` is whichever comes first. */
static gcn_operand with_carry(gcn_selector *s, const dag_node *node, gcn_op op, dag_op sibling_op)
{
    dag_ref sibling = find_sibling(s, node, sibling_op);
    if (!sibling && node->op != DAG_carry)
        return (gcn_operand){0};
    gcn_results results = gll_gcn_emit(
        s, (gcn_request){op, .sources = {gcn_source(s, node, 0), gcn_source(s, node, 1)}});
    bool wants_mask = node->type == DAG_BOOL;
    if (sibling)
        gcn_define(s, sibling, wants_mask ? results.value : results.mask);
    return wants_mask ? results.mask : results.value;
}

/* Serves both halves of a product. */
static gcn_operand wide_product(gcn_selector *s, const dag_node *node)
{
    bool is_high = node->op == DAG_umul_high;
    dag_ref sibling = find_sibling(s, node, is_high ? DAG_imul : DAG_umul_high);
    if (!sibling || !gcn_has(s->generation, GCN_v_mad_u64_u32))
        return (gcn_operand){0};
    gcn_operand halves[2];
    gll_gcn_split(s,
                  gcn_op3(s, GCN_v_mad_u64_u32, gcn_source(s, node, 0), gcn_source(s, node, 1),
                          gcn_constant(0)),
                  halves, 2);
    gcn_define(s, sibling, halves[!is_high]);
    return halves[is_high];
}

static bool is_constant_within(const dag_node *node, int32_t low, int32_t high)
{
    return node->op == DAG_const && (int32_t)node->bits >= low && (int32_t)node->bits <= high;
}

/* Whether a word is the sign extension of its low 24 bits. */
static bool fits_signed_24(const gcn_selector *s, const dag_node *node, unsigned depth)
{
    enum { LIMIT = 1 << 23 };
    switch (node->op) {
    case DAG_const: return is_constant_within(node, -LIMIT, LIMIT - 1);
    case DAG_ishr: return is_constant_within(gcn_source_node(s, node, 1), 8, 31);
    case DAG_ifield: return is_constant_within(gcn_source_node(s, node, 2), 0, 24);
    case DAG_imin:
    case DAG_imax:
        return depth && fits_signed_24(s, gcn_source_node(s, node, 0), depth - 1) &&
               fits_signed_24(s, gcn_source_node(s, node, 1), depth - 1);
    default: return node->maximum < LIMIT;
    }
}

/* The 24-bit multiplies run four times as fast, and take a literal or an addend. */
static gcn_op narrow_multiply(const gcn_selector *s, const dag_node *product, bool adds)
{
    const dag_node *a = gcn_source_node(s, product, 0), *b = gcn_source_node(s, product, 1);
    if ((a->maximum | b->maximum) >> 24 == 0)
        return adds ? GCN_v_mad_u32_u24 : GCN_v_mul_u32_u24;
    if (fits_signed_24(s, a, 2) && fits_signed_24(s, b, 2))
        return adds ? GCN_v_mad_i32_i24 : GCN_v_mul_i32_i24;
    return GCN_none;
}

static gcn_operand multiply(gcn_selector *s, const dag_node *node)
{
    gcn_op narrow = narrow_multiply(s, node, false);
    return narrow ? gcn_op2(s, narrow, gcn_source(s, node, 0), gcn_source(s, node, 1))
                  : wide_product(s, node);
}

static gcn_operand add(gcn_selector *s, const dag_node *node)
{
    gcn_operand sum = with_carry(s, node, GCN_v_add_co_u32, DAG_carry);
    for (unsigned side = 0; side < 2 && !sum.kind; side++) {
        const dag_node *product = gcn_source_node(s, node, side);
        if (product->op != DAG_imul || product->uses != 1)
            continue;
        gcn_request request = {narrow_multiply(s, product, true),
                               .sources = {gcn_source(s, product, 0), gcn_source(s, product, 1),
                                           gcn_source(s, node, !side)}};
        if (request.op && gll_gcn_is_cheap(s, &request))
            sum = gll_gcn_emit(s, request).value;
    }
    return sum;
}

/* ---- Saturation ---- */

/* By the operation, and then for 32 bits, 16 bits and a pair. */
static gcn_op clamping_op(const dag_node *node, dag_saturation lanes)
{
    static const gcn_op ops[][3] = {
        {GCN_v_add_u32, GCN_v_add_u16, GCN_v_pk_add_u16},
        {GCN_v_sub_u32, GCN_v_sub_u16, GCN_v_pk_sub_u16},
        {GCN_v_add_i32, GCN_v_add_i16, GCN_v_pk_add_i16},
        {GCN_v_sub_i32, GCN_v_sub_i16, GCN_v_pk_sub_i16},
    };
    return ops[node->op - DAG_uadd_sat][util_lowest_bit(lanes)];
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

static gcn_operand saturate(gcn_selector *s, const dag_node *node)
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

gcn_operand gll_gcn_select_integer(gcn_selector *s, const dag_node *node)
{
    if (dag_is_scalar(node))
        return gll_gcn_select_pair(s, node);
    switch (node->op) {
    case DAG_iadd: return add(s, node);
    case DAG_carry: return with_carry(s, node, GCN_v_add_co_u32, DAG_iadd);
    case DAG_isub: return with_carry(s, node, GCN_v_sub_co_u32, DAG_ult);
    case DAG_ult: return with_carry(s, node, GCN_v_sub_co_u32, DAG_isub);
    case DAG_imul: return multiply(s, node);
    case DAG_umul_high: return wide_product(s, node);
    default: return saturate(s, node);
    }
}
