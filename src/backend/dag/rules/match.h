/* The matcher that fold rules and both targets' selection patterns share. See pattern.h for how
 * rows are written. */
#ifndef GLL_BACKEND_DAG_RULES_MATCH_H
#define GLL_BACKEND_DAG_RULES_MATCH_H

#include "backend/dag/dag.h"

enum { DAG_VARIABLE_COUNT = 8, DAG_ANY_OP = DAG_OP_COUNT };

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
    uint8_t type;         /* of a literal */
    uint8_t op;           /* of any node that fits, or DAG_ANY_OP */
    uint32_t operand_ops; /* the `op` of each of its first three operands, as a bit modulo 32 */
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
    return term->op == DAG_ANY_OP ||
           (term->op == node->op && (term->kind != DAG_TERM_LITERAL || node->bits == term->value));
}

/* A node's side of dag_term's `operand_ops`. Absent operands are the placeholder. */
static inline uint32_t dag_operand_ops(const dag_node *nodes, const dag_node *node)
{
    return 1u << nodes[node->src[0]].op % 32 | 1u << nodes[node->src[1]].op % 32 |
           1u << nodes[node->src[2]].op % 32;
}

/* Most patterns need an operation that is not among the operands, which is far cheaper to see. */
static inline bool dag_may_match(const dag_term *pattern, uint32_t operand_ops)
{
    return !(pattern->operand_ops & ~operand_ops);
}

#endif
