/* Comparisons, logic on masks, and choices. Every bool is a lane mask in a pair of scalar
 * registers, with no bit set outside EXEC. A scalar choice repeats the test in place of reading the
 * mask:
 *
 *     c = ult a, b;  x = select c, p, q       v_cmp_lt_u32 c, a, b;  v_cndmask_b32 x, q, p, c
 *     the same, all scalar                    s_cmp_lt_u32 a, b;     s_cselect_b32 x, p, q
 */
#include "backend/amdgpu/select/select.h"

static const struct comparison {
    gcn_op op;
    uint8_t condition;
    uint8_t outcomes; /* all that there are */
    gcn_op scalar;
} comparisons[DAG_OP_COUNT] = {
    [DAG_ieq] = {GCN_v_cmp_u32, GCN_EQUAL, 7, GCN_s_cmp_eq_u32},
    [DAG_ilt] = {GCN_v_cmp_i32, GCN_LESS, 7, GCN_s_cmp_lt_i32},
    [DAG_ult] = {GCN_v_cmp_u32, GCN_LESS, 7, GCN_s_cmp_lt_u32},
    [DAG_carry] = {.scalar = GCN_s_add_u32},
    [DAG_feq] = {GCN_v_cmp_f32, GCN_EQUAL, 15, GCN_none},
    [DAG_flt] = {GCN_v_cmp_f32, GCN_LESS, 15, GCN_none},
    [DAG_fle] = {GCN_v_cmp_f32, GCN_LESS | GCN_EQUAL, 15, GCN_none},
    [DAG_deq] = {GCN_v_cmp_f64, GCN_EQUAL, 15, GCN_none},
    [DAG_dlt] = {GCN_v_cmp_f64, GCN_LESS, 15, GCN_none},
    [DAG_dle] = {GCN_v_cmp_f64, GCN_LESS | GCN_EQUAL, 15, GCN_none},
};

gcn_test gll_gcn_test(const gcn_selector *s, dag_ref condition)
{
    const dag_node *node = &s->nodes[condition];
    bool is_inverted = false;
    for (; node->op == DAG_bnot; node = gcn_source_node(s, node, 0))
        is_inverted = !is_inverted;
    if (comparisons[node->op].scalar)
        return (gcn_test){comparisons[node->op].scalar,
                          {gcn_source(s, node, 0), gcn_source(s, node, 1)},
                          is_inverted};
    /* The other side of this `and` is all lanes or none. */
    for (unsigned side = 0; side < 2 && node->op == DAG_band && dag_is_scalar(node); side++) {
        const dag_node *any = gcn_source_node(s, node, side);
        if (any->op == DAG_any)
            return (gcn_test){
                GCN_s_and_b64, {gcn_source(s, any, 0), gcn_source(s, node, !side)}, is_inverted};
    }
    dag_ref mask = node->op == DAG_any ? node->src[0] : gcn_ref(s, node);
    return (gcn_test){GCN_s_and_b64, {gcn_operand_of(s, mask), gcn_special(GCN_EXEC)}, is_inverted};
}

static gcn_operand choose_scalar(gcn_selector *s, gcn_op op, dag_ref condition, gcn_operand if_set,
                                 gcn_operand if_clear)
{
    gcn_test test = gll_gcn_test(s, condition);
    return gll_gcn_emit_tested(s, op, test.is_inverted ? if_clear : if_set,
                               test.is_inverted ? if_set : if_clear, test);
}

static gcn_operand mask_of_scalar(gcn_selector *s, const dag_node *node)
{
    return choose_scalar(s, GCN_s_cselect_b64, gcn_ref(s, node), gcn_special(GCN_EXEC),
                         gcn_constant(0));
}

static gcn_operand compare(gcn_selector *s, const dag_node *node, bool is_inverted)
{
    const struct comparison *row = &comparisons[node->op];
    return gcn_compare(s, row->op, gcn_source(s, node, 0),
                       row->condition ^ (is_inverted ? row->outcomes : 0), gcn_source(s, node, 1));
}

static gcn_operand invert(gcn_selector *s, const dag_node *node)
{
    const dag_node *inner = gcn_source_node(s, node, 0);
    if (dag_is_scalar(node) && (comparisons[inner->op].scalar || inner->op == DAG_any))
        return mask_of_scalar(s, node);
    if (comparisons[inner->op].op && inner->uses == 1)
        return compare(s, inner, true);
    return gcn_op2(s, GCN_s_andn2_b64, gcn_special(GCN_EXEC), gcn_source(s, node, 0));
}

static gcn_operand choose_words(gcn_selector *s, gcn_operand mask, const gcn_operand if_set[2],
                                const gcn_operand if_clear[2])
{
    gcn_operand words[2];
    for (unsigned word = 0; word < 2; word++)
        words[word] = gcn_choose(s, mask, if_set[word], if_clear[word]);
    return gll_gcn_collect(s, GCN_VECTOR, words, 2);
}

gcn_operand gll_gcn_choose_pair(gcn_selector *s, gcn_operand mask, gcn_operand if_set,
                                gcn_operand if_clear)
{
    return choose_words(s, mask, (gcn_operand[]){gcn_word(if_set, 0), gcn_word(if_set, 1)},
                        (gcn_operand[]){gcn_word(if_clear, 0), gcn_word(if_clear, 1)});
}

/* A loop's variable that this choice replaces is taken apart, so that each new word can take the
 * old one's register. */
static gcn_operand choose_double(gcn_selector *s, const dag_node *node)
{
    gcn_operand arms[2][2];
    for (unsigned arm = 0; arm < 2; arm++) {
        const dag_node *source = gcn_source_node(s, node, 1 + arm);
        gcn_operand whole = gcn_source(s, node, 1 + arm);
        arms[arm][0] = gcn_word(whole, 0);
        arms[arm][1] = gcn_word(whole, 1);
        if (source->op == DAG_phi && source->src[1] == gcn_ref(s, node))
            gll_gcn_split(s, whole, arms[arm], 2);
    }
    return choose_words(s, gcn_source(s, node, 0), arms[0], arms[1]);
}

/* A mask under a scalar condition is one choice between that mask and none. */
static gcn_operand restrict_mask(gcn_selector *s, const dag_node *node)
{
    for (unsigned side = 0; side < 2; side++) {
        const dag_node *spread = gcn_source_node(s, node, side);
        if (spread->op == DAG_broadcast && spread->uses == 1 &&
            gcn_source_node(s, spread, 0)->uses == 1 &&
            comparisons[gcn_source_node(s, spread, 0)->op].scalar)
            return choose_scalar(s, GCN_s_cselect_b64, spread->src[0], gcn_source(s, node, !side),
                                 gcn_constant(0));
    }
    return (gcn_operand){0};
}

static gcn_operand choose(gcn_selector *s, const dag_node *node)
{
    gcn_operand if_set = gcn_source(s, node, 1), if_clear = gcn_source(s, node, 2);
    if (dag_is_scalar(node))
        return choose_scalar(s, GCN_s_cselect_b32, node->src[0], if_set, if_clear);
    return gcn_choose(s, gcn_source(s, node, 0), if_set, if_clear);
}

gcn_operand gll_gcn_select_condition(gcn_selector *s, const dag_node *node)
{
    switch (node->op) {
    case DAG_bnot: return invert(s, node);
    case DAG_any: return mask_of_scalar(s, node);
    case DAG_band: return restrict_mask(s, node);
    case DAG_select: return choose(s, node);
    case DAG_dselect: return choose_double(s, node);
    default: return dag_is_scalar(node) ? mask_of_scalar(s, node) : compare(s, node, false);
    }
}
