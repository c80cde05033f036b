/* Makes nodes, in their simplest forms. */
#include "source/write/code/tidy/nodes.h"

#include "ir/arithmetic.h"
#include "ir/simplify.h"

ir_value *gll_tidy_node(ir_builder *b, unsigned kind, const ir_type *type, unsigned count,
                        ir_value *const *operands)
{
    ir_value *value = util_allocate(b->shader->arena, sizeof *value + count * sizeof(ir_value *));
    value->kind = (uint8_t)kind;
    value->type = type;
    value->at = b->at;
    value->count = (uint8_t)count;
    for (unsigned i = 0; i < count; i++)
        value->src[i] = operands[i];
    return value;
}

ir_value *gll_tidy_operation(ir_builder *b, unsigned op, const ir_type *type, unsigned count,
                             ir_value *const *operands)
{
    ir_value *value = gll_tidy_node(b, IR_EXPRESSION, type, count, operands);
    value->op = op;
    return value;
}

ir_value *gll_tidy_call(ir_builder *b, const ir_function *callee, const ir_type *type,
                        unsigned count, ir_value *const *arguments)
{
    ir_value *call = gll_tidy_node(b, GLSL_CALL, type, count, arguments);
    call->callee = callee;
    return call;
}

/* Whether the constructor's first part has all that is picked, and the others are constants. */
static bool picks_from_first(const ir_value *constructor, unsigned swizzle, unsigned count)
{
    bool picks = true;
    for (unsigned i = 0; constructor->count > 1 && i < count; i++)
        picks &= (swizzle >> 2 * i & 3) < constructor->src[0]->type->rows;
    for (unsigned i = 1; i < constructor->count; i++)
        picks &= ir_is_constant(constructor->src[i]);
    return picks;
}

ir_value *gll_tidy_swizzle(ir_builder *b, ir_value *vector, unsigned swizzle, unsigned count)
{
    swizzle &= util_low_mask(2 * count);
    if (vector->kind == IR_SWIZZLE) {
        unsigned composed = 0;
        for (unsigned i = 0; i < count; i++)
            composed |= ir_swizzle_component(vector, swizzle >> 2 * i & 3) << 2 * i;
        return gll_tidy_swizzle(b, vector->src[0], composed, count);
    }
    if (!ir_is_numeric(vector->type))
        gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, b->at, "the type of '%s' is not known",
                 gll_ir_type_name(b->shader->arena, vector->type));
    if (count == vector->type->rows && swizzle == ir_leading_swizzle(count))
        return vector;

    if (vector->kind == GLSL_CONSTRUCTOR && picks_from_first(vector, swizzle, count))
        return gll_tidy_swizzle(b, vector->src[0], ir_is_scalar(vector->src[0]->type) ? 0 : swizzle,
                                count);

    const ir_type *type = ir_vector_type(vector->type->base, count);
    if (ir_is_constant(vector)) {
        uint64_t bits[4];
        for (unsigned i = 0; i < count; i++)
            bits[i] = vector->bits[swizzle >> 2 * i & 3];
        return gll_ir_constant(b, type, bits);
    }
    if (ir_is_scalar(vector->type))
        return gll_tidy_node(b, GLSL_CONSTRUCTOR, type, 1, &vector);
    ir_value *value = gll_tidy_node(b, IR_SWIZZLE, type, 1, &vector);
    value->swizzle = swizzle;
    return value;
}

ir_value *gll_tidy_convert(ir_builder *b, ir_value *value, ir_base base)
{
    if (!ir_is_numeric(value->type) || value->type->base == base)
        return value;
    if (ir_is_constant(value))
        return gll_ir_simplify(b, ir_convert(b, value, base));
    return gll_tidy_operation(b, IR_convert, ir_with_base(value->type, base), 1, &value);
}

ir_value *gll_tidy_negate(ir_builder *b, ir_value *condition)
{
    static const uint8_t OPPOSITES[GLSL_OP_COUNT] = {
        [IR_less] = IR_gequal,  [IR_gequal] = IR_less,          [IR_equal] = IR_nequal,
        [IR_nequal] = IR_equal, [IR_all_equal] = IR_any_nequal, [IR_any_nequal] = IR_all_equal,
    };
    if (ir_is_op(condition, IR_logic_not))
        return condition->src[0];
    /* With a NaN, neither < nor >= holds. */
    bool is_ordering = ir_is_op(condition, IR_less) || ir_is_op(condition, IR_gequal);
    if (condition->kind == IR_EXPRESSION && OPPOSITES[condition->op] &&
        (!is_ordering || ir_is_integer(condition->src[0]->type->base)))
        return gll_tidy_operation(b, OPPOSITES[condition->op], condition->type, 2, condition->src);
    return gll_tidy_operation(b, IR_logic_not, condition->type, 1, &condition);
}

ir_stmt *gll_tidy_assign(ir_builder *b, ir_value *target, ir_value *value)
{
    ir_stmt *stmt = gll_ir_unchecked_stmt(b, IR_ASSIGN, target ? 2 : 1);
    stmt->src[stmt->count - 1] = value;
    if (!target) {
        stmt->kind = GLSL_EVALUATE;
        return stmt;
    }
    stmt->src[0] = target;
    if (ir_is_scalar_or_vector(target->type))
        stmt->mask = (uint8_t)util_low_mask(target->type->rows);
    return stmt;
}

void gll_tidy_replace(ir_block *block, ir_stmt *old, ir_stmt *stmt)
{
    gll_ir_link(block, old, stmt);
    gll_ir_unlink(block, old);
}

bool gll_tidy_mentions(const ir_value *value, const ir_var *var)
{
    bool found = tidy_is_read_of(value, var);
    for (unsigned i = 0; !found && i < value->count; i++)
        found = value->src[i] && gll_tidy_mentions(value->src[i], var);
    return found;
}
