/* Scalar comparisons and choices. The flags hold no value from one node to the next: each user sets
 * them itself, and the comparison's own code is dropped unless something needs its mask.
 *
 *     c = ult a, b                cmp    a, b
 *     x = select c, p, q          cmovae p, q
 */
#include "backend/x86/select/select.h"

static bool is_comparison(const dag_node *node)
{
    return node->op == DAG_ieq || node->op == DAG_ilt || node->op == DAG_ult;
}

static mir_value choose(x86_selector *s, dag_ref condition, mir_value if_true, mir_value if_false)
{
    x86_condition holds = gll_x86_set_flags(s, condition);
    return X86_DO(s->b, X86_cmov, if_true, if_false, holds ^ 1);
}

/* A word that is zero just when a scalar bool is false, which is cheaper than the bool itself. */
static mir_value nonzero_if(x86_selector *s, dag_ref ref)
{
    const dag_node *node = &s->nodes[ref];
    if (node->op == DAG_any)
        return X86_DO(s->b, X86_movmskps, gll_x86_signs_of(s, node->src[0]));
    for (unsigned i = 0; node->op == DAG_band && i < 2; i++) {
        if (s->nodes[node->src[i]].op == DAG_any && is_comparison(&s->nodes[node->src[!i]])) {
            mir_value lanes = nonzero_if(s, node->src[i]);
            return choose(s, node->src[!i], lanes, gll_x86_word(s->b, 0));
        }
    }
    return gll_x86_scalar_of(s, ref);
}

/* A comparison is done again, which costs no more than a test. */
x86_condition gll_x86_set_flags(x86_selector *s, dag_ref ref)
{
    const dag_node *node = &s->nodes[ref];
    if (node->op == DAG_bnot)
        return gll_x86_set_flags(s, node->src[0]) ^ 1;
    if (is_comparison(node)) {
        mir_value left = gll_x86_scalar_of(s, node->src[0]);
        X86_DO(s->b, X86_cmp, left, gll_x86_scalar_of(s, node->src[1]));
        return node->op == DAG_ieq ? X86_EQUAL : node->op == DAG_ilt ? X86_LESS : X86_BELOW;
    }
    mir_value bits = nonzero_if(s, ref);
    X86_DO(s->b, X86_test, bits, bits);
    return X86_NOT_EQUAL;
}

mir_value gll_x86_select_conditional(x86_selector *s, dag_ref ref)
{
    static const uint8_t takes_second[DAG_OP_COUNT] = {[DAG_imin] = X86_GREATER,
                                                       [DAG_imax] = X86_LESS,
                                                       [DAG_umin] = X86_ABOVE,
                                                       [DAG_umax] = X86_BELOW};
    const dag_node *node = &s->nodes[ref];
    if (takes_second[node->op]) {
        mir_value first = gll_x86_scalar_of(s, node->src[0]);
        mir_value second = gll_x86_scalar_of(s, node->src[1]);
        X86_DO(s->b, X86_cmp, first, second);
        return X86_DO(s->b, X86_cmov, first, second, takes_second[node->op]);
    }
    if (node->op == DAG_select) {
        mir_value if_true = gll_x86_scalar_of(s, node->src[1]);
        return choose(s, node->src[0], if_true, gll_x86_scalar_of(s, node->src[2]));
    }
    if (is_comparison(node) || node->op == DAG_any) {
        mir_value all_ones = gll_x86_word(s->b, UINT32_MAX);
        return choose(s, ref, all_ones, gll_x86_word(s->b, 0));
    }
    return MIR_NO_VALUE;
}
