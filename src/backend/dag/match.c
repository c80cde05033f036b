/* Matches patterns against nodes, backtracking over the orders of commutative operations. */
#include "backend/dag/match.h"

/* What is left to match, as a list that lives on the C stack. */
typedef struct goal {
    const dag_term *term;
    dag_ref ref;
    const struct goal *next;
} goal;

typedef struct matcher {
    const dag_node *nodes;
    const dag_term *condition;
    dag_match *match;
} matcher;

uint64_t gll_dag_term_value(const dag_node *nodes, const dag_term *term, const dag_match *match)
{
    switch (term->kind) {
    case DAG_TERM_LITERAL: return term->value;
    case DAG_TERM_CONSTANT: return nodes[match->bound[term->value]].bits;
    case DAG_TERM_POSSIBLE: return nodes[match->bound[term->operands->value]].possible;
    case DAG_TERM_MAXIMUM: return nodes[match->bound[term->operands->value]].maximum;
    default: break;
    }
    uint64_t operands[3] = {0};
    for (unsigned i = 0; i < gll_dag_ops[term->kind].operand_count; i++)
        operands[i] = gll_dag_term_value(nodes, &term->operands[i], match);
    return gll_dag_evaluate(term->kind, operands);
}

static bool solve(const matcher *m, const goal *first);

static bool solve_operands(const matcher *m, const dag_term *term, const dag_node *node,
                           const goal *rest)
{
    unsigned count = node->count;
    unsigned orders = gll_dag_ops[node->op].flags & DAG_OP_COMMUTES ? 2 : 1;

    for (unsigned swap = 0; swap < orders; swap++) {
        goal goals[DAG_MAX_OPERANDS];
        unsigned i = 0;
        for (; i < count; i++) {
            dag_ref operand = node->src[i < 2 ? i ^ swap : i];
            if (!dag_may_fit(&term->operands[i], &m->nodes[operand]))
                break;
            goals[i] = (goal){&term->operands[i], operand, i + 1 < count ? &goals[i + 1] : rest};
        }
        if (i == count && solve(m, count ? goals : rest)) {
            if (gll_dag_ops[node->op].flags & DAG_OP_ROUNDS && !(node->flags & DAG_LOOSE))
                m->match->loose = false;
            return true;
        }
    }
    return false;
}

static bool solve_inner(const matcher *m, const goal *outer)
{
    goal inner = {outer->term->operands, outer->ref, outer->next};
    return dag_may_fit(inner.term, &m->nodes[inner.ref]) && solve(m, &inner);
}

/* Each goal's term is known to pass dag_may_fit. */
static bool solve(const matcher *m, const goal *first)
{
    if (!first)
        return !m->condition || gll_dag_term_value(m->nodes, m->condition, m->match);

    const dag_term *term = first->term;
    const dag_node *node = &m->nodes[first->ref];
    if (term->kind < DAG_OP_COUNT)
        return solve_operands(m, term, node, first->next);
    if (term->kind == DAG_TERM_LITERAL)
        return solve(m, first->next);
    if (term->kind == DAG_TERM_ONCE)
        return node->uses == 1 && solve_inner(m, first);

    dag_ref *variable = &m->match->bound[term->value];
    dag_ref before = *variable;
    if (before && before != first->ref)
        return false;
    *variable = first->ref;
    if (term->kind == DAG_TERM_NAMED ? solve_inner(m, first) : solve(m, first->next))
        return true;
    *variable = before;
    return false;
}

bool gll_dag_match(const dag_node *nodes, const dag_node *root, const dag_term *pattern,
                   const dag_term *condition, dag_match *match)
{
    *match = (dag_match){.loose = true};
    matcher m = {nodes, condition, match};
    return pattern->kind == root->op && solve_operands(&m, pattern, root, NULL);
}
