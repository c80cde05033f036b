/* Targets compute atomically only on integers. So a float's sum, minimum or maximum is computed
 * apart, and stored if the place has kept its bits meanwhile:
 *
 *     old = atomic_add(x, y);       expected = 0;
 *                                   loop {
 *                                       old = comp_swap(x, expected, expected + y);
 *                                       if (bits(old) == bits(expected)) break;
 *                                       expected = old;
 *                                   }
 */
#include "glsl/abi/calls.h"
#include "glsl/abi/passes.h"

bool gll_abi_is_float_atomic(ir_intrinsic intrinsic, ir_base base)
{
    return base == IR_FLOAT &&
           (intrinsic == IR_INTRINSIC_atomic_add || intrinsic == IR_INTRINSIC_atomic_min ||
            intrinsic == IR_INTRINSIC_atomic_max);
}

ir_value *gll_abi_insert_float_atomic(ir_iter *it, ir_intrinsic intrinsic, ir_value *place,
                                      ir_value *operand)
{
    ir_builder *b = &it->builder;
    ir_base stored = place->type->base;
    gll_pin_indices(&it->builder, &it->inserted, place, PIN_VARIABLES_TOO);
    operand = abi_keep(it, operand);
    ir_var *expected = gll_ir_temporary(b, "expected", place->type);
    gll_ir_insert_before(it, ir_assign(b, expected, gll_ir_constant(b, place->type, NULL)));
    ir_value *before = ir_load(b, expected), *value = ir_bitcast(b, before, IR_FLOAT);

    ir_value *wanted = intrinsic == IR_INTRINSIC_atomic_add   ? ir_add(b, value, operand)
                       : intrinsic == IR_INTRINSIC_atomic_min ? ir_min(b, value, operand)
                                                              : ir_max(b, value, operand);
    ir_value *arguments[] = {place, before, ir_bitcast(b, wanted, stored)};
    ir_value *old = ir_load(b, gll_ir_temporary(b, "old", place->type));
    ir_stmt *test = gll_ir_statement(
        b, IR_IF, ir_equal(b, ir_bitcast(b, old, IR_UINT), ir_bitcast(b, before, IR_UINT)));
    gll_ir_link(&test->blocks[0], NULL, gll_ir_statement(b, IR_BREAK, NULL));

    ir_stmt *loop = gll_ir_statement(b, IR_LOOP, NULL);
    ir_function *swap = gll_ir_intrinsic(b, IR_INTRINSIC_atomic_comp_swap);
    gll_ir_link(&loop->blocks[0], NULL, gll_ir_call(b, swap, old, 3, arguments));
    gll_ir_link(&loop->blocks[0], NULL, test);
    gll_ir_link(&loop->blocks[0], NULL, ir_assign(b, expected, old));
    gll_ir_insert_before(it, loop);
    return ir_bitcast(b, before, IR_FLOAT);
}

static void lower_call(ir_iter *it, ir_stmt *call)
{
    if (abi_calls(call, IR_FAMILY_ATOMIC) &&
        gll_abi_is_float_atomic(call->function->intrinsic, call->src[1]->type->base))
        abi_replace_call(it, gll_abi_insert_float_atomic(it, call->function->intrinsic,
                                                         call->src[1], call->src[2]));
}

void gll_abi_lower_float_atomics(ir_shader *shader, const abi_usage *usage)
{
    if (usage->has_atomics)
        gll_ir_iterate(shader, &(ir_visitor){.stmt = lower_call});
}
