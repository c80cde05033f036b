/* Lowers / on double to rcp. */
#include "glsl/lower/common/reciprocal.h"

const lower_pass gll_pass_ddiv = {
    .name = "ddiv",
    .summary = "/ on double",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_div, IR_TYPES_DOUBLE}),
    .lower = lower_by_reciprocal,
};

/* Proof.
 * (test (T / T T) :for double)
 */
