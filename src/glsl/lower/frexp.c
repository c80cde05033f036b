/* Lowers frexp_sig and frexp_exp on float and float16. */
#include "glsl/lower/common/exponents.h"

enum { UP_TO_FLOAT = IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32 };

const lower_pass gll_pass_frexp = {
    .name = "frexp",
    .summary = "frexp_sig and frexp_exp on float and float16",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_frexp_sig, UP_TO_FLOAT}, {IR_frexp_exp, UP_TO_FLOAT}),
    .lower = gll_lower_frexp,
    .portable = gll_lower_frexp_portably,
};

/* Proof.
 * (prove (T frexp_sig T) :for (float16_t float) :with (e)
 *        :given (is-exponent-of a e)
 *        :equals (scale a (bvneg e)))
 * (prove (int frexp_exp T) :for (float16_t float) :with (e)
 *        :given (is-exponent-of a e)
 *        :equals e)
 */
