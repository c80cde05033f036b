/* What can be told about operands of unknown type: members of the structs and blocks that a Mesa
 * dump never defines. */
#include "ir/arithmetic.h"
#include "ir/typecheck.h"

static unsigned deciding_operand(const ir_value *expr)
{
    return expr->op == IR_csel;
}

/* Whether an operand has the scalar type that the expression works on. */
static bool is_principal(const ir_value *expr, unsigned index)
{
    switch ((ir_signature)gll_ir_ops[expr->op].signature) {
    case IR_SIG_SELECT: return index > 0;
    case IR_SIG_FIELD: return index + 2 < expr->count;
    case IR_SIG_SATURATE:
    case IR_SIG_INSERT: return index < 2;
    case IR_SIG_SHIFT:
    case IR_SIG_SCALE:
    case IR_SIG_EXTRACT:
    case IR_SIG_INTERPOLATE: return index == 0;
    default: return true;
    }
}

static ir_base base_from_result(const ir_value *expr)
{
    ir_base result = expr->type->base;
    switch ((ir_signature)gll_ir_ops[expr->op].signature) {
    case IR_SIG_FIXED: return gll_ir_fixed_operand_type(expr->op)->base;
    case IR_SIG_WIDEN: return ir_integer_base(32, ir_is_signed(result));
    case IR_SIG_TO_UNSIGNED: return result;
    /* Mesa has frexp_exp only for doubles, and the bit counts only for 32 bits. */
    case IR_SIG_TO_INT: return expr->op == IR_frexp_exp ? IR_DOUBLE : IR_UINT;
    case IR_SIG_COMPARE:
    case IR_SIG_REDUCE:
    case IR_SIG_CONVERT:
    case IR_SIG_BITCAST:
    case IR_SIG_MEDIUMP:
    case IR_SIG_LENGTH:
    case IR_SIG_DECLARED: return IR_UNKNOWN;
    default: return result;
    }
}

ir_base gll_ir_operation_base(const ir_value *expression)
{
    const ir_value *decider = expression->src[deciding_operand(expression)];
    if (!ir_is_unknown(decider))
        return decider->type->base;
    for (unsigned i = 1; i < expression->count; i++) {
        if (!ir_is_unknown(expression->src[i]) && is_principal(expression, i))
            return expression->src[i]->type->base;
    }
    return base_from_result(expression);
}

static _Noreturn void fail_unknown(ir_builder *b, const ir_value *expr, const ir_value *operand)
{
    gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, expr->at,
             "cannot lower '%s' without the type of %s, which the dump never defines",
             gll_ir_ops[expr->op].spelling, operand->type->name);
}

/* The shape that an operand would have if it were no scalar among vectors; null if none tells. */
static const ir_type *full_type(const ir_value *expr, unsigned index, ir_base base)
{
    const ir_op_info *op = &gll_ir_ops[expr->op];
    unsigned rows = expr->src[index]->type->rows;
    if (op->signature == IR_SIG_FIXED)
        return gll_ir_fixed_operand_type(expr->op);
    if (rows)
        return ir_vector_type(base, rows);
    if (op->signature == IR_SIG_DOT && !ir_is_unknown(expr->src[!index]))
        return expr->src[!index]->type;
    bool is_shaped = !ir_is_matrix(expr->type) || ir_is_float(base);
    return is_shaped && !(op->flags & IR_OP_WHOLE) ? ir_with_base(expr->type, base) : NULL;
}

static ir_value *settle(ir_builder *b, const ir_value *expr, unsigned index, ir_base principal)
{
    ir_value *operand = expr->src[index];
    ir_base base = is_principal(expr, index) ? principal : expr->op == IR_csel ? IR_BOOL : IR_INT;
    const ir_type *type = base < IR_VOID ? full_type(expr, index, base) : NULL;
    if (!type)
        fail_unknown(b, expr, operand);
    if (ir_is_scalar(type) || operand->type->rows || expr->count == 1 || base == IR_BOOL) {
        operand->type = type;
        return operand;
    }

    /* It may be a scalar or have the full shape. Adding a neutral value is right for both. */
    uint64_t neutral = ir_is_float(base) ? util_float_round(-0.0, ir_bit_width(base)) : 0;
    ir_value *operands[] = {operand, gll_ir_splat(b, type, neutral)};
    return gll_ir_expression(b, IR_add, type, 2, operands);
}

void gll_ir_settle_operands(ir_builder *b, ir_value *expression)
{
    unsigned unknown = 0;
    for (unsigned i = 0; i < expression->count; i++)
        unknown += ir_is_unknown(expression->src[i]);
    if (unknown == 0)
        return;

    /* These give the same type for either sign, but not the same value. */
    bool needs_sign = expression->op == IR_find_msb || expression->op == IR_abs_sub;
    if (needs_sign && unknown == expression->count)
        fail_unknown(b, expression, expression->src[0]);

    ir_base principal = gll_ir_operation_base(expression);
    for (unsigned i = 0; i < expression->count; i++) {
        if (ir_is_unknown(expression->src[i]))
            expression->src[i] = settle(b, expression, i, principal);
    }
    gll_ir_check_expression(b->shader->job, expression);
}
