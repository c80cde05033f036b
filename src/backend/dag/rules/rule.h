/* Rewrite rules, as rows that the constructor applies and tests/prove/rules proves. */
#ifndef GLL_BACKEND_DAG_RULES_RULE_H
#define GLL_BACKEND_DAG_RULES_RULE_H

#include "backend/dag/rules/match.h"

typedef struct dag_rule {
    const char *name; /* null ends a list */
    dag_term match;
    dag_term give;
    const dag_term *when;
    uint8_t needs;  /* an OPTIONAL operation that the target must have, or 0 */
    bool fast_math; /* it changes rounding, so every float operation in it must be DAG_FAST_MATH */
} dag_rule;

#define GIVE(...) .give = __VA_ARGS__
#define NEEDS(name) .needs = DAG_##name
#define RULES(...) ((const dag_rule[]){__VA_ARGS__, {0}})

/* Each by its root. A fold makes the graph cheaper or more canonical; an expansion replaces an
 * OPTIONAL operation on a target that lacks it. The first row that fits wins. */
extern const dag_rule *const gll_dag_integer_folds[DAG_OP_COUNT];
extern const dag_rule *const gll_dag_logic_folds[DAG_OP_COUNT];
extern const dag_rule *const gll_dag_float_folds[DAG_OP_COUNT];
extern const dag_rule *const gll_dag_expansions[DAG_OP_COUNT];

/* Matched in the invocation graph once its uses are known, and given in the vector graph. */
extern const dag_rule *const gll_dag_late_folds[DAG_OP_COUNT];

/* The first of a list of rules that the target allows and that fits `node`, or null. */
const dag_rule *gll_dag_first_rule(const dag_target *target, const dag_rule *rule,
                                   const dag_node *nodes, const dag_node *node, dag_match *match);

#endif
