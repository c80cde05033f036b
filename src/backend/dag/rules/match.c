/* Matches patterns against nodes, backtracking over the orders of commutative operations. */
#include "backend/dag/rules/match.h"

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

static uint64_t value_of_operation(const dag_node *nodes, const dag_term *term,
                                   const dag_ref *bound);

static inline uint64_t value_of(const dag_node *nodes, const dag_term *term, const dag_ref *bound)
{
    if (term->kind < DAG_OP_COUNT)
        return value_of_operation(nodes, term, bound);
    if (term->kind == DAG_TERM_LITERAL)
        return term->value;
    if (term->kind == DAG_TERM_CONSTANT)
        return nodes[bound[term->value]].bits;
    const dag_node *known = &nodes[bound[term->operands->value]];
    return term->kind == DAG_TERM_POSSIBLE ? known->possible : known->maximum;
}

/* The operations that conditions mostly consist of are done here, without the general folder. */
static uint64_t value_of_operation(const dag_node *nodes, const dag_term *term,
                                   const dag_ref *bound)
{
    const dag_term *operands = term->operands;
    unsigned count = gll_dag_ops[term->kind].operand_count;
    uint64_t a = value_of(nodes, &operands[0], bound);
    if (term->kind == DAG_band && !a)
        return false;
    uint64_t b = count > 1 ? value_of(nodes, &operands[1], bound) : 0;
    if (term->kind == DAG_band || term->kind == DAG_iand)
        return a & b;
    if (term->kind == DAG_ieq || term->kind == DAG_ult)
        return term->kind == DAG_ieq ? a == b : a < b;
    uint64_t values[3] = {a, b, count > 2 ? value_of(nodes, &operands[2], bound) : 0};
    return gll_dag_evaluate(term->kind, values);
}

uint64_t gll_dag_term_value(const dag_node *nodes, const dag_term *term, const dag_match *match)
{
    return value_of(nodes, term, match->bound);
}

static bool solve_operands(const matcher *m, const dag_term *term, const dag_node *node,
                           const goal *rest);

static inline bool solve(const matcher *m, const goal *first)
{
    if (first)
        return solve_operands(m, first->term, first->node, first->next);
    return !m->condition || value_of(m->nodes, m->condition, m->match->bound);
}

/* Checks an operand itself and binds it; an operation's own operands are left to `*deeper`. */
static inline bool bind(const matcher *m, const dag_term *term, dag_ref ref,
                        const dag_term **deeper)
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
        return true;
    }
    return false;
}

static inline bool solve_in_order(const matcher *m, const dag_term *terms, const dag_node *node,
                                  unsigned swap, const goal *rest)
{
    goal goals[DAG_MAX_OPERANDS];
    for (unsigned i = node->count; i-- > 0;) {
        dag_ref operand = node->src[i < 2 ? i ^ swap : i];
        const dag_term *deeper = NULL;
        if (!bind(m, &terms[i], operand, &deeper))
            return false;
        if (deeper) {
            goals[i] = (goal){deeper, &m->nodes[operand], rest};
            rest = &goals[i];
        }
    }
    return solve(m, rest);
}

/* A failure may leave variables bound: whoever tries again restores them. */
static bool solve_operands(const matcher *m, const dag_term *term, const dag_node *node,
                           const goal *rest)
{
    unsigned flags = gll_dag_ops[node->op].flags;
    if (flags & DAG_OP_ROUNDS && !(node->flags & DAG_FAST_MATH))
        m->match->fast_math = false;

    const dag_term *terms = term->operands;
    if (!(flags & DAG_OP_COMMUTES) || !dag_may_fit(&terms[1], &m->nodes[node->src[0]]) ||
        !dag_may_fit(&terms[0], &m->nodes[node->src[1]]))
        return solve_in_order(m, terms, node, 0, rest);
    dag_match before = *m->match;
    for (unsigned swap = 0; swap < 2; swap++) {
        if (solve_in_order(m, terms, node, swap, rest))
            return true;
        *m->match = before;
    }
    return false;
}

bool gll_dag_match(const dag_node *nodes, const dag_node *root, const dag_term *pattern,
                   const dag_term *condition, dag_match *match)
{
    *match = (dag_match){.fast_math = true};
    matcher m = {nodes, condition, match};
    return pattern->kind == root->op && solve_operands(&m, pattern, root, NULL);
}
