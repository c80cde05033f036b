/* Lowers sign on float and float16 to compares and selects. */
#include "glsl/lower/common/sign.h"

const lower_pass gll_pass_sign = {
    .name = "sign",
    .summary = "sign on float and float16",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .removes = LOWER_OPS({IR_sign, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32}),
    .lower = gll_lower_sign,
    .portable = gll_lower_sign_portably,
};

/* Proof.
 * (prove (T sign T) :for (float16_t float)
 *        :equals (ite (or (fp.isZero a) (fp.isNaN a)) 0.0 (ite (fp.isPositive a) 1.0 -1.0)))
 */
