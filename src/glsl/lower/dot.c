/* Lowers dot on float and float16 to a multiply and a chain of fma. */
#include "glsl/lower/common/products.h"

const lower_pass gll_pass_dot = {
    .name = "dot",
    .summary = "dot on float and float16",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_dot, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32}),
    .lower = lower_dot,
};

/* Proof.
 * (test (T dot T T) :for float :also ((vec2 vec2) (vec3 vec3) (vec4 vec4)))
 * (test (T dot T T) :for float16_t :also ((f16vec2 f16vec2) (f16vec3 f16vec3) (f16vec4 f16vec4)))
 */
