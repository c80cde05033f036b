/* The passes int16 and fp16, which remove the narrow integers and the halves. See narrow.h. */
#include "glsl/types/narrow/narrow.h"

#include "glsl/pass.h"
#include "glsl/shape/common.h"
#include "glsl/split.h"
#include "ir/typecheck.h"

/* Wrapping adds levels, so taller results move into temporaries. */
enum { TALLEST_RESULT = 24 };

/* Between a half and a 16-bit integer, of which one may stay. */
static ir_value *lower_bitcast(const narrower *n, const ir_value *expr)
{
    ir_value *bits = gll_narrow_to_bits(n, expr->src[0]);
    return gll_narrow_from_bits(n, bits, expr->type->base);
}

static ir_value *lower_expression(const narrower *n, ir_value *expr)
{
    if (!narrow_is_removed(n, expr->type) && !narrow_is_removed(n, expr->src[0]->type))
        return NULL;
    gll_ir_settle_operands(n->b, expr);
    if (expr->op == IR_bitcast)
        return lower_bitcast(n, expr);
    return n->types & IR_TYPES_FLOAT16 ? gll_narrow_lower_halves(n, expr)
                                       : gll_narrow_lower_integers(n, expr);
}

static void lower_value(ir_iter *it, ir_value *value)
{
    narrower *n = it->context;
    narrow_start_statement(n, it);
    ir_value *result = NULL;
    if (value->kind == IR_EXPRESSION)
        result = lower_expression(n, value);
    else if (value->kind == IR_TEXTURE && narrow_is_removed(n, value->type))
        result = narrow_fit(n, value);
    if (!result || result == value)
        return;
    if (result->kind == IR_EXPRESSION && result->height > TALLEST_RESULT)
        result = ir_named("part", result);
    gll_ir_replace(it, result);
}

/* A scan starts from its operation's identity, which for these lies beyond the narrow type. */
static ir_value *fit_result(const narrower *n, ir_intrinsic intrinsic, ir_value *result)
{
    ir_base base = result->type->base;
    bool is_minimum = intrinsic == IR_INTRINSIC_subgroup_exclusive_min;
    if (ir_is_float(base) || !(is_minimum || intrinsic == IR_INTRINSIC_subgroup_exclusive_max))
        return narrow_fit(n, result);
    ir_value *wide = narrow_widened(n->b, result);
    return ir_convert(n->b,
                      is_minimum ? ir_min_imm(n->b, wide, (int64_t)ir_largest(base))
                                 : ir_max_imm(n->b, wide, (int64_t)ir_smallest(base)),
                      base);
}

/* Reductions and image loads compute in 32 bits. Atomics are left to accesses.c. */
static void lower_call(ir_iter *it, ir_stmt *call)
{
    narrower *n = it->context;
    if (call->kind != IR_CALL || !call->src[0] || !narrow_is_removed(n, call->src[0]->type))
        return;
    ir_intrinsic intrinsic = call->function->intrinsic;
    if (!ir_intrinsic_has(intrinsic, IR_CALL_COMPUTES) ||
        gll_ir_intrinsics[intrinsic].family == IR_FAMILY_ATOMIC)
        return;
    narrow_start_statement(n, it);
    ir_builder *b = n->b;
    ir_value *target = call->src[0],
             *result = ir_load(b, gll_ir_temporary(b, "result", target->type));
    gll_pin_indices(b, &it->inserted, target, PIN_COMPUTED);
    gll_ir_insert_before(it,
                         gll_ir_call(b, call->function, result, call->count - 1u, call->src + 1));
    gll_ir_insert_before(it, gll_ir_assign(b, target, fit_result(n, intrinsic, result)));
    gll_ir_remove(it);
}

static bool remove_types(ir_shader *shader, const lower_plan *plan, const lower_pass *pass)
{
    narrower n = {
        .name = pass->name,
        .types = pass->removes_types,
        .is_relaxed =
            plan->flags & GLL_RELAXED && !shader->settings[IR_SETTING_strict_floats].is_set,
    };
    narrow_storage storage = gll_narrow_choose_storage(&n, shader);
    if (n.types & IR_TYPES_FLOAT16)
        gll_shape_lower_matrices(shader, n.types);
    gll_ir_iterate(shader, &(ir_visitor){lower_value, lower_call, &n});
    gll_narrow_rewrite_accesses(&n, shader, storage);
    gll_widen_types(shader, n.types);
    return true;
}

static bool remove_integers(ir_shader *shader, const lower_plan *plan)
{
    return remove_types(shader, plan, &gll_pass_int16);
}

static bool remove_halves(ir_shader *shader, const lower_plan *plan)
{
    return remove_types(shader, plan, &gll_pass_fp16);
}

const lower_pass gll_pass_int16 = {
    .name = "int16",
    .summary = "the 8- and 16-bit integer types",
    .accuracy = GLL_EXACT,
    .only_by_name = true,
    .needs_tree = true,
    .run_with_plan = remove_integers,
    .removes_types = NARROW_INTEGERS,
};

/* Functions such as `sin` are as good as the target's on floats, and then rounded again. */
const lower_pass gll_pass_fp16 = {
    .name = "fp16",
    .summary = "the 16-bit float types",
    .accuracy = GLL_WITHIN_GLSL,
    .needs_tree = true,
    .run_with_plan = remove_halves,
    .removes_types = IR_TYPES_FLOAT16,
};
