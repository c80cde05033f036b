/* Takes abs before sqrt and rsq, for shaders written on hardware that does so. */
#include "glsl/lower.h"

#include "ir/iterate.h"

static void visit(ir_iter *it, ir_value *value)
{
    if (!ir_is_op(value, IR_sqrt) && !ir_is_op(value, IR_rsq))
        return;
    if (ir_is_op(value->src[0], IR_abs))
        return;

    /* The types are given, since the operand's may be unknown. */
    ir_builder *b = &it->builder;
    ir_value *magnitude = gll_ir_expression(b, IR_abs, value->type, 1, value->src);
    gll_ir_replace(it, gll_ir_expression(b, value->op, value->type, 1, &magnitude));
}

static bool run(ir_shader *shader)
{
    if (!shader->operations[IR_sqrt] && !shader->operations[IR_rsq])
        return false;
    return gll_ir_iterate(shader, &(ir_visitor){.value = visit});
}

const lower_pass gll_pass_sqrtabs = {
    .name = "sqrtabs",
    .summary = "nothing: takes abs before sqrt and rsq",
    .accuracy = GLL_CHANGES_RESULT,
    .run = run,
};

/* Proof.
 * (check :test passes :how "libm, on operands of both signs")
 */
