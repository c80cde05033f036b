/* Types the operands that are members of structs and blocks that a Mesa dump never defines, from
 * the expression around them. With `block.m` of unknown type:
 *
 *     vec3 floor(block.m)      becomes   floor(block.m as a vec3)
 *     vec3 mod(v, block.m)     becomes   mod(v, block.m + vec3(-0.0)), since m may be a scalar
 */
#include "ir/typecheck.h"
#include "util/number.h"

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
    ir_base base = gll_ir_is_principal(expr, index) ? principal
                   : expr->op == IR_csel            ? IR_BOOL
                                                    : IR_INT;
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
