/* Lowers floor, ceil, trunc, round_even and fract on float and float16. */
#include "glsl/lower/common/rounding.h"

const lower_pass gll_pass_round = {
    .name = "round",
    .summary = "floor, ceil, trunc, round_even and fract on float and float16",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .removes = LOWER_ROUNDING_OPS(IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32),
    .lower = gll_lower_rounding,
    .portable = gll_lower_rounding_portably,
};

/* Proof.
 * (prove (T round_even T) :for (float16_t float) :by cvc5 :equals (fp.roundToIntegral RNE a))
 * (prove (T trunc T) :for (float16_t float) :by cvc5 :equals (fp.roundToIntegral RTZ a))
 * (prove (T floor T) :for (float16_t float) :by cvc5 :equals (fp.roundToIntegral RTN a))
 * (prove (T ceil T) :for (float16_t float) :by cvc5 :equals (fp.roundToIntegral RTP a))
 * (prove (T fract T) :for (float16_t float) :by cvc5
 *        :step (fp.sub RNE a (fp.roundToIntegral RTN a)) :equals step)
 */
