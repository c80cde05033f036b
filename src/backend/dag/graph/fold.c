/* The constructor of pure operations: it folds constants, orders operands and applies the rules.
 * What a rule gives goes through the constructor again, so nothing is left to fold afterwards:
 *
 *     iadd 1, (isub x, 1)    =>    iadd (iadd x, -1), 1    =>    iadd x, 0    =>    x
 */
#include "backend/dag/graph/graph.h"
#include "backend/dag/rules/rule.h"

static dag_ref build_operation(dag_graph *g, const dag_term *term, const dag_match *match);

static inline dag_ref build(dag_graph *g, const dag_term *term, const dag_match *match)
{
    if (term->kind < DAG_OP_COUNT)
        return build_operation(g, term, match);
    return term->kind == DAG_TERM_LITERAL ? gll_dag_constant(g, term->type, term->value)
                                          : match->bound[term->value];
}

static dag_ref build_operation(dag_graph *g, const dag_term *term, const dag_match *match)
{
    unsigned count = gll_dag_ops[term->kind].operand_count;
    dag_ref a = build(g, &term->operands[0], match);
    if (term->kind == DAG_select && dag_is(g, a, DAG_const))
        return build(g, &term->operands[a == DAG_TRUE ? 1 : 2], match);
    dag_ref b = count > 1 ? build(g, &term->operands[1], match) : 0;
    return gll_dag_op(g, term->kind, a, b, count > 2 ? build(g, &term->operands[2], match) : 0);
}

/* Rejects most rules without a call, by the first two operands alone. Where an operation commutes,
 * a rule names an inner operation first. */
static inline bool is_candidate(const dag_term *terms, const dag_node *first,
                                const dag_node *second)
{
    unsigned kind = terms[0].kind;
    if (kind < DAG_OP_COUNT)
        return kind == first->op ? !second || dag_may_fit(&terms[1], second)
                                 : second && kind == second->op && dag_may_fit(&terms[1], first);
    if (!second)
        return dag_may_fit(&terms[0], first);
    if (kind == DAG_TERM_VALUE && terms[1].kind == DAG_TERM_VALUE)
        return terms[0].value != terms[1].value || first == second;
    if (kind == DAG_TERM_ONCE)
        return terms[0].operands->kind == first->op || terms[0].operands->kind == second->op;
    return dag_may_fit(&terms[1], second) && dag_may_fit(&terms[0], first);
}

const dag_rule *gll_dag_first_rule(const dag_target *target, const dag_rule *rule,
                                   const dag_node *nodes, const dag_node *node, dag_match *match)
{
    const dag_node *first = &nodes[node->src[0]];
    const dag_node *second = node->count > 1 ? &nodes[node->src[1]] : NULL;
    uint32_t operand_ops = dag_operand_ops(nodes, node);
    for (; rule->name; rule++)
        if (dag_may_match(&rule->match, operand_ops) &&
            is_candidate(rule->match.operands, first, second) &&
            (!rule->needs || target->has[rule->needs]) &&
            (!rule->fast_math || node->flags & DAG_FAST_MATH) &&
            gll_dag_match(nodes, node, &rule->match, rule->when, match) &&
            (!rule->fast_math || match->fast_math))
            return rule;
    return NULL;
}

static dag_ref give(dag_graph *g, const dag_rule *rule, const dag_match *match)
{
    uint8_t outer = g->fast_math;
    g->fast_math =
        match->fast_math && dag_op_is(rule->match.kind, DAG_OP_ROUNDS) ? DAG_FAST_MATH : 0;
    dag_ref result = build(g, &rule->give, match);
    g->fast_math = outer;
    return result;
}

/* What the first rule that fits gives, or 0. */
static inline dag_ref apply(dag_graph *g, const dag_rule *rules, const dag_node *node)
{
    dag_match match;
    const dag_rule *rule =
        rules ? gll_dag_first_rule(g->target, rules, g->nodes, node, &match) : NULL;
    return rule ? give(g, rule, &match) : 0;
}

dag_ref gll_dag_fold_late(dag_graph *g, const dag_node *old_nodes, const dag_node *old,
                          const dag_ref *value_map)
{
    dag_match match;
    const dag_rule *rule =
        gll_dag_first_rule(g->target, gll_dag_late_folds[old->op], old_nodes, old, &match);
    for (unsigned i = 0; rule && i < DAG_VARIABLE_COUNT; i++)
        match.bound[i] = value_map[match.bound[i]];
    return rule ? give(g, rule, &match) : 0;
}

static const dag_rule *folds_of(dag_op op)
{
    if (gll_dag_integer_folds[op])
        return gll_dag_integer_folds[op];
    return gll_dag_logic_folds[op] ? gll_dag_logic_folds[op] : gll_dag_float_folds[op];
}

static inline dag_ref without_broadcast(const dag_graph *g, dag_ref ref)
{
    return dag_is(g, ref, DAG_broadcast) ? g->nodes[ref].src[0] : ref;
}

static inline bool is_constant_or_absent(const dag_graph *g, dag_ref ref)
{
    return !ref || dag_is(g, ref, DAG_const);
}

dag_ref gll_dag_op(dag_graph *g, dag_op op, dag_ref a, dag_ref b, dag_ref c)
{
    const dag_op_info *info = &gll_dag_ops[op];
    if (g->is_vector) {
        a = without_broadcast(g, a);
        b = without_broadcast(g, b);
        c = without_broadcast(g, c);
    }
    bool a_is_constant = dag_is(g, a, DAG_const), b_is_constant = dag_is(g, b, DAG_const);
    if (a_is_constant && is_constant_or_absent(g, b) && is_constant_or_absent(g, c)) {
        uint64_t operands[3] = {g->nodes[a].bits, g->nodes[b].bits, g->nodes[c].bits};
        return gll_dag_constant(g, info->result_type, gll_dag_evaluate(op, operands));
    }
    /* So that no target meets a constant count that it cannot encode. */
    if (info->flags & DAG_OP_SHIFTS && g->nodes[b].bits > 31 && b_is_constant)
        b = dag_word(g, g->nodes[b].bits & 31);

    bool swaps = info->flags & DAG_OP_COMMUTES && !b_is_constant && (a_is_constant || a > b);
    dag_node node = {.op = op,
                     .type = info->result_type,
                     .flags = info->flags & DAG_OP_ROUNDS ? g->fast_math : 0,
                     .count = info->operand_count,
                     .src = {swaps ? b : a, swaps ? a : b, c},
                     .access = {0}};
    dag_ref result = apply(g, folds_of(op), &node);
    if (!result && info->flags & DAG_OP_OPTIONAL && !g->target->has[op])
        result = apply(g, gll_dag_expansions[op], &node);
    if (!result)
        result = gll_dag_unfolded(g, &node);
    return g->nodes[result].possible ? result : DAG_ZERO;
}

dag_ref gll_dag_select(dag_graph *g, dag_ref condition, dag_ref a, dag_ref b)
{
    if (a == b || condition == DAG_TRUE || dag_is(g, b, DAG_undef))
        return a;
    if (condition == DAG_FALSE || dag_is(g, a, DAG_undef))
        return b;
    if (g->nodes[a].type != DAG_BOOL)
        return gll_dag_op(g, g->nodes[a].type == DAG_WORD ? DAG_select : DAG_dselect, condition, a,
                          b);

    if (a == DAG_TRUE || a == condition)
        return dag_op2(g, DAG_bor, condition, b);
    dag_ref opposite = dag_op1(g, DAG_bnot, condition);
    if (b == DAG_TRUE)
        return dag_op2(g, DAG_bor, opposite, a);
    dag_ref from_a = dag_op2(g, DAG_band, condition, a);
    return dag_op2(g, DAG_bor, from_a, dag_op2(g, DAG_band, opposite, b));
}
