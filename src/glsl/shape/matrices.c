/* Computes matrices column by column. Sums run from first to last, as the product's own do.
 *
 *     u = m * v;      becomes      u = m[0] * v.x + m[1] * v.y;
 *     u = v * m;                   u = vec2(dot(v, m[0]), dot(v, m[1]));
 *     n = m * 2.0;                 t[0] = m[0] * 2.0;  t[1] = m[1] * 2.0;  n = t;
 */
#include "glsl/shape/common.h"

enum { MOST_COLUMNS = 4 };

/* Each column is made once, so that it is read once. A scalar or a vector is its only column. */
typedef struct columns {
    ir_value *of[MOST_COLUMNS];
    unsigned count;
} columns;

static columns columns_of(ir_builder *b, ir_value *value)
{
    columns all = {.count = value->type->columns};
    for (unsigned i = 0; i < MOST_COLUMNS; i++)
        all.of[i] = all.count > 1 && i < all.count ? gll_split_part(b, value, i) : value;
    return all;
}

static ir_value *matrix_times_vector(ir_builder *b, const columns *matrix, ir_value *vector)
{
    ir_value *sum = NULL;
    for (unsigned i = 0; i < matrix->count; i++) {
        ir_value *term = ir_mul(b, matrix->of[i], gll_shape_read_part(b, vector, i));
        sum = sum ? ir_add(b, sum, term) : term;
    }
    return sum;
}

static ir_value *vector_times_matrix(ir_builder *b, ir_value *vector, const columns *matrix)
{
    ir_value *products[MOST_COLUMNS];
    for (unsigned i = 0; i < matrix->count; i++)
        products[i] = ir_op2(b, IR_dot, vector, matrix->of[i]);
    return ir_vector(b, matrix->count, products);
}

static ir_value *result_column(ir_builder *b, const ir_value *expr, const columns *operands,
                               unsigned i)
{
    if (expr->op == IR_mat_mul)
        return matrix_times_vector(b, &operands[0], operands[1].of[i]);
    ir_value *parts[] = {operands[0].of[i], operands[1].of[i]};
    return gll_ir_expression(b, expr->op, gll_ir_element_type(expr->type), expr->count, parts);
}

static ir_value *lower(ir_iter *it, ir_value *expr)
{
    ir_builder *b = &it->builder;
    if (shape_compares_wholes(expr))
        return gll_shape_compare_parts(b, expr);

    columns operands[] = {columns_of(b, expr->src[0]), columns_of(b, expr->src[expr->count - 1])};
    if (!ir_is_matrix(expr->type))
        return operands[0].count > 1 ? matrix_times_vector(b, &operands[0], expr->src[1])
                                     : vector_times_matrix(b, expr->src[0], &operands[1]);

    ir_var *result = ir_temporary_for(b, "columns", expr->type, it->stmt);
    for (unsigned i = 0; i < expr->type->columns; i++)
        gll_ir_insert_before(it, gll_ir_assign(b, gll_split_part(b, ir_load(b, result), i),
                                               result_column(b, expr, operands, i)));
    return ir_load(b, result);
}

/* The operations that need a context and give a matrix are loads. */
static bool is_on_matrices(const ir_value *value)
{
    if (value->kind != IR_EXPRESSION || gll_ir_ops[value->op].flags & IR_OP_CONTEXT)
        return false;
    return ir_is_matrix(value->type) || ir_is_matrix(value->src[0]->type) ||
           ir_is_matrix(value->src[value->count - 1]->type);
}

static void visit(ir_iter *it, ir_value *value)
{
    const ir_type_set *types = it->context;
    if (!is_on_matrices(value) ||
        !((value->type->contains | value->src[0]->type->contains) & *types))
        return;
    gll_shape_ready_operands(it, value);
    gll_ir_replace(it, lower(it, value));
}

bool gll_shape_lower_matrices(ir_shader *shader, ir_type_set types)
{
    return gll_ir_iterate(shader, &(ir_visitor){.value = visit, .context = &types});
}

static bool run(ir_shader *shader)
{
    return gll_shape_lower_matrices(shader, IR_TYPES_ALL);
}

const lower_pass gll_pass_matrices = {
    .name = "matrices",
    .summary = "operations on matrices",
    .accuracy = GLL_TIDYING,
    .runs_late = true,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
