/* Lowers / on float and float16 to rcp. */
#include "glsl/lower/common/reciprocal.h"

const lower_pass gll_pass_fdiv = {
    .name = "fdiv",
    .summary = "/ on float and float16",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_div, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32}),
    .lower = lower_by_reciprocal,
};

/* Proof.
 * (test (T / T T) :for (float16_t float))
 */
