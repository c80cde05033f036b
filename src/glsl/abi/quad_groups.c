/* A compute shader that states how its invocations form quads may take derivatives. Targets make a
 * quad of each four lanes in a row, which is `derivative_group_linear`. For
 * `derivative_group_quads` the shader is told other places in its group than the launch gives. In a
 * group of 4 by 2:
 *
 *     the launch's local index      4 5 6 7      the lane of each place      2 3 6 7
 *                                   0 1 2 3                                  0 1 4 5
 */
#include "glsl/abi/calls.h"
#include "glsl/abi/passes.h"
#include "ir/share.h"

static ir_value *from_launch(ir_builder *b, gll_built_in built_in, unsigned rows)
{
    const ir_type *type = ir_vector_type(IR_UINT, rows);
    ir_var *var = gll_ir_built_in_variable(b, built_in, type, IR_MODE_SYSTEM);
    return ir_load(b, abi_declare_global(b, var));
}

static ir_value *remainder_of(ir_builder *b, ir_value *x, uint32_t divisor)
{
    return gll_ir_op2_imm(b, IR_mod, x, divisor);
}

static ir_value *place_of_lane(ir_builder *b, gll_built_in built_in, const uint32_t size[3])
{
    ir_value *lane = from_launch(b, GLL_BUILT_IN_LocalInvocationIndex, 1);
    ir_value *quad = ir_shr_imm(b, lane, 2);
    ir_value *x =
        ir_or(b, ir_shl_imm(b, remainder_of(b, quad, size[0] / 2), 1), ir_and_imm(b, lane, 1));
    ir_value *row = ir_or(b, ir_shl_imm(b, ir_div_imm(b, quad, size[0] / 2), 1),
                          ir_and_imm(b, ir_shr_imm(b, lane, 1), 1));
    if (built_in == GLL_BUILT_IN_LocalInvocationIndex)
        return ir_add(b, ir_mul_imm(b, row, size[0]), x);

    ir_value *local = ir_vector(
        b, 3, (ir_value *[]){x, remainder_of(b, row, size[1]), ir_div_imm(b, row, size[1])});
    if (built_in == GLL_BUILT_IN_LocalInvocationID)
        return local;
    ir_value *extent = gll_ir_constant(b, local->type, (uint64_t[]){size[0], size[1], size[2]});
    return ir_add(b, ir_mul(b, from_launch(b, GLL_BUILT_IN_WorkGroupID, 3), extent), local);
}

static void move_invocations(ir_shader *shader, const uint32_t size[3])
{
    ir_block places = {0};
    ir_builder b = {.shader = shader};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || !abi_is_supplied(stmt->var))
            continue;
        ir_var *var = stmt->var;
        gll_built_in built_in = ir_built_in_of(var);
        if (built_in != GLL_BUILT_IN_LocalInvocationIndex &&
            built_in != GLL_BUILT_IN_LocalInvocationID &&
            built_in != GLL_BUILT_IN_GlobalInvocationID)
            continue;
        b.at = var->at;
        gll_abi_check_grid_type(shader->job, var);
        var->mode = IR_MODE_AUTO;
        var->extra = NULL;
        ir_value *place = ir_convert(&b, place_of_lane(&b, built_in, size), var->type->base);
        gll_ir_link(&places, NULL, ir_assign(&b, var, place));
    }
    gll_ir_insert(&b, &shader->body, shader->body.first, &places);
}

void gll_abi_form_quads(ir_shader *shader, const uint32_t size[3])
{
    if (!ir_has_derivative_group(shader->settings))
        return;
    bool is_square = shader->settings[IR_SETTING_derivative_group_quads].is_set;
    if (is_square ? size[0] % 2 || size[1] % 2 : size[0] * size[1] * size[2] % IR_QUAD_SIZE)
        gll_fail(shader->job, GLL_ERROR_INVALID, GLL_NOWHERE,
                 "a work group of %ux%ux%u cannot be cut into the quads of its derivatives",
                 size[0], size[1], size[2]);
    if (is_square)
        move_invocations(shader, size);
}
