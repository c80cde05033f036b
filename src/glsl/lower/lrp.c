/* Lowers lrp on float and float16 to fma. */
#include "glsl/lower/common/products.h"

const lower_pass gll_pass_lrp = {
    .name = "lrp",
    .summary = "lrp on float and float16",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_lrp, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32}),
    .lower = lower_lrp,
};

/* Proof.
 * (test (T lrp T T T) :for (float16_t float))
 */
