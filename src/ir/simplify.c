/* Simplifying one node by its constant operands. */
#include "ir/simplify.h"

#include "ir/arithmetic.h"
#include "ir/evaluate.h"

enum { MOST_COMPONENTS = 16 };

typedef enum special_value { NOTHING, ZERO, ONE, ALL_ONES, SMALLEST, LARGEST } special_value;

/* On integers and bools, `x op neutral` is x, and `x op absorbing` is the constant. */
static const struct identity {
    special_value neutral;
    special_value absorbing;
} IDENTITIES[IR_OP_COUNT] = {
    [IR_add] = {ZERO, NOTHING},     [IR_sub] = {ZERO, NOTHING},
    [IR_mul] = {ONE, ZERO},         [IR_imul_high] = {NOTHING, ZERO},
    [IR_min] = {LARGEST, SMALLEST}, [IR_max] = {SMALLEST, LARGEST},
    [IR_shl] = {ZERO, NOTHING},     [IR_shr] = {ZERO, NOTHING},
    [IR_bit_or] = {ZERO, ALL_ONES}, [IR_bit_and] = {ALL_ONES, ZERO},
    [IR_bit_xor] = {ZERO, NOTHING}, [IR_logic_xor] = {ZERO, NOTHING},
    [IR_logic_or] = {ZERO, ONE},    [IR_logic_and] = {ONE, ZERO},
};

bool gll_ir_is_splat(const ir_value *value, uint64_t bits)
{
    if (!ir_is_constant(value) || !ir_is_numeric(value->type))
        return false;
    bits = ir_normalize_bits(value->type->base, bits);
    for (uint32_t i = 0; i < value->type->components; i++)
        if (value->bits[i] != bits)
            return false;
    return true;
}

static bool is_special(const ir_value *value, special_value special)
{
    switch (special) {
    case ZERO: return gll_ir_is_splat(value, 0);
    case ONE: return gll_ir_is_splat(value, 1);
    case ALL_ONES: return gll_ir_is_splat(value, UINT64_MAX);
    case SMALLEST: return gll_ir_is_splat(value, ir_smallest(value->type->base));
    case LARGEST: return gll_ir_is_splat(value, ir_largest(value->type->base));
    default: return false;
    }
}

/* What `expr` comes to because of its operand `constant`, or null. */
static ir_value *apply_identity(ir_builder *b, const ir_value *expr, ir_value *other,
                                ir_value *constant)
{
    if (!ir_is_constant(constant))
        return NULL;
    if (is_special(constant, IDENTITIES[expr->op].neutral))
        return other;
    if (is_special(constant, IDENTITIES[expr->op].absorbing))
        return constant;
    if (expr->op == IR_mul && ir_is_signed(expr->type->base) && is_special(constant, ALL_ONES))
        return ir_neg(b, other);
    return NULL;
}

/* The result may be a scalar where `expr` is a vector. Null if nothing applies. */
static ir_value *reduce(ir_builder *b, const ir_value *expr)
{
    ir_value *const *src = expr->src;
    if (expr->op == IR_csel)
        return gll_ir_is_splat(src[0], 1) ? src[1] : gll_ir_is_splat(src[0], 0) ? src[2] : NULL;
    if (expr->count != 2 || ir_is_float(expr->type->base))
        return NULL;
    ir_value *reduced = apply_identity(b, expr, src[0], src[1]);
    if (!reduced && (gll_ir_ops[expr->op].flags & IR_OP_COMMUTES))
        reduced = apply_identity(b, expr, src[1], src[0]);
    return reduced;
}

static ir_value *evaluate(ir_builder *b, const ir_value *value)
{
    uint64_t result[MOST_COMPONENTS];
    if (value->kind == IR_SWIZZLE) {
        for (unsigned i = 0; i < value->type->rows; i++)
            result[i] = value->src[0]->bits[ir_swizzle_component(value, i)];
    } else {
        const uint64_t *operands[IR_MAX_OPERANDS] = {0};
        for (unsigned i = 0; i < value->count; i++)
            operands[i] = value->src[i]->bits;
        gll_ir_evaluate(value, 1, result, operands);
    }
    return gll_ir_constant(b, value->type, result);
}

static bool is_pure_computation(const ir_value *value)
{
    if (value->kind == IR_EXPRESSION)
        return !(gll_ir_ops[value->op].flags & IR_OP_CONTEXT);
    return value->kind == IR_SWIZZLE;
}

ir_value *gll_ir_simplify(ir_builder *b, ir_value *value)
{
    if (!is_pure_computation(value) || !ir_is_numeric(value->type))
        return value;

    unsigned constants = 0;
    for (unsigned i = 0; i < value->count; i++) {
        if (!value->src[i]->type->is_concrete)
            return value;
        constants += ir_is_constant(value->src[i]);
    }
    if (constants == value->count)
        return evaluate(b, value);
    if (constants == 0 || !ir_is_scalar_or_vector(value->type))
        return value;

    ir_value *reduced = reduce(b, value);
    return reduced ? ir_broadcast(b, reduced, value->type->rows) : value;
}
