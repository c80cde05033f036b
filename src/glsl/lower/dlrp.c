/* Lowers lrp on doubles to fma. */
#include "glsl/lower/common/products.h"

const lower_pass gll_pass_dlrp = {
    .name = "dlrp",
    .summary = "lrp on double",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_lrp, IR_TYPES_DOUBLE}),
    .lower = lower_lrp,
};

/* Proof.
 * (test (T lrp T T T) :for double)
 */
