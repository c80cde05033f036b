/* Turns atomic counters into uints in a buffer, and spells out the shorthands among the atomics:
 *
 *     uniform atomic_uint n;              buffer uint n;
 *     a = atomic_increment(n);            a = atomic_add(n, 1);
 *     b = atomic_predecrement(n);         b = atomic_add(n, -1) - 1;
 *     c = atomic_read(n);                 c = n;    and n becomes coherent
 */
#include "glsl/abi/calls.h"
#include "glsl/abi/passes.h"

static const ir_type *as_uints(ir_shader *shader, gll_location at, const ir_type *type)
{
    if (type->base != IR_ARRAY)
        return ir_scalar_type(IR_UINT);
    return gll_ir_array_type(shader, at, as_uints(shader, at, type->element), type->length, 0);
}

/* The same reference, to the variable as it is now. */
static ir_value *refer_anew(ir_builder *b, const ir_value *counter)
{
    if (counter->kind == IR_VAR_REF)
        return ir_load(b, counter->var);
    return gll_ir_array_ref(b, refer_anew(b, counter->src[0]), counter->src[1]);
}

static ir_value *count_by(ir_iter *it, ir_value *place, int step)
{
    ir_value *arguments[] = {place, ir_imm(&it->builder, place, step)};
    return abi_insert_atomic(it, IR_INTRINSIC_atomic_add, 2, arguments);
}

static void lower_call(ir_iter *it, ir_stmt *call)
{
    ir_builder *b = &it->builder;
    if (!abi_calls(call, IR_FAMILY_ATOMIC))
        return;
    if (abi_holds_counters(call->src[1]->type))
        call->src[1] = refer_anew(b, call->src[1]);

    ir_value *place = call->src[1];
    switch (call->function->intrinsic) {
    case IR_INTRINSIC_atomic_increment: abi_replace_call(it, count_by(it, place, 1)); break;
    case IR_INTRINSIC_atomic_predecrement:
        abi_replace_call(it, ir_add_imm(b, count_by(it, place, -1), -1));
        break;
    case IR_INTRINSIC_atomic_read: /* every target loads an aligned word in one piece */
        ir_root_var(place)->qualifiers |= IR_COHERENT;
        abi_replace_call(it, place);
        break;
    default: break;
    }
}

void gll_abi_lower_counters(ir_shader *shader, abi_usage *usage)
{
    ir_for_each_stmt (stmt, &shader->body) {
        ir_var *var = abi_declared_as(stmt, IR_MODE_UNIFORM);
        if (!var || !abi_holds_counters(var->type))
            continue;
        usage->uses[var->id].was_counter = true;
        var->type = as_uints(shader, var->at, var->type);
        var->mode = IR_MODE_STORAGE;
    }
    if (usage->has_atomics)
        gll_ir_iterate(shader, &(ir_visitor){.stmt = lower_call});
}
