/* Lowers ldexp on double. */
#include "glsl/lower/common/exponents.h"

const lower_pass gll_pass_dldexp = {
    .name = "dldexp",
    .summary = "ldexp on double",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_ldexp, IR_TYPES_DOUBLE}),
    .lower = gll_lower_ldexp,
    .portable = gll_lower_ldexp_portably,
};

/* Proof.
 * (prove (T ldexp T int) :for double :also ((T (int -1075 -1022 5 1023 1024))) :by cvc5
 *        :equals (scale a b))
 */
