/* Folds of comparisons, bools and selects. */
#include "backend/dag/rules/shorthand.h"

/* clang-format off */
#define SELECT_RULES(op) \
    {#op "_true",         MATCH(OP(op, TRUE, X, Y)),                  GIVE(X)}, \
    {#op "_false",        MATCH(OP(op, FALSE, X, Y)),                 GIVE(Y)}, \
    {#op "_same",         MATCH(OP(op, X, Y, Y)),                     GIVE(Y)}, \
    {#op "_undefined_first",  MATCH(OP(op, X, UNDEF, Y)),             GIVE(Y)}, \
    {#op "_undefined_second", MATCH(OP(op, X, Y, UNDEF)),             GIVE(Y)}, \
    {#op "_opposite",     MATCH(OP(op, OP(bnot, X), Y, Z)),           GIVE(OP(op, X, Z, Y))}, \
    {#op "_again_first",  MATCH(OP(op, X, OP(op, X, Y, Z), W)),       GIVE(OP(op, X, Y, W))}, \
    {#op "_again_second", MATCH(OP(op, X, Y, OP(op, X, Z, W))),       GIVE(OP(op, X, Y, W))}, \
    {#op "_nested",       MATCH(OP(op, X, OP(op, Y, Z, W), W)),       GIVE(OP(op, OP(band, X, Y), Z, W))}

/* How the lowering saturates a signed X op Y. Y's sign gives the limit without a second select. */
#define WRAPPED(op, ...) OP(bxor, OP(ilt, OP(op, X, Y), X), __VA_ARGS__)
#define SATURATION(op, limit, ...) \
    {#op "_limit_from_sign", MATCH(OP(select, WRAPPED(op, __VA_ARGS__), OP(select, __VA_ARGS__, SIGN, MAGNITUDE), OP(op, X, Y))), \
        GIVE(OP(select, WRAPPED(op, __VA_ARGS__), OP(ixor, OP(ishr, Y, IMM(31)), IMM(limit)), OP(op, X, Y)))}

const dag_rule *const gll_dag_logic_folds[DAG_OP_COUNT] = {
[DAG_ieq] = RULES(
    {"equal_itself",      MATCH(OP(ieq, X, X)),                       GIVE(TRUE)},
    {"equal_impossible",  MATCH(OP(ieq, X, K0)), WHEN(OP(bnot, BOTH(WITHIN(K0, POSSIBLE(X)), AT_MOST(K0, MAXIMUM(X))))), GIVE(FALSE)},
    {"equal_choice",      MATCH(OP(ieq, OP(select, X, K0, K1), K2)),
                          GIVE(OP(bor, OP(band, X, OP(ieq, K0, K2)), OP(band, OP(bnot, X), OP(ieq, K1, K2))))},
    {"equal_difference",  MATCH(OP(ieq, OP(isub, X, Y), ZERO)),       GIVE(OP(ieq, X, Y))},
    {"equal_xor",         MATCH(OP(ieq, OP(ixor, X, Y), ZERO)),       GIVE(OP(ieq, X, Y))}),
[DAG_ilt] = RULES(
    {"less_than_itself",  MATCH(OP(ilt, X, X)),                       GIVE(FALSE)},
    {"less_known",        MATCH(OP(ilt, X, K0)), WHEN(BOTH(NOT_NEGATIVE(K0), OP(ult, MAXIMUM(X), K0))), GIVE(TRUE)},
    {"less_impossible",   MATCH(OP(ilt, X, K0)), WHEN(BOTH(NOT_NEGATIVE(X), OP(ilt, K0, IMM(1)))), GIVE(FALSE)},
    {"greater_known",     MATCH(OP(ilt, K0, X)), WHEN(BOTH(NOT_NEGATIVE(X), OP(ilt, K0, ZERO))), GIVE(TRUE)}),
[DAG_ult] = RULES(
    {"below_itself",      MATCH(OP(ult, X, X)),                       GIVE(FALSE)},
    {"below_zero",        MATCH(OP(ult, X, ZERO)),                    GIVE(FALSE)},
    {"below_known",       MATCH(OP(ult, X, K0)), WHEN(OP(ult, MAXIMUM(X), K0)), GIVE(TRUE)},
    {"above_impossible",  MATCH(OP(ult, K0, X)), WHEN(AT_MOST(MAXIMUM(X), K0)), GIVE(FALSE)},
    {"above_zero",        MATCH(OP(ult, ZERO, X)),                    GIVE(OP(bnot, OP(ieq, X, ZERO)))},
    {"sum_below_addend",  MATCH(OP(ult, OP(iadd, X, Y), X)),          GIVE(OP(carry, X, Y)), NEEDS(carry)}),
[DAG_carry] = RULES(
    {"carry_impossible",  MATCH(OP(carry, X, Y)), WHEN(OP(bnot, OP(carry, MAXIMUM(X), MAXIMUM(Y)))), GIVE(FALSE)}),
/* A NaN is neither equal to itself nor at most itself, so only `less` folds. */
[DAG_flt] = RULES({"float_less_than_itself",  MATCH(OP(flt, X, X)),   GIVE(FALSE)}),
[DAG_dlt] = RULES({"double_less_than_itself", MATCH(OP(dlt, X, X)),   GIVE(FALSE)}),
[DAG_fle] = RULES({"float_at_most_itself",    MATCH(OP(fle, X, X)),   GIVE(OP(feq, X, X))}),
[DAG_dle] = RULES({"double_at_most_itself",   MATCH(OP(dle, X, X)),   GIVE(OP(deq, X, X))}),
[DAG_band] = RULES(
    {"both_true",         MATCH(OP(band, X, TRUE)),                   GIVE(X)},
    {"both_false",        MATCH(OP(band, X, FALSE)),                  GIVE(FALSE)},
    {"both_itself",       MATCH(OP(band, X, X)),                      GIVE(X)},
    {"both_opposite",     MATCH(OP(band, OP(bnot, X), X)),            GIVE(FALSE)},
    {"both_again",        MATCH(OP(band, OP(band, X, Y), X)),         GIVE(OP(band, X, Y))},
    {"neither",           MATCH(OP(band, OP(bnot, X), OP(bnot, Y))),  GIVE(OP(bnot, OP(bor, X, Y)))}),
[DAG_bor] = RULES(
    {"either_false",      MATCH(OP(bor, X, FALSE)),                   GIVE(X)},
    {"either_true",       MATCH(OP(bor, X, TRUE)),                    GIVE(TRUE)},
    {"either_itself",     MATCH(OP(bor, X, X)),                       GIVE(X)},
    {"either_opposite",   MATCH(OP(bor, OP(bnot, X), X)),             GIVE(TRUE)},
    {"either_otherwise",  MATCH(OP(bor, OP(band, OP(bnot, X), Y), X)), GIVE(OP(bor, X, Y))},
    {"not_both",          MATCH(OP(bor, OP(bnot, X), OP(bnot, Y))),   GIVE(OP(bnot, OP(band, X, Y)))}),
[DAG_bxor] = RULES(
    {"differs_from_false", MATCH(OP(bxor, X, FALSE)),                 GIVE(X)},
    {"differs_from_true", MATCH(OP(bxor, X, TRUE)),                   GIVE(OP(bnot, X))},
    {"differs_from_itself", MATCH(OP(bxor, X, X)),                    GIVE(FALSE)}),
[DAG_bnot] = RULES(
    {"not_twice",         MATCH(OP(bnot, OP(bnot, X))),               GIVE(X)}),
[DAG_select] = RULES(
    SELECT_RULES(select),
    SATURATION(iadd, INT32_MAX, OP(ilt, Y, ZERO)),
    SATURATION(isub, INT32_MIN, OP(ilt, ZERO, Y)),
    /* The high word of a 64-bit limit follows from its low word, which is a mask. */
    {"limit_from_mask",   MATCH(OP(select, X, OP(select, Y, K0, K1), Z)),
                          WHEN(BOTH(OP(ieq, K0, OP(inot, K1)), OP(ieq, OP(umax, K0, K1), SIGN))),
                          GIVE(OP(select, X, OP(ixor, OP(select, Y, OP(ixor, K0, SIGN), OP(ixor, K1, SIGN)), SIGN), Z))},
    {"select_min",        MATCH(OP(select, OP(ilt, X, Y), X, Y)),     GIVE(OP(imin, X, Y)), NEEDS(imin)},
    {"select_max",        MATCH(OP(select, OP(ilt, X, Y), Y, X)),     GIVE(OP(imax, X, Y)), NEEDS(imax)},
    {"select_unsigned_min", MATCH(OP(select, OP(ult, X, Y), X, Y)),   GIVE(OP(umin, X, Y)), NEEDS(umin)},
    {"select_unsigned_max", MATCH(OP(select, OP(ult, X, Y), Y, X)),   GIVE(OP(umax, X, Y)), NEEDS(umax)},
    {"select_abs",        MATCH(OP(select, OP(ilt, X, ZERO), NEGATED(X), X)), GIVE(OP(iabs, X)), NEEDS(iabs)}),
[DAG_dselect] = RULES(SELECT_RULES(dselect)),
};
/* clang-format on */
