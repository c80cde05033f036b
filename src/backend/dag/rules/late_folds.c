/* Folds that depend on how often a value is used, and so wait until translation is over. */
#include "backend/dag/rules/shorthand.h"

/* clang-format off */
/* A product that nothing else uses goes first, since fusing that one saves an operation. */
#define PRODUCT(p) OP(p##mul, X, Y)
#define FUSED(p) NEEDS(p##fma), .fast_math = true
#define ADD_CONTRACTIONS(p, name, product) \
    {#p "add_fuses" name, MATCH(OP(p##add, product, Z)),              GIVE(OP(p##fma, X, Y, Z)), FUSED(p)}
#define SUBTRACT_CONTRACTIONS(p, name, product) \
    {#p "sub_fuses_first" name,  MATCH(OP(p##sub, product, Z)),       GIVE(OP(p##fma, X, Y, OP(p##neg, Z))), FUSED(p)}, \
    {#p "sub_fuses_second" name, MATCH(OP(p##sub, Z, product)),       GIVE(OP(p##fma, X, OP(p##neg, Y), Z)), FUSED(p)}
#define CONTRACTIONS(rows, p) rows(p, "", ONCE(PRODUCT(p))), rows(p, "_shared", PRODUCT(p))

/* Fused, the fraction of a product that rounds up to an integer would be negative. */
#define FRACTION(p) OP(p##sub, X, OP(p##floor, X))
#define KEEP_FRACTION(p) {#p "sub_keeps_fraction", MATCH(FRACTION(p)), GIVE(FRACTION(p))}

const dag_rule *const gll_dag_late_folds[DAG_OP_COUNT] = {
/* Neighbouring indices and cells then share one product. */
[DAG_imul] = RULES(
    {"multiply_out",      MATCH(OP(imul, ONCE(OP(iadd, X, K0)), K1)), GIVE(OP(iadd, OP(imul, X, K1), OP(imul, K0, K1)))}),
/* A product with step(), unless a sum has fused it. */
[DAG_fmul] = RULES(
    {"fmul_by_condition", MATCH(OP(fmul, OP(select, X, FLOAT_ONE, ZERO), Y)), GIVE(OP(select, X, Y, ZERO)), .fast_math = true},
    {"fmul_by_opposite",  MATCH(OP(fmul, OP(select, X, ZERO, FLOAT_ONE), Y)), GIVE(OP(select, X, ZERO, Y)), .fast_math = true}),
[DAG_fadd] = RULES(CONTRACTIONS(ADD_CONTRACTIONS, f)),
[DAG_dadd] = RULES(CONTRACTIONS(ADD_CONTRACTIONS, d)),
[DAG_fsub] = RULES(KEEP_FRACTION(f), CONTRACTIONS(SUBTRACT_CONTRACTIONS, f)),
[DAG_dsub] = RULES(KEEP_FRACTION(d), CONTRACTIONS(SUBTRACT_CONTRACTIONS, d)),
};
/* clang-format on */
