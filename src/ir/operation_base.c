/* The scalar type that an expression works on, also where an operand's type is unknown. */
#include "ir/typecheck.h"

bool gll_ir_is_principal(const ir_value *expr, unsigned index)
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
    const ir_value *decider = expression->src[expression->op == IR_csel];
    if (!ir_is_unknown(decider))
        return decider->type->base;
    for (unsigned i = 1; i < expression->count; i++) {
        if (!ir_is_unknown(expression->src[i]) && gll_ir_is_principal(expression, i))
            return expression->src[i]->type->base;
    }
    return base_from_result(expression);
}
