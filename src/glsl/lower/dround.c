/* Lowers floor, ceil, trunc, round_even and fract on doubles. */
#include "glsl/lower/common/rounding.h"

const lower_pass gll_pass_dround = {
    .name = "dround",
    .summary = "floor, ceil, trunc, round_even and fract on double",
    .accuracy = GLL_EXACT,
    .removes = LOWER_ROUNDING_OPS(IR_TYPES_DOUBLE),
    .lower = gll_lower_rounding,
    .portable = gll_lower_rounding_portably,
};

/* Proof.
 * (prove (T round_even T) :for double :by cvc5 :equals (fp.roundToIntegral RNE a))
 * (prove (T trunc T) :for double :by cvc5 :equals (fp.roundToIntegral RTZ a))
 * (prove (T floor T) :for double :by cvc5 :equals (fp.roundToIntegral RTN a))
 * (prove (T ceil T) :for double :by cvc5 :equals (fp.roundToIntegral RTP a))
 * (prove (T fract T) :for double :by cvc5 :tested-under (fp64)
 *        :step (fp.sub RNE a (fp.roundToIntegral RTN a)) :equals step)
 */
