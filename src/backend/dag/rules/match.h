/* The matcher that fold rules and both targets' selection patterns share. See pattern.h for how
 * rows are written. */
#ifndef GLL_BACKEND_DAG_RULES_MATCH_H
#define GLL_BACKEND_DAG_RULES_MATCH_H

#include "backend/dag/dag.h"

enum { DAG_VARIABLE_COUNT = 8 };

/* A term's kind is a dag_op or one of these. */
enum {
    DAG_TERM_VALUE = DAG_OP_COUNT, /* `value` numbers the variable, as it does for the next */
    DAG_TERM_CONSTANT,
    DAG_TERM_POSSIBLE,
    DAG_TERM_MAXIMUM,
    DAG_TERM_LITERAL, /* `value` is its bits */
    DAG_TERM_ONCE,
};

typedef struct dag_term {
    uint8_t kind;
    uint8_t type; /* of a literal */
    uint64_t value;
    const struct dag_term *operands;
} dag_term;

typedef struct dag_match {
    dag_ref bound[DAG_VARIABLE_COUNT];
    bool fast_math; /* every matched operation that can be DAG_FAST_MATH is */
} dag_match;

/* Whether `root`, which need not be among `nodes`, fits a pattern and the condition, if there is
 * one, holds. Tries both orders of each commutative operation. */
bool gll_dag_match(const dag_node *nodes, const dag_node *root, const dag_term *pattern,
                   const dag_term *condition, dag_match *match);

/* The value of a term that is made of constants, literals, POSSIBLE and MAXIMUM. */
uint64_t gll_dag_term_value(const dag_node *nodes, const dag_term *term, const dag_match *match);

/* Looks no deeper than the node itself, which is enough to reject most candidates. */
static inline bool dag_may_fit(const dag_term *term, const dag_node *node)
{
    if (term->kind < DAG_OP_COUNT)
        return term->kind == node->op;
    if (term->kind == DAG_TERM_LITERAL)
        return node->op == DAG_const && node->bits == term->value;
    return term->kind != DAG_TERM_CONSTANT || node->op == DAG_const;
}

/* Most patterns fail on an operand's operation, which is far cheaper to see here. */
static inline bool dag_may_match(const dag_node *nodes, const dag_node *root,
                                 const dag_term *pattern)
{
    for (unsigned i = 0; i < root->count; i++) {
        const dag_term *term = &pattern->operands[i];
        unsigned op = term->kind == DAG_TERM_ONCE ? term->operands->kind : term->kind;
        if (op == DAG_TERM_CONSTANT || op == DAG_TERM_LITERAL)
            op = DAG_const;
        if (op < DAG_OP_COUNT && nodes[root->src[i]].op != op &&
            (i > 1 || nodes[root->src[i ^ 1]].op != op))
            return false;
    }
    return true;
}

#endif
