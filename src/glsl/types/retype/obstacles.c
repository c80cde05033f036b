/* Finds what retyping cannot keep: 64-bit values that hardware works on in one piece, and members
 * of the structs that a Mesa dump never defines. Other members of those are no obstacle. */
#include "glsl/types/retype/retype.h"

#include "ir/iterate.h"

static _Noreturn void fail_member(const wide_retyper *r, gll_location at, const char *holder,
                                  const char *member)
{
    gll_fail(r->b->shader->job, GLL_ERROR_UNSUPPORTED, at,
             "%s cannot retype %.*s%s%s, since the dump never defines the type that holds it",
             r->pass->name, (int)strcspn(holder, "@"), holder, member ? "." : "",
             member ? member : "");
}

/* `type` is what the value is used as. */
static void check_use(const wide_retyper *r, const ir_value *value, const ir_type *type)
{
    if (ir_is_unknown(value) && wide_changes(r, type))
        fail_member(r, value->at, value->type->name, NULL);
}

static void check_implied_members(const wide_retyper *r, gll_location at, const ir_type *type)
{
    type = ir_without_arrays(type);
    for (uint32_t i = 0; type->is_implied && i < type->length; i++) {
        if (wide_changes(r, type->members[i].type))
            fail_member(r, at, type->name, type->members[i].name);
    }
}

/* Whether the operand has the scalar type that the operation works on. */
static bool is_principal(const ir_value *expr, unsigned index)
{
    switch (gll_ir_ops[expr->op].signature) {
    case IR_SIG_SELECT: return index > 0;
    case IR_SIG_FIELD:
    case IR_SIG_INSERT: return index < 1u + (expr->op != IR_bitfield_extract);
    case IR_SIG_SHIFT:
    case IR_SIG_SCALE:
    case IR_SIG_EXTRACT: return index == 0;
    default: return true;
    }
}

static void check_expression(const wide_retyper *r, const ir_value *expr)
{
    if (gll_ir_ops[expr->op].signature == IR_SIG_REDUCE) {
        check_use(r, expr->src[0], expr->src[1]->type);
        check_use(r, expr->src[1], expr->src[0]->type);
        return;
    }
    ir_base base = gll_ir_operation_base(expr);
    for (unsigned i = 0; i < expr->count && ir_base_in(base, r->pass->types); i++) {
        if (is_principal(expr, i))
            check_use(r, expr->src[i], ir_scalar_type(base));
    }
}

static bool any_changes(const wide_retyper *r, unsigned count, ir_value *const *values)
{
    for (unsigned i = 0; i < count; i++) {
        if (values[i] && wide_changes(r, values[i]->type))
            return true;
    }
    return false;
}

static void check_value(ir_iter *it, ir_value *value)
{
    const wide_retyper *r = it->context;
    if (value->kind == IR_EXPRESSION) {
        check_expression(r, value);
    } else if (value->kind == IR_TEXTURE) {
        if (wide_changes(r, value->type) || any_changes(r, value->count, value->src))
            gll_fail(r->b->shader->job, GLL_ERROR_UNSUPPORTED, value->at,
                     "%s cannot split a 64-bit texture operation", r->pass->name);
    } else if (ir_is_constant(value)) {
        check_implied_members(r, value->at, value->type);
    } else if (value->count > 0 && wide_changes(r, value->type)) {
        const ir_type *holder = value->src[0]->type;
        if (holder->base == IR_UNDEFINED || holder->base == IR_UNKNOWN)
            fail_member(r, value->at, holder->name,
                        value->kind == IR_RECORD_REF ? value->name : NULL);
    }
}

/* Other intrinsics only move bits. A vote on doubles would compare those in place of values. */
static bool is_indivisible(const wide_retyper *r, ir_intrinsic intrinsic)
{
    return ir_intrinsic_has(intrinsic, IR_CALL_COMPUTES) ||
           (intrinsic == IR_INTRINSIC_vote_eq && ir_base_in(IR_DOUBLE, r->pass->types));
}

static void check_call(const wide_retyper *r, const ir_stmt *call)
{
    const ir_function *callee = call->function;
    if (is_indivisible(r, callee->intrinsic) && any_changes(r, call->count, call->src))
        gll_fail(r->b->shader->job, GLL_ERROR_UNSUPPORTED, call->at,
                 "%s cannot split the 64-bit '%s' into words", r->pass->name, callee->name);
    if (call->src[0])
        check_use(r, call->src[0], callee->result_type);
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        check_use(r, call->src[i + 1], callee->parameters.items[i]->type);
}

static void check_statement(ir_iter *it, ir_stmt *stmt)
{
    const wide_retyper *r = it->context;
    if (stmt->kind == IR_ASSIGN) {
        check_use(r, stmt->src[0], stmt->src[1]->type);
        check_use(r, stmt->src[1], stmt->src[0]->type);
    } else if (stmt->kind == IR_CALL) {
        check_call(r, stmt);
    } else if (stmt->kind == IR_RETURN && stmt->count) {
        check_use(r, stmt->src[0], it->function->result_type);
    } else if (stmt->kind == IR_DECLARE && ir_var_extras(stmt->var)->initializer) {
        check_implied_members(r, stmt->at, stmt->var->extra->initializer->type);
    }
}

void gll_wide_check_obstacles(wide_retyper *r)
{
    gll_ir_iterate(r->b->shader, &(ir_visitor){check_value, check_statement, r});
}
