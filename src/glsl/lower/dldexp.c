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
 * ; cvc5 crashes on the definition, and z3 times out.
 * (check :test references :how "libm, on structured and random operands")
 */
