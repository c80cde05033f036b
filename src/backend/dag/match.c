/* Matches patterns against nodes, backtracking over the orders of commutative operations. */
#include "backend/dag/match.h"

/* The operations whose operands are left to match, as a list that lives on the C stack. */
typedef struct goal {
    const dag_term *term;
    const dag_node *node;
 const struct goal *next;
} goal;

typedef struct matcher {
    const dag_node *nodes;
    const dag_term *condition;
    dag_match *match;
} matcher;

static inline uint64_t value_of(const dag_node *nodes, const dag_term *term, const dag_match *match)
{
    switch (term->kind) {
    case DAG_TERM_LITERAL: return term->value;
    case DAG_TERM_CONSTANT: return nodes[match->bound[term->value]].bits;
    case DAG_TERM_POSSIBLE: return nodes[match->bound[term->operands->value]].possible;
    case DAG_TERM_MAXIMUM: return nodes[match->bound[term->operands->value]].maximum;
    default: return gll_dag_term_value(nodes, term, match);
    }
}

uint64_t gll_dag_term_value(const dag_node *nodes, const dag_term *term, const dag_match *match)
{
    if (term->kind >= DAG_OP_COUNT)
        return value_of(nodes, term, match);
    uint64_t operands[3] = {value_of(nodes, term->operands, match)};
    if (term->kind == DAG_band && !operands[0])
        return false;
    for (unsigned i = 1; i < gll_dag_ops[term->kind].operand_count; i++)
        operands[i] = value_of(nodes, &term->operands[i], match);
    return gll_dag_evaluate(term->kind, operands);
}

static bool solve_operands(const matcher *m, const dag_term *term, const dag_node *node,
                           const goal *rest);

static inline bool solve(const matcher *m, const goal *first)
{
    if (first)
        return solve_operands(m, first->term, first->node, first->next);
    return !m->condition || gll_dag_term_value(m->nodes, m->condition, m->match);
}

/* Checks an operand itself and binds it; an operation's own operands are left to `*deeper`. */
static inline bool bind(const matcher *m, const dag_term *term, dag_ref ref, const dag_term **deeper)
{
    const dag_node *node = &m->nodes[ref];
    for (; dag_may_fit(term, node); term = term->operands) {
        if (term->kind < DAG_OP_COUNT)
            *deeper = term;
        if (term->kind < DAG_OP_COUNT || term->kind == DAG_TERM_LITERAL)
            return true;
        if (term->kind == DAG_TERM_ONCE) {
            if (node->uses != 1)
                return false;
            continue;
        }
        dag_ref *variable = &m->match->bound[term->value];
        if (*variable && *variable != ref)
            return false;
        *variable = ref;
        if (term->kind != DAG_TERM_NAMED)
            return true;
    }
    return false;
}

static bool solve_operands(const matcher *m, const dag_term *term, const dag_node *node,
                           const goal *rest)
{
    unsigned flags = gll_dag_ops[node->op].flags;
    if (flags & DAG_OP_ROUNDS && !(node->flags & DAG_LOOSE))
        m->match->loose = false;
    dag_match before = *m->match;

    for (unsigned swap = 0; swap < (flags & DAG_OP_COMMUTES ? 2u : 1u); swap++) {
        goal goals[DAG_MAX_OPERANDS];
        const goal *first = rest;
        unsigned left = node->count;
        for (; left > 0; left--) {
            unsigned i = left - 1;
            dag_ref operand = node->src[i < 2 ? i ^ swap : i];
            const dag_term *deeper = NULL;
            if (!bind(m, &term->operands[i], operand, &deeper))
                break;
            if (deeper) {
                goals[i] = (goal){deeper, &m->nodes[operand], first};
                first = &goals[i];
            }
        }
        if (left == 0 && solve(m, first))
            return true;
        *m->match = before;
    }
    return false;
}

bool gll_dag_match(const dag_node *nodes, const dag_node *root, const dag_term *pattern,
                   const dag_term *condition, dag_match *match)
{
    *match = (dag_match){.loose = true};
    matcher m = {nodes, condition, match};
    return pattern->kind == root->op && solve_operands(&m, pattern, root, NULL);
}
