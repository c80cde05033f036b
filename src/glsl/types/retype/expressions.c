/* Breaks expressions on vectors and matrices into operations on components, and does those that
 * only move bits. The pass does the rest. */
#include "glsl/types/retype/retype.h"

typedef struct operand {
    const ir_type *type;
    const word_pair *parts;
} operand;

void gll_wide_refuse(wide_emitter *e, const wide_operation *operation)
{
    gll_fail(e->b->shader->job, GLL_ERROR_UNSUPPORTED, e->b->at,
             "'%s' on %s has no form in 32-bit arithmetic", gll_ir_ops[operation->op].spelling,
             ir_scalar_type(operation->from)->name);
}

/* Between a double and a 64-bit integer, of which one stays. */
static word_pair lower_bitcast(ir_builder *b, const wide_operation *operation)
{
    word_pair x = operation->src[0];
    return x.high ? pair_narrow(gll_pair_to_number(b, x, operation->to))
                  : gll_pair_from_number(b, x.low);
}

static word_pair lower_component(wide_retyper *r, wide_operation *operation)
{
    const word_pair *src = operation->src;
    switch (operation->op) {
    case IR_csel: return pair_select(r->b, src[0].low, src[1], src[2]);
    case IR_bitcast: return lower_bitcast(r->b, operation);
    case IR_nequal:
        operation->op = IR_equal;
        return pair_narrow(ir_logic_not(r->b, r->pass->lower(&r->emitter, operation).low));
    default: return r->pass->lower(&r->emitter, operation);
    }
}

static void lower_componentwise(wide_retyper *r, const ir_value *expr, const operand *operands,
                                word_pair *result)
{
    for (unsigned i = 0; i < expr->type->components; i++) {
        wide_operation operation = {
            .op = expr->op, .from = operands[0].type->base, .to = expr->type->base};
        for (unsigned s = 0; s < expr->count; s++)
            operation.src[s] = operands[s].parts[ir_is_scalar(operands[s].type) ? 0 : i];
        result[i] = lower_component(r, &operation);
    }
}

static word_pair double_operation(wide_retyper *r, ir_op op, word_pair x, word_pair y)
{
    return r->pass->lower(&r->emitter, &(wide_operation){op, IR_DOUBLE, IR_DOUBLE, {x, y}});
}

/* Sums from first to last, as the interpreter does. */
static word_pair sum_products(wide_retyper *r, unsigned count, const word_pair *x, size_t x_stride,
                              const word_pair *y)
{
    word_pair sum = double_operation(r, IR_mul, x[0], y[0]);
    for (unsigned i = 1; i < count; i++) {
        word_pair product = double_operation(r, IR_mul, x[i * x_stride], y[i]);
        sum = double_operation(r, IR_add, sum, product);
    }
    return sum;
}

/* A vector on the left is a row. */
static void lower_matrix_product(wide_retyper *r, operand left, operand right, word_pair *result)
{
    unsigned rows = ir_is_matrix(left.type) ? left.type->rows : 1;
    size_t inner = right.type->rows;
    for (unsigned column = 0; column < right.type->columns; column++) {
        for (unsigned row = 0; row < rows; row++)
            *result++ =
                sum_products(r, inner, &left.parts[row], rows, &right.parts[column * inner]);
    }
}

static void lower_insert(ir_builder *b, const operand *operands, word_pair *result)
{
    for (unsigned i = 0; i < operands[0].type->rows; i++) {
        ir_value *is_chosen = ir_equal_imm(b, operands[2].parts->low, i);
        result[i] = pair_select(b, is_chosen, operands[1].parts[0], operands[0].parts[i]);
    }
}

static void lower_parts(wide_retyper *r, const ir_value *expr, const operand *operands,
                        word_pair *result)
{
    ir_builder *b = r->b;
    const word_pair *first = operands[0].parts;
    switch (expr->op) {
    case IR_dot:
        *result = sum_products(r, operands[0].type->rows, first, 1, operands[1].parts);
        break;
    case IR_mat_mul: lower_matrix_product(r, operands[0], operands[1], result); break;
    case IR_vector_insert: lower_insert(b, operands, result); break;
    case IR_vector:
        for (unsigned i = 0; i < expr->count; i++)
            result[i] = operands[i].parts[0];
        break;
    case IR_pack_double_2x32:
    case IR_pack_int_2x32:
    case IR_pack_uint_2x32:
        *result = pair_of(word_unsigned(b, first[0].low), word_unsigned(b, first[1].low));
        break;
    case IR_unpack_double_2x32:
    case IR_unpack_int_2x32:
    case IR_unpack_uint_2x32:
        result[0] = pair_narrow(word_convert(b, first->low, expr->type->base));
        result[1] = pair_narrow(word_convert(b, first->high, expr->type->base));
        break;
    default: lower_componentwise(r, expr, operands, result); break;
    }
}

word_pair *gll_wide_lower_expression(wide_retyper *r, ir_value *expr)
{
    if (expr->op == IR_vector_insert && ir_is_unknown(expr->src[2]))
        expr->src[2]->type = ir_scalar_type(IR_INT);
    gll_ir_settle_operands(r->b, expr);
    operand *operands = UTIL_NEW_ARRAY(r->scratch, operand, expr->count);
    for (unsigned i = 0; i < expr->count; i++)
        operands[i] = (operand){expr->src[i]->type, gll_wide_rewrite_parts(r, expr->src[i])};

    word_pair *result = UTIL_NEW_ARRAY(r->scratch, word_pair, expr->type->components);
    r->b->at = expr->at;
    lower_parts(r, expr, operands, result);
    return result;
}
