/* Lowers frexp_sig and frexp_exp on double. */
#include "glsl/lower/common/exponents.h"

const lower_pass gll_pass_dfrexp = {
    .name = "dfrexp",
    .summary = "frexp_sig and frexp_exp on double",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_frexp_sig, IR_TYPES_DOUBLE}, {IR_frexp_exp, IR_TYPES_DOUBLE}),
    .lower = gll_lower_frexp,
    .portable = gll_lower_frexp_portably,
};

/* Proof.
 * (prove (T frexp_sig T) :for double :with (e)
 *        :given (is-exponent-of a e)
 *        :equals (scale a (bvneg e)))
 * (prove (int frexp_exp T) :for double :with (e)
 *        :given (is-exponent-of a e)
 *        :equals e)
 */
