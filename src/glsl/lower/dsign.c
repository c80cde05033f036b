/* Lowers sign on doubles to compares and selects. */
#include "glsl/lower/common/sign.h"

const lower_pass gll_pass_dsign = {
    .name = "dsign",
    .summary = "sign on double",
    .accuracy = GLL_EXACT,
    .removes = LOWER_OPS({IR_sign, IR_TYPES_DOUBLE}),
    .lower = gll_lower_sign,
    .portable = gll_lower_sign_portably,
};

/* Proof.
 * (prove (T sign T) :for double
 *        :equals (ite (or (fp.isZero a) (fp.isNaN a)) 0.0 (ite (fp.isPositive a) 1.0 -1.0)))
 */
