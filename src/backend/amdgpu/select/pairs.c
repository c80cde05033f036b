/* Finds the 64-bit integer operations that the int64 pass took apart, where GCN has them whole:
 * comparisons, the carry out of a sum or a difference, and shifts by a variable count. With a in
 * two words a1:a0, and b likewise, a signed a < b is:
 *
 *     (a1 == b1 && a0 < b0) || (a1 < b1 && a1 != b1)      v_cmp_lt_i64 a1:a0, b1:b0
 */
#include "backend/amdgpu/select/select.h"

#include "backend/dag/rules/pattern.h"

/* What X, Y, Z and W stand for: in comparisons and sums, and then in shifts. */
enum { HIGH_A, HIGH_B, LOW_TEST, WHOLE_COUNT, COUNT = HIGH_B, LOW_A = LOW_TEST };

/* clang-format off */
#define LESS(less, by_low) \
    OP(bor, OP(band, OP(ieq, X, Y), by_low), OP(band, OP(less, X, Y), OP(bnot, OP(ieq, X, Y))))
#define AS_INTEGER(condition) OP(select, condition, IMM(1), IMM(0))

static const dag_term unsigned_less = LESS(ult, Z);
static const dag_term signed_less = LESS(ilt, Z);
static const dag_term high_sum = OP(iadd, OP(iadd, X, Y), AS_INTEGER(Z));
static const dag_term high_difference = OP(isub, OP(isub, X, Y), AS_INTEGER(Z));

#define BITS OP(iand, Y, IMM(31))
#define IS_SHORT OP(ilt, W, IMM(32))
#define SPILLED(back, ...) OP(back, OP(back, __VA_ARGS__, IMM(1)), OP(ixor, BITS, IMM(31)))
#define MIXED(shift, back, own, other, far) \
    OP(select, IS_SHORT, OP(ior, OP(shift, own, BITS), SPILLED(back, other)), OP(far, other, BITS))

static const struct shift {
    dag_term mixed; /* the half of the result that takes bits from both */
    dag_term plain; /* the other half */
    gcn_op op;
    gcn_op gfx6_op; /* which takes the count second */
    unsigned mixed_word;
} shifts[] = {
    {MIXED(ishl, ushr, X, Z, ishl), OP(select, IS_SHORT, OP(ishl, Z, BITS), IMM(0)),
     GCN_v_lshlrev_b64, GCN_v_lshl_b64, 1},
    {MIXED(ushr, ishl, Z, X, ushr), OP(select, IS_SHORT, OP(ushr, X, BITS), IMM(0)),
     GCN_v_lshrrev_b64, GCN_v_lshr_b64, 0},
    {MIXED(ushr, ishl, Z, X, ishr), OP(select, IS_SHORT, OP(ishr, X, BITS), OP(ishr, X, IMM(31))),
     GCN_v_ashrrev_i64, GCN_v_ashr_i64, 0},
};
/* clang-format on */

/* The node of this block, near `node`, that fits a pattern with the variables that `wanted` binds;
 * or 0. */
static dag_ref find_near(const gcn_selector *s, const dag_node *node, const dag_term *pattern,
                         const dag_match *wanted)
{
    enum { REACH = 24 };
    dag_ref here = gcn_ref(s, node), end = UTIL_MIN(here + REACH, s->block_end);
    for (dag_ref ref = UTIL_MAX(s->block_start + REACH, here) - REACH; ref < end; ref++) {
        dag_match found;
        if (!gll_dag_match(s->nodes, &s->nodes[ref], pattern, NULL, &found))
            continue;
        bool agrees = true;
        for (unsigned i = 0; i < DAG_VARIABLE_COUNT; i++)
            agrees &= !found.bound[i] || found.bound[i] == wanted->bound[i];
        if (agrees)
            return ref;
    }
    return 0;
}

/* The high half's instruction also gives the carry out of all 64 bits. */
static gcn_operand carry_out(gcn_selector *s, gcn_op op, const dag_match *operands, dag_ref high)
{
    const dag_ref *bound = operands->bound;
    gcn_request request = {op, .sources = {gcn_operand_of(s, bound[HIGH_A]),
                                           gcn_operand_of(s, bound[HIGH_B]),
                                           gcn_operand_of(s, bound[LOW_TEST])}};
    gcn_results results = gll_gcn_emit(s, request);
    if (high >= s->block_start && !dag_is_scalar(&s->nodes[high]))
        gcn_define(s, high, results.value);
    return results.mask;
}

/* Whether `less` asks if a sum is below one of its addends. */
static bool tests_sum(const gcn_selector *s, const dag_match *less, dag_match *sum)
{
    const dag_ref *bound = less->bound;
    return gll_dag_match(s->nodes, &s->nodes[bound[HIGH_A]], &high_sum, NULL, sum) &&
           sum->bound[LOW_TEST] == bound[LOW_TEST] &&
           (sum->bound[HIGH_A] == bound[HIGH_B] || sum->bound[HIGH_B] == bound[HIGH_B]);
}

static gcn_operand compare_unsigned(gcn_selector *s, const dag_node *node, const dag_match *less)
{
    dag_match sum;
    if (tests_sum(s, less, &sum))
        return carry_out(s, GCN_v_addc_co_u32, &sum, less->bound[HIGH_A]);
    return carry_out(s, GCN_v_subb_co_u32, less, find_near(s, node, &high_difference, less));
}

/* A carry stands for the low half of a sum being below either addend. The one that stands just
 * before the high half is the likelier to lie beside it in a register too. */
static gcn_operand compare_signed(gcn_selector *s, const dag_node *node, const dag_match *less)
{
    const dag_node *by_low = &s->nodes[less->bound[LOW_TEST]];
    dag_ref lows[] = {by_low->src[0], by_low->src[1]};
    if (by_low->op == DAG_carry && by_low->partner && by_low->partner < gcn_ref(s, node)) {
        lows[1] = lows[less->bound[HIGH_B] == lows[1] + 1];
        lows[0] = by_low->partner;
    } else if (by_low->op != DAG_ult) {
        return (gcn_operand){0};
    }
    gcn_operand a = gll_gcn_pair(s, lows[0], less->bound[HIGH_A]);
    return gcn_compare(s, GCN_v_cmp_i64, a, GCN_LESS,
                       gll_gcn_pair(s, lows[1], less->bound[HIGH_B]));
}

/* Whether the count that is compared with 32 is the low six bits of the one that shifts. */
static bool has_one_count(const gcn_selector *s, const dag_match *match)
{
    const dag_node *whole = &s->nodes[match->bound[WHOLE_COUNT]];
    if (match->bound[WHOLE_COUNT] == match->bound[COUNT])
        return whole->maximum < 64;
    return whole->op == DAG_iand && whole->src[0] == match->bound[COUNT] &&
           gcn_source_node(s, whole, 1)->op == DAG_const &&
           gcn_source_node(s, whole, 1)->bits == 63;
}

static gcn_operand shift(gcn_selector *s, const dag_node *node)
{
    for (const struct shift *row = shifts; row < shifts + UTIL_COUNT(shifts); row++) {
        dag_match match;
        if (!gll_dag_match(s->nodes, node, &row->mixed, NULL, &match) || !has_one_count(s, &match))
            continue;
        gcn_operand count = gcn_operand_of(s, match.bound[COUNT]), halves[2];
        gcn_operand pair = gll_gcn_pair(s, match.bound[LOW_A], match.bound[HIGH_A]);
        gcn_operand shifted = s->generation == GCN_GFX6 ? gcn_op2(s, row->gfx6_op, pair, count)
                                                        : gcn_op2(s, row->op, count, pair);
        gll_gcn_split(s, shifted, halves, 2);
        dag_ref plain = find_near(s, node, &row->plain, &match);
        if (plain && !dag_is_scalar(&s->nodes[plain]))
            gcn_define(s, plain, halves[!row->mixed_word]);
        return halves[row->mixed_word];
    }
    return (gcn_operand){0};
}

/* The scalar unit's carry is SCC. */
static gcn_operand scalar_high_sum(gcn_selector *s, const dag_node *node)
{
    dag_match sum;
    if (!gll_dag_match(s->nodes, node, &high_sum, NULL, &sum))
        return (gcn_operand){0};
    gcn_test carry = gll_gcn_test(s, sum.bound[LOW_TEST]);
    if (carry.is_inverted)
        return (gcn_operand){0};
    return gll_gcn_emit_tested(s, GCN_s_addc_u32, gcn_operand_of(s, sum.bound[HIGH_A]),
                               gcn_operand_of(s, sum.bound[HIGH_B]), carry);
}

gcn_operand gll_gcn_select_pair(gcn_selector *s, const dag_node *node)
{
    dag_match less;
    if (dag_is_scalar(node))
        return scalar_high_sum(s, node);
    if (node->op == DAG_select)
        return shift(s, node);
    if (gll_dag_match(s->nodes, node, &unsigned_less, NULL, &less))
        return compare_unsigned(s, node, &less);
    if (gll_dag_match(s->nodes, node, &signed_less, NULL, &less))
        return compare_signed(s, node, &less);
    return (gcn_operand){0};
}
