/* Lowers dot on doubles to a multiply and a chain of fma. */
#include "glsl/lower.h"

static ir_value *lower_dot(ir_builder *b, ir_value *expr)
{
    ir_value *x = expr->src[0], *y = expr->src[1];
    ir_value *sum = ir_mul(b, ir_component(b, x, 0), ir_component(b, y, 0));
    for (unsigned i = 1; i < UTIL_MAX(x->type->rows, y->type->rows); i++)
        sum = ir_op3(b, IR_fma, ir_component(b, x, i), ir_component(b, y, i), sum);
    return sum;
}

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
