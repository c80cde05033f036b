/* Folds of float and double arithmetic. Those that are not `fast_math` are exact under IEEE 754,
 * where any NaN stands for any other. */
#include "backend/dag/rules/shorthand.h"

/* clang-format off */
#define DOUBLE_ZERO DOUBLE_IMM(0)
#define DOUBLE_MINUS_ZERO DOUBLE_IMM(0x8000000000000000)
#define DOUBLE_ONE DOUBLE_IMM(0x3ff0000000000000)
#define DOUBLE_MINUS_ONE DOUBLE_IMM(0xbff0000000000000)
#define DOUBLE_TWO DOUBLE_IMM(0x4000000000000000)

/* A normal float whose reciprocal is normal too. */
#define IS_MODERATE(a) OP(ult, OP(isub, OP(iand, a, MAGNITUDE), IMM(0x01000000)), IMM(0x7d000000))

/* What fneg is on a target that lacks it. */
#define FLIPPED(a) OP(ixor, a, SIGN)

/* The rows that floats and doubles share; `p` is the operations' prefix. */
#define ADD_RULES(p, zero, minus_zero) \
    {#p "add_minus_zero", MATCH(OP(p##add, X, minus_zero)),           GIVE(X)}, \
    {#p "add_zero",       MATCH(OP(p##add, X, zero)),                 GIVE(X), .fast_math = true}, \
    {#p "add_negated",    MATCH(OP(p##add, OP(p##neg, Y), X)),        GIVE(OP(p##sub, X, Y))}
#define SUBTRACT_RULES(p) \
    {#p "sub_constant",   MATCH(OP(p##sub, X, K0)),                   GIVE(OP(p##add, X, OP(p##neg, K0)))}, \
    {#p "sub_negated",    MATCH(OP(p##sub, X, OP(p##neg, Y))),        GIVE(OP(p##add, X, Y))}
#define MULTIPLY_RULES(p, one, minus_one) \
    {#p "mul_one",        MATCH(OP(p##mul, X, one)),                  GIVE(X)}, \
    {#p "mul_minus_one",  MATCH(OP(p##mul, X, minus_one)),            GIVE(OP(p##neg, X))}, \
    {#p "mul_negated",    MATCH(OP(p##mul, OP(p##neg, X), K0)),       GIVE(OP(p##mul, X, OP(p##neg, K0)))}, \
    {#p "mul_both_negated", MATCH(OP(p##mul, OP(p##neg, X), OP(p##neg, Y))), GIVE(OP(p##mul, X, Y))}
#define FMA_RULES(p, minus_zero) \
    {#p "fma_minus_zero", MATCH(OP(p##fma, X, Y, minus_zero)),        GIVE(OP(p##mul, X, Y))}
#define NEGATE_RULES(p) \
    {#p "neg_twice",      MATCH(OP(p##neg, OP(p##neg, X))),           GIVE(X)}
#define ABS_RULES(p) \
    {#p "abs_of_negated", MATCH(OP(p##abs, OP(p##neg, X))),           GIVE(OP(p##abs, X))}

const dag_rule *const gll_dag_float_folds[DAG_OP_COUNT] = {
[DAG_fadd] = RULES(
    ADD_RULES(f, ZERO, SIGN),
    {"fadd_flipped",      MATCH(OP(fadd, FLIPPED(Y), X)),             GIVE(OP(fsub, X, Y))}),
[DAG_dadd] = RULES(ADD_RULES(d, DOUBLE_ZERO, DOUBLE_MINUS_ZERO)),
[DAG_fsub] = RULES(
    SUBTRACT_RULES(f),
    {"fsub_flipped",      MATCH(OP(fsub, X, FLIPPED(Y))),             GIVE(OP(fadd, X, Y))}),
[DAG_dsub] = RULES(SUBTRACT_RULES(d)),
[DAG_fmul] = RULES(
    MULTIPLY_RULES(f, FLOAT_ONE, FLOAT_MINUS_ONE),
    {"fmul_flipped",      MATCH(OP(fmul, FLIPPED(X), K0)),            GIVE(OP(fmul, X, FLIPPED(K0)))},
    {"fmul_zero",         MATCH(OP(fmul, X, ZERO)),                   GIVE(ZERO), .fast_math = true},
    {"fmul_constants",    MATCH(OP(fmul, OP(fmul, X, K0), K1)), WHEN(IS_MODERATE(OP(fmul, K0, K1))), GIVE(OP(fmul, X, OP(fmul, K0, K1))), .fast_math = true}),
[DAG_dmul] = RULES(MULTIPLY_RULES(d, DOUBLE_ONE, DOUBLE_MINUS_ONE)),
[DAG_ffma] = RULES(FMA_RULES(f, SIGN)),
[DAG_dfma] = RULES(FMA_RULES(d, DOUBLE_MINUS_ZERO)),
[DAG_fneg] = RULES(NEGATE_RULES(f)),
[DAG_dneg] = RULES(NEGATE_RULES(d)),
[DAG_fabs] = RULES(
    {"fabs_known",        MATCH(OP(fabs, X)), WHEN(NOT_NEGATIVE(X)),  GIVE(X)},
    ABS_RULES(f)),
[DAG_dabs] = RULES(
    {"dabs_twice",        MATCH(OP(dabs, OP(dabs, X))),               GIVE(OP(dabs, X))},
    ABS_RULES(d)),
[DAG_fdiv] = RULES(
    {"fdiv_by_power",     MATCH(OP(fdiv, X, K0)), WHEN(BOTH(IS_MODERATE(K0), DISJOINT(K0, IMM(0x7fffff)))), GIVE(OP(fmul, X, OP(fdiv, FLOAT_ONE, K0)))},
    {"fdiv_by_constant",  MATCH(OP(fdiv, X, K0)), WHEN(IS_MODERATE(K0)), GIVE(OP(fmul, X, OP(fdiv, FLOAT_ONE, K0))), .fast_math = true},
    {"fdiv_by_root",      MATCH(OP(fdiv, X, OP(fsqrt, Y))),           GIVE(OP(fmul, X, OP(frsq, Y))), NEEDS(frsq), .fast_math = true},
    {"fdiv_by_reciprocal", MATCH(OP(fdiv, X, Y)),                     GIVE(OP(fmul, X, OP(frcp, Y))), NEEDS(frcp), .fast_math = true}),
[DAG_ddiv] = RULES(
    {"ddiv_by_one",       MATCH(OP(ddiv, X, DOUBLE_ONE)),             GIVE(X)},
    {"ddiv_by_two",       MATCH(OP(ddiv, X, DOUBLE_TWO)),             GIVE(OP(dmul, X, OP(ddiv, DOUBLE_ONE, DOUBLE_TWO)))}),
[DAG_fmin] = RULES(
    {"fmin_itself",       MATCH(OP(fmin, X, X)),                      GIVE(X)},
    {"clamp_to_unit",     MATCH(OP(fmin, OP(fmax, X, ZERO), FLOAT_ONE)), GIVE(OP(fsat, X)), NEEDS(fsat)}),
[DAG_fmax] = RULES(
    {"fmax_itself",       MATCH(OP(fmax, X, X)),                      GIVE(X)}),
[DAG_fsat] = RULES(
    {"saturate_twice",    MATCH(OP(fsat, OP(fsat, X))),               GIVE(OP(fsat, X))}),
[DAG_fldexp] = RULES(
    {"scale_by_constant", MATCH(OP(fldexp, X, K0)), WHEN(OP(ult, OP(iadd, K0, IMM(126)), IMM(254))),
                          GIVE(OP(fmul, X, OP(ishl, OP(iadd, K0, IMM(127)), IMM(23))))}),
[DAG_f2i] = RULES(
    {"f2i_truncated",     MATCH(OP(f2i, OP(ftrunc, X))),              GIVE(OP(f2i, X))}),
[DAG_d2f] = RULES(
    {"narrow_widened",    MATCH(OP(d2f, OP(f2d, X))),                 GIVE(X)}),
[DAG_h2f] = RULES(
    {"half_masked",       MATCH(OP(h2f, OP(iand, X, IMM(0xffff)))),   GIVE(OP(h2f, X))}),
[DAG_dpack] = RULES(
    {"pack_own_words",    MATCH(OP(dpack, OP(dlow, X), OP(dhigh, X))), GIVE(X)}),
[DAG_dlow] = RULES(
    {"low_of_pack",       MATCH(OP(dlow, OP(dpack, X, Y))),           GIVE(X)}),
[DAG_dhigh] = RULES(
    {"high_of_pack",      MATCH(OP(dhigh, OP(dpack, X, Y))),          GIVE(Y)}),
};
/* clang-format on */
