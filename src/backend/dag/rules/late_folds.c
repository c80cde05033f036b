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
#define CONTRACTIONS(rows, p) RULES(rows(p, "", ONCE(PRODUCT(p))), rows(p, "_shared", PRODUCT(p)))

const dag_rule *const gll_dag_late_folds[DAG_OP_COUNT] = {
/* Neighbouring indices and cells then share one product. */
[DAG_imul] = RULES(
    {"multiply_out",      MATCH(OP(imul, ONCE(OP(iadd, X, K0)), K1)), GIVE(OP(iadd, OP(imul, X, K1), OP(imul, K0, K1)))}),
[DAG_fadd] = CONTRACTIONS(ADD_CONTRACTIONS, f),
[DAG_dadd] = CONTRACTIONS(ADD_CONTRACTIONS, d),
[DAG_fsub] = CONTRACTIONS(SUBTRACT_CONTRACTIONS, f),
[DAG_dsub] = CONTRACTIONS(SUBTRACT_CONTRACTIONS, d),
};
/* clang-format on */
