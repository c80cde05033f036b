/* Takes abs before sqrt and rsq, for shaders written on hardware that does so. */
#include "glsl/lower.h"

#include "ir/iterate.h"
#include "ir/simplify.h"

/* An abs, or what the pass `abs` makes of one. */
static bool is_magnitude(const ir_value *value)
{
    if (!ir_is_op(value, IR_bitcast) || !ir_is_op(value->src[0], IR_bit_and))
        return ir_is_op(value, IR_abs);
    const ir_value *mask = value->src[0]->src[1];
    return ir_is_signed(mask->type->base) && gll_ir_is_splat(mask, ir_largest(mask->type->base));
}

static void visit(ir_iter *it, ir_value *value)
{
    if (!ir_is_op(value, IR_sqrt) && !ir_is_op(value, IR_rsq))
        return;
    if (is_magnitude(value->src[0]))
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
