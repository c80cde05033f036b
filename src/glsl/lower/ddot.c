/* Lowers dot on doubles to a multiply and a chain of fma. */
#include "glsl/lower/common/products.h"

const lower_pass gll_pass_ddot = {
    .name = "ddot",
    .summary = "dot on double",
    .accuracy = GLL_WITHIN_GLSL,
    .removes = LOWER_OPS({IR_dot, IR_TYPES_DOUBLE}),
    .lower = lower_dot,
};

/* Proof.
 * (test (T dot T T) :for double :also ((dvec2 dvec2) (dvec3 dvec3) (dvec4 dvec4)))
 */
