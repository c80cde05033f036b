/* Sums and products for which one instruction serves two nodes, or a 24-bit one will do:
 *
 *     x = iadd a, b;  c = carry a, b              v_add_co_u32 x, c, a, b
 *     low = imul a, b;  high = umul_high a, b     v_mad_u64_u32 high:low, a, b, 0
 */
#include "backend/amdgpu/select/select.h"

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
    default: return wide_product(s, node);
    }
}
