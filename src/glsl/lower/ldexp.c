/* Lowers ldexp on float and float16. */
#include "glsl/lower/common/exponents.h"

const lower_pass gll_pass_ldexp = {
    .name = "ldexp",
    .summary = "ldexp on float and float16",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_ldexp, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32}),
    .lower = gll_lower_ldexp,
    .portable = gll_lower_ldexp_portably,
};

/* Proof.
 * (prove (T ldexp T int) :for (float16_t float) :also ((T (int -150 -126 5 127 128))) :by cvc5
 *        :equals (scale a b))
 */
