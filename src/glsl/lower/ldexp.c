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
 * ; cvc5 is the faster here, but it crashes on the format that `scale` uses. A double will do too.
 * (define-fun scale-as-double ((x T) (exponent Whole)) T
 *   ((_ to_fp exponent-width digits) RNE
 *     (fp.mul RNE ((_ to_fp 11 53) RNE x)
 *                 (fp #b0 ((_ extract 10 0) (bvadd (clamp exponent -512 512) 1023)) (_ bv0 52)))))
 * (prove (T ldexp T int) :for float :by cvc5 :slow float :equals (scale-as-double a b))
 * (prove (T ldexp T int) :for float16_t :equals (scale a b))
 * (prove (T ldexp T (int -150 -126 5 127 128)) :for (float16_t float) :equals (scale a b))
 */
