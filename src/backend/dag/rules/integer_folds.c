/* Folds of integer arithmetic and bit operations. */
#include "backend/dag/rules/shorthand.h"

/* clang-format off */
#define COUNTS_FIT BOTH(IS_COUNT(K0), IS_COUNT(K1))
#define SUM_FITS BOTH(COUNTS_FIT, IS_COUNT(OP(iadd, K0, K1)))

#define FUNNEL(join) \
    {#join "_of_shifts", MATCH(OP(join, OP(ishl, X, K0), OP(ushr, Y, K1))), \
        WHEN(BOTH(COUNTS_FIT, OP(ieq, OP(iadd, K0, K1), IMM(32)))), GIVE(OP(funnel, X, Y, K1)), NEEDS(funnel)}
#define MERGE_BY_MASK(join) \
    {#join "_by_mask", MATCH(OP(join, OP(iand, X, Y), OP(iand, OP(inot, X), Z))), GIVE(OP(bit_select, X, Y, Z)), NEEDS(bit_select)}
#define UNORM_BYTE(...) OP(f2i, OP(fround, OP(fmul, __VA_ARGS__, IMM(0x437f0000))))
#define BYTE_FITS(name, ...) \
    {name "_fits_byte", MATCH(OP(iand, UNORM_BYTE(__VA_ARGS__), IMM(0xff))), GIVE(UNORM_BYTE(__VA_ARGS__))}

const dag_rule *const gll_dag_integer_folds[DAG_OP_COUNT] = {
[DAG_iadd] = RULES(
    {"add_zero",          MATCH(OP(iadd, X, ZERO)),                   GIVE(X)},
    {"add_constants",     MATCH(OP(iadd, OP(iadd, X, K0), K1)),       GIVE(OP(iadd, X, OP(iadd, K0, K1)))},
    {"add_to_difference", MATCH(OP(iadd, OP(isub, K0, X), K1)),       GIVE(OP(isub, OP(iadd, K0, K1), X))},
    {"add_negated",       MATCH(OP(iadd, NEGATED(Y), X)),             GIVE(OP(isub, X, Y))},
    {"add_back",          MATCH(OP(iadd, OP(isub, X, Y), Y)),         GIVE(X)},
    {"add_to_high",       MATCH(OP(iadd, OP(imul_high, X, K0), X)), WHEN(BOTH(NOT_NEGATIVE(X), OP(ilt, K0, ZERO))), GIVE(OP(umul_high, X, K0))},
    {"add_to_inverse",    MATCH(OP(iadd, OP(inot, X), K0)),           GIVE(OP(isub, OP(iadd, K0, ONES), X))}),
[DAG_isub] = RULES(
    {"subtract_constant", MATCH(OP(isub, X, K0)),                     GIVE(OP(iadd, X, NEGATED(K0)))},
    {"subtract_itself",   MATCH(OP(isub, X, X)),                      GIVE(ZERO)},
    {"subtract_addend",   MATCH(OP(isub, OP(iadd, X, Y), Y)),         GIVE(X)},
    {"subtract_own_bits", MATCH(OP(isub, X, OP(iand, X, K0))),        GIVE(OP(iand, X, OP(inot, K0)))},
    {"subtract_negated",  MATCH(OP(isub, X, NEGATED(Y))),             GIVE(OP(iadd, X, Y))},
    {"subtract_sum",      MATCH(OP(isub, K0, OP(iadd, X, K1))),       GIVE(OP(isub, OP(isub, K0, K1), X))},
    {"subtract_from_max", MATCH(OP(isub, OP(umax, X, Y), Y)), WHEN(BOTH(NOT_NEGATIVE(X), NOT_NEGATIVE(Y))), GIVE(OP(imax, OP(isub, X, Y), ZERO))},
    {"abs_idiom_subtract", MATCH(OP(isub, OP(ixor, X, OP(ishr, X, IMM(31))), OP(ishr, X, IMM(31)))), GIVE(OP(iabs, X)), NEEDS(iabs)}),
[DAG_imul] = RULES(
    {"multiply_by_zero",  MATCH(OP(imul, X, ZERO)),                   GIVE(ZERO)},
    {"multiply_by_minus_one", MATCH(OP(imul, X, ONES)),               GIVE(NEGATED(X))},
    {"multiply_by_power", MATCH(OP(imul, X, K0)), WHEN(IS_POWER_OF_TWO(K0)), GIVE(OP(ishl, X, OP(find_lsb, K0)))},
    {"multiply_constants", MATCH(OP(imul, OP(imul, X, K0), K1)),      GIVE(OP(imul, X, OP(imul, K0, K1)))}),
[DAG_umul_high] = RULES(
    {"high_by_power",     MATCH(OP(umul_high, X, K0)), WHEN(BOTH(IS_POWER_OF_TWO(K0), OP(ult, IMM(1), K0))),
                          GIVE(OP(ushr, X, OP(isub, IMM(32), OP(find_lsb, K0))))}),
[DAG_imul_high] = RULES(
    {"high_without_signs", MATCH(OP(imul_high, X, Y)), WHEN(BOTH(NOT_NEGATIVE(X), NOT_NEGATIVE(Y))), GIVE(OP(umul_high, X, Y))}),
[DAG_iand] = RULES(
    {"and_itself",        MATCH(OP(iand, X, X)),                      GIVE(X)},
    {"and_known_bits",    MATCH(OP(iand, X, K0)), WHEN(WITHIN(POSSIBLE(X), K0)), GIVE(X)},
    {"and_inverse",       MATCH(OP(iand, OP(inot, X), X)),            GIVE(ZERO)},
    {"and_constants",     MATCH(OP(iand, OP(iand, X, K0), K1)),       GIVE(OP(iand, X, OP(iand, K0, K1)))},
    {"and_drops_part",    MATCH(OP(iand, OP(ior, X, Y), K0)), WHEN(DISJOINT(POSSIBLE(Y), K0)), GIVE(OP(iand, X, K0))},
    {"and_absorbs",       MATCH(OP(iand, OP(ior, X, Y), X)),          GIVE(X)},
    {"and_drops_signs",   MATCH(OP(iand, OP(ishr, X, K0), K1)), WHEN(BOTH(IS_COUNT(K0), WITHIN(K1, OP(ushr, ONES, K0)))),
                          GIVE(OP(iand, OP(ushr, X, K0), K1))},
    {"and_drops_extension", MATCH(OP(iand, OP(ifield, X, ZERO, K0), K1)), WHEN(BOTH(IS_COUNT(K0), WITHIN(K1, LOW_BITS(K0)))),
                          GIVE(OP(iand, X, K1))},
    {"and_makes_field",   MATCH(OP(iand, OP(ushr, X, K0), K1)), WHEN(BOTH(IS_COUNT(K0), BOTH(IS_LOW_MASK(K1), OP(ult, K1, OP(ushr, ONES, K0))))),
                          GIVE(OP(ufield, X, K0, OP(bit_count, K1))), NEEDS(ufield)},
    BYTE_FITS("saturated", OP(fsat, X)),
    BYTE_FITS("clamped", OP(fmin, OP(fmax, X, ZERO), FLOAT_ONE))),
[DAG_ior] = RULES(
    {"or_zero",           MATCH(OP(ior, X, ZERO)),                    GIVE(X)},
    {"or_itself",         MATCH(OP(ior, X, X)),                       GIVE(X)},
    {"or_known_bits",     MATCH(OP(ior, X, K0)), WHEN(WITHIN(POSSIBLE(X), K0)), GIVE(K0)},
    {"or_inverse",        MATCH(OP(ior, OP(inot, X), X)),             GIVE(ONES)},
    {"or_constants",      MATCH(OP(ior, OP(ior, X, K0), K1)),         GIVE(OP(ior, X, OP(ior, K0, K1)))},
    {"or_absorbs",        MATCH(OP(ior, OP(iand, X, Y), X)),          GIVE(X)},
    {"or_of_parts",       MATCH(OP(ior, OP(iand, X, K0), OP(iand, X, K1))), GIVE(OP(iand, X, OP(ior, K0, K1)))},
    {"rotate_right",      MATCH(OP(ior, OP(ushr, X, Y), OP(ishl, X, OP(iand, OP(isub, K0, Y), IMM(31))))),
                          WHEN(DISJOINT(K0, IMM(31))), GIVE(OP(funnel, X, X, Y)), NEEDS(funnel)},
    {"or_of_halves",      MATCH(OP(ior, OP(iand, OP(f2i, X), IMM(0xffff)), OP(ishl, Y, IMM(16)))), GIVE(OP(pack_halves, OP(f2i, X), Y)), NEEDS(pack_halves)},
    FUNNEL(ior),
    MERGE_BY_MASK(ior)),
[DAG_ixor] = RULES(
    {"xor_zero",          MATCH(OP(ixor, X, ZERO)),                   GIVE(X)},
    {"xor_ones",          MATCH(OP(ixor, X, ONES)),                   GIVE(OP(inot, X))},
    {"xor_itself",        MATCH(OP(ixor, X, X)),                      GIVE(ZERO)},
    {"xor_constants",     MATCH(OP(ixor, OP(ixor, X, K0), K1)),       GIVE(OP(ixor, X, OP(ixor, K0, K1)))},
    {"xor_back",          MATCH(OP(ixor, OP(ixor, X, Y), Y)),         GIVE(X)},
    {"abs_idiom",         MATCH(OP(ixor, OP(iadd, X, OP(ishr, X, IMM(31))), OP(ishr, X, IMM(31)))), GIVE(OP(iabs, X)), NEEDS(iabs)},
    FUNNEL(ixor),
    MERGE_BY_MASK(ixor),
    {"merge_by_xor",      MATCH(OP(ixor, OP(iand, OP(ixor, Y, Z), X), Z)), GIVE(OP(bit_select, X, Y, Z)), NEEDS(bit_select)},
    {"majority",          MATCH(OP(ixor, OP(iand, X, OP(ixor, Y, Z)), OP(iand, Y, Z))), GIVE(OP(bit_select, OP(ixor, Y, Z), X, Y)), NEEDS(bit_select)},
    {"xor_factors",       MATCH(OP(ixor, OP(iand, X, Y), OP(iand, X, Z))), GIVE(OP(iand, X, OP(ixor, Y, Z)))}),
[DAG_inot] = RULES(
    {"invert_twice",      MATCH(OP(inot, OP(inot, X))),               GIVE(X)}),
[DAG_ishl] = RULES(
    {"shift_left_by_zero", MATCH(OP(ishl, X, ZERO)),                  GIVE(X)},
    {"shift_zero_left",   MATCH(OP(ishl, ZERO, X)),                   GIVE(ZERO)},
    {"shift_left_twice",  MATCH(OP(ishl, OP(ishl, X, K0), K1)), WHEN(SUM_FITS), GIVE(OP(ishl, X, OP(iadd, K0, K1)))},
    {"shift_back_left",   MATCH(OP(ishl, OP(ushr, X, K0), K0)),       GIVE(OP(iand, X, OP(ishl, ONES, K0)))},
    {"shift_drops_mask",  MATCH(OP(ishl, OP(iand, X, K0), K1)), WHEN(BOTH(IS_COUNT(K1), WITHIN(OP(ushr, ONES, K1), K0))), GIVE(OP(ishl, X, K1))}),
[DAG_ushr] = RULES(
    {"shift_right_by_zero", MATCH(OP(ushr, X, ZERO)),                 GIVE(X)},
    {"shift_right_twice", MATCH(OP(ushr, OP(ushr, X, K0), K1)), WHEN(SUM_FITS), GIVE(OP(ushr, X, OP(iadd, K0, K1)))},
    {"shift_back_right",  MATCH(OP(ushr, OP(ishl, X, K0), K0)),       GIVE(OP(iand, X, OP(ushr, ONES, K0)))},
    {"shift_out_signs",   MATCH(OP(ushr, OP(ishr, X, Y), IMM(31))),   GIVE(OP(ushr, X, IMM(31)))},
    {"shift_makes_field", MATCH(OP(ushr, OP(iand, X, K0), K1)), WHEN(BOTH(IS_COUNT(K1), IS_LOW_MASK(OP(ushr, K0, K1)))),
                          GIVE(OP(iand, OP(ushr, X, K1), OP(ushr, K0, K1))), NEEDS(ufield)}),
[DAG_ishr] = RULES(
    {"shift_signed_by_zero", MATCH(OP(ishr, X, ZERO)),                GIVE(X)},
    {"shift_without_sign", MATCH(OP(ishr, X, Y)), WHEN(NOT_NEGATIVE(X)), GIVE(OP(ushr, X, Y))},
    {"shift_signed_twice", MATCH(OP(ishr, OP(ishr, X, K0), K1)), WHEN(COUNTS_FIT), GIVE(OP(ishr, X, OP(umin, OP(iadd, K0, K1), IMM(31))))},
    {"shifts_make_field", MATCH(OP(ishr, OP(ishl, X, K0), K1)), WHEN(BOTH(COUNTS_FIT, BOTH(OP(ult, ZERO, K0), AT_MOST(K0, K1)))),
                          GIVE(OP(ifield, X, OP(isub, K1, K0), OP(isub, IMM(32), K1))), NEEDS(ifield)}),
[DAG_imin] = RULES(
    {"min_itself",        MATCH(OP(imin, X, X)),                      GIVE(X)},
    {"min_known",         MATCH(OP(imin, X, K0)), WHEN(BOTH(NOT_NEGATIVE(K0), AT_MOST(MAXIMUM(X), K0))), GIVE(X)},
    {"min_constants",     MATCH(OP(imin, OP(imin, X, K0), K1)),       GIVE(OP(imin, X, OP(imin, K0, K1)))}),
[DAG_imax] = RULES(
    {"max_itself",        MATCH(OP(imax, X, X)),                      GIVE(X)},
    {"max_known",         MATCH(OP(imax, X, K0)), WHEN(BOTH(NOT_NEGATIVE(X), OP(ilt, K0, IMM(1)))), GIVE(X)},
    {"max_constants",     MATCH(OP(imax, OP(imax, X, K0), K1)),       GIVE(OP(imax, X, OP(imax, K0, K1)))}),
[DAG_umin] = RULES(
    {"unsigned_min_itself", MATCH(OP(umin, X, X)),                    GIVE(X)},
    {"unsigned_min_known", MATCH(OP(umin, X, K0)), WHEN(AT_MOST(MAXIMUM(X), K0)), GIVE(X)}),
[DAG_umax] = RULES(
    {"unsigned_max_itself", MATCH(OP(umax, X, X)),                    GIVE(X)},
    {"unsigned_max_zero", MATCH(OP(umax, X, ZERO)),                   GIVE(X)},
    {"unsigned_max_known", MATCH(OP(umax, X, K0)), WHEN(AT_MOST(MAXIMUM(X), K0)), GIVE(K0)}),
[DAG_iabs] = RULES(
    {"abs_known",         MATCH(OP(iabs, X)), WHEN(NOT_NEGATIVE(X)),  GIVE(X)},
    {"abs_of_negated",    MATCH(OP(iabs, NEGATED(X))),                GIVE(OP(iabs, X))}),
[DAG_bit_reverse] = RULES(
    {"reverse_twice",     MATCH(OP(bit_reverse, OP(bit_reverse, X))), GIVE(X)}),
[DAG_bit_select] = RULES(
    {"select_no_bits",    MATCH(OP(bit_select, ZERO, X, Y)),          GIVE(Y)},
    {"select_all_bits",   MATCH(OP(bit_select, ONES, X, Y)),          GIVE(X)},
    {"select_zero_bits",  MATCH(OP(bit_select, X, Y, ZERO)),          GIVE(OP(iand, X, Y))},
    {"select_same_bits",  MATCH(OP(bit_select, X, Y, Y)),             GIVE(Y)}),
[DAG_ufield] = RULES(
    {"low_field",         MATCH(OP(ufield, X, ZERO, K0)),             GIVE(OP(iand, X, LOW_BITS(K0)))},
    {"top_field",         MATCH(OP(ufield, X, K0, K1)), WHEN(BOTH(COUNTS_FIT, OP(ieq, OP(iadd, K0, K1), IMM(32)))), GIVE(OP(ushr, X, K0))}),
[DAG_ifield] = RULES(
    {"top_signed_field",  MATCH(OP(ifield, X, K0, K1)), WHEN(BOTH(COUNTS_FIT, OP(ieq, OP(iadd, K0, K1), IMM(32)))), GIVE(OP(ishr, X, K0))},
    {"extend_known",      MATCH(OP(ifield, X, ZERO, K0)), WHEN(WITHIN(POSSIBLE(X), OP(ushr, LOW_BITS(K0), IMM(1)))), GIVE(X)},
    {"extend_masked",     MATCH(OP(ifield, OP(iand, X, K0), ZERO, K1)), WHEN(WITHIN(LOW_BITS(K1), K0)), GIVE(OP(ifield, X, ZERO, K1))},
    {"extend_shifted",    MATCH(OP(ifield, OP(ushr, X, K0), ZERO, K1)), WHEN(BOTH(COUNTS_FIT, AT_MOST(OP(iadd, K0, K1), IMM(32)))), GIVE(OP(ifield, X, K0, K1))},
    {"extend_twice",      MATCH(OP(ifield, OP(ifield, X, Y, K0), ZERO, K1)), WHEN(AT_MOST(K0, K1)), GIVE(OP(ifield, X, Y, K0))}),
[DAG_pack_halves] = RULES(
    {"pack_masked",       MATCH(OP(pack_halves, OP(iand, X, IMM(0xffff)), Y)),     GIVE(OP(pack_halves, X, Y))},
    {"pack_extended",     MATCH(OP(pack_halves, OP(ifield, X, ZERO, IMM(16)), Y)), GIVE(OP(pack_halves, X, Y))},
    {"pack_own_halves",   MATCH(OP(pack_halves, X, OP(ushr, X, IMM(16)))),         GIVE(X)},
    {"pack_own_signed_halves", MATCH(OP(pack_halves, X, OP(ishr, X, IMM(16)))),    GIVE(X)}),
};
/* clang-format on */
