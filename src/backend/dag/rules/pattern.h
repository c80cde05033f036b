/* The notation of rule and pattern tables. Its names are short, so include it last, and only there.
 *
 *     {"and_not", MATCH(OP(iand, OP(inot, X), Y)), ...}
 *
 * A row's struct has `dag_term match` and `const dag_term *when`. Group rows by their root,
 * `[DAG_iand] = (const row[]){...}`, so that no index has to be built.
 */
#ifndef GLL_BACKEND_DAG_RULES_PATTERN_H
#define GLL_BACKEND_DAG_RULES_PATTERN_H

#include "backend/dag/rules/match.h"

/* clang-format off */
#ifdef __clang_analyzer__
#define DAG_TERMS(...) NULL /* clang-tidy takes time exponential in the nesting of initialisers */
#else
#define DAG_TERMS(...) ((const dag_term[]){__VA_ARGS__})
#endif

/* Braces do not group a macro's arguments, so to these a term is six: one for each field. */
#define DAG_OP_OF(kind, type, op, ...) op
#define DAG_OP_BIT(op) ((uint32_t)((int)(op) != DAG_ANY_OP) << (op) % 32)
#define DAG_THREE_OPS(a0, a1, a, a3, a4, a5, b0, b1, b, b3, b4, b5, c0, c1, c, ...) \
    (DAG_OP_BIT(a) | DAG_OP_BIT(b) | DAG_OP_BIT(c))
#define DAG_OPERAND_OPS(...) DAG_THREE_OPS(__VA_ARGS__)

#define MATCH(...) .match = __VA_ARGS__
#define WHEN(...) .when = DAG_TERMS(__VA_ARGS__)

#define OP(name, ...) {DAG_##name, 0, DAG_##name, DAG_OPERAND_OPS(__VA_ARGS__, X, X), 0, DAG_TERMS(__VA_ARGS__)}

/* Any value; the same one wherever the letter is repeated. They index dag_match's `bound`. */
#define X {DAG_TERM_VALUE, 0, DAG_ANY_OP, 0, 0, NULL}
#define Y {DAG_TERM_VALUE, 0, DAG_ANY_OP, 0, 1, NULL}
#define Z {DAG_TERM_VALUE, 0, DAG_ANY_OP, 0, 2, NULL}
#define W {DAG_TERM_VALUE, 0, DAG_ANY_OP, 0, 3, NULL}
#define V {DAG_TERM_VALUE, 0, DAG_ANY_OP, 0, 4, NULL}
/* Any constant. */
#define K0 {DAG_TERM_CONSTANT, 0, DAG_const, 0, 5, NULL}
#define K1 {DAG_TERM_CONSTANT, 0, DAG_const, 0, 6, NULL}
#define K2 {DAG_TERM_CONSTANT, 0, DAG_const, 0, 7, NULL}

/* One constant, by its bits. */
#define IMM(bits) {DAG_TERM_LITERAL, DAG_WORD, DAG_const, 0, (uint32_t)(bits), NULL}
#define DOUBLE_IMM(bits) {DAG_TERM_LITERAL, DAG_DOUBLE, DAG_const, 0, bits, NULL}
#define TRUE {DAG_TERM_LITERAL, DAG_BOOL, DAG_const, 0, 1, NULL}
#define FALSE {DAG_TERM_LITERAL, DAG_BOOL, DAG_const, 0, 0, NULL}
#define UNDEF {DAG_undef, 0, DAG_undef, 0, 0, NULL}

/* An operation with no other user, in a scheduled program. */
#define ONCE(...) {DAG_TERM_ONCE, 0, DAG_OP_OF(__VA_ARGS__), 0, 0, DAG_TERMS(__VA_ARGS__)}

/* In a condition: what is known about a variable, as a constant. */
#define POSSIBLE(...) {DAG_TERM_POSSIBLE, 0, DAG_ANY_OP, 0, 0, DAG_TERMS(__VA_ARGS__)}
#define MAXIMUM(...) {DAG_TERM_MAXIMUM, 0, DAG_ANY_OP, 0, 0, DAG_TERMS(__VA_ARGS__)}
/* clang-format on */

#endif
