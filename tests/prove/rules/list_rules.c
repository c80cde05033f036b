/* Prints the DAG's rules for obligations.py, one JSON object a line. */
#include "backend/dag/rules/rule.h"

#include <inttypes.h>
#include <stdio.h>

static void print_term(const dag_term *term)
{
    if (term->kind == DAG_TERM_ONCE) {
        print_term(term->operands);
    } else if (term->kind == DAG_TERM_LITERAL) {
        printf("[\"literal\", %u, %" PRIu64 "]", term->type, term->value);
    } else if (term->kind == DAG_TERM_VALUE || term->kind == DAG_TERM_CONSTANT) {
        printf("[\"variable\", \"%c\"]", "xyzwvklm"[term->value]);
    } else if (term->kind == DAG_TERM_POSSIBLE || term->kind == DAG_TERM_MAXIMUM) {
        printf("[\"%s\", ", term->kind == DAG_TERM_POSSIBLE ? "possible" : "maximum");
        print_term(term->operands);
        putchar(']');
    } else {
        printf("[\"%s\"", gll_dag_ops[term->kind].name);
        for (unsigned i = 0; i < gll_dag_ops[term->kind].operand_count; i++) {
            printf(", ");
            print_term(&term->operands[i]);
        }
        putchar(']');
    }
}

static void print_rule(const dag_rule *rule)
{
    printf("{\"name\": \"%s\", \"fast_math\": %s, \"match\": ", rule->name,
           rule->fast_math ? "true" : "false");
    print_term(&rule->match);
    printf(", \"give\": ");
    print_term(&rule->give);
    if (rule->when) {
        printf(", \"when\": ");
        print_term(rule->when);
    }
    puts("}");
}

int main(void)
{
    const dag_rule *const *tables[] = {gll_dag_integer_folds, gll_dag_logic_folds,
                                       gll_dag_float_folds, gll_dag_late_folds, gll_dag_expansions};
    for (size_t i = 0; i < UTIL_COUNT(tables); i++)
        for (unsigned op = 0; op < DAG_OP_COUNT; op++)
            for (const dag_rule *rule = tables[i][op]; rule && rule->name; rule++)
                print_rule(rule);
    return 0;
}
