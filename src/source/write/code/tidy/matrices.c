/* The tree has matrices only as columns and elements:
 *
 *     mat3(m[0].xyz, m[1].xyz, m[2].xyz)               becomes     mat3(m)
 *     mat2(vec2(a.x, b.x), vec2(a.y, b.y))                         transpose(mat2(a, b))
 *     m[0].x * m[1].y - m[0].y * m[1].x                            determinant(m)
 *     mat2(vec2(m[1].y, -m[0].y) / determinant(m), ...)            inverse(m)
 */
#include "source/write/code/tidy/matrices.h"

static ir_value *operand(const tidy_resolver *r, const ir_value *value, unsigned index)
{
    return r->resolve(r, value->src[index]);
}

/* The matrix, in a variable, that has a vector as this column, or null. */
static ir_value *matrix_of(const ir_value *vector, unsigned column)
{
    bool is_column = tidy_is_part(vector, column) && ir_is_matrix(vector->src[0]->type);
    return is_column && ir_root_var(vector) ? vector->src[0] : NULL;
}

/* ---- Constructors ---- */

/* The matrix whose upper left corner has these columns, or null. */
static ir_value *surrounding(const tidy_resolver *r, ir_value *const *columns, const ir_type *type)
{
    ir_value *matrix = NULL;
    for (unsigned i = 0; i < type->columns; i++) {
        const ir_value *column = r->resolve(r, columns[i]);
        if (column->kind == IR_SWIZZLE && column->swizzle == ir_leading_swizzle(type->rows))
            column = operand(r, column, 0);
        ir_value *whole = matrix_of(column, i);
        if (!whole || (matrix && !gll_glsl_same_value(matrix, whole)))
            return NULL;
        matrix = whole;
    }
    return matrix;
}

static ir_value *resized(const tidy_resolver *r, ir_value *const *columns, const ir_type *type)
{
    ir_value *matrix = surrounding(r, columns, type);
    if (!matrix || (matrix->type->columns == type->columns && matrix->type->rows == type->rows))
        return matrix;
    return gll_tidy_node(&r->usage->b, GLSL_CONSTRUCTOR, type, 1, &matrix);
}

static ir_value *transposed(const tidy_resolver *r, ir_value *const *columns, const ir_type *type)
{
    ir_value *rows[4];
    for (unsigned column = 0; column < type->columns; column++) {
        const ir_value *vector = r->resolve(r, columns[column]);
        if (vector->kind != GLSL_CONSTRUCTOR || vector->count != type->rows)
            return NULL;
        for (unsigned row = 0; row < type->rows; row++) {
            const ir_value *element = operand(r, vector, row);
            if (element->kind != IR_SWIZZLE || element->swizzle != column ||
                element->src[0]->type->rows != type->columns ||
                (column > 0 && !gll_glsl_same_value(rows[row], element->src[0])))
                return NULL;
            rows[row] = element->src[0];
        }
    }
    const ir_type *turned = ir_matrix_type(type->base, type->rows, type->columns);
    ir_value *matrix = resized(r, rows, turned);
    if (!matrix)
        matrix = gll_tidy_node(&r->usage->b, GLSL_CONSTRUCTOR, turned, type->rows, rows);
    return gll_tidy_operation(&r->usage->b, GLSL_transpose, type, 1, &matrix);
}

/* ---- Minors ---- */

/* The matrix of which a value is an element in this column, or null. */
static ir_value *matrix_of_element(const tidy_resolver *r, const ir_value *value, unsigned column)
{
    return value->kind == IR_SWIZZLE ? matrix_of(operand(r, value, 0), column) : NULL;
}

static bool is_element(const tidy_resolver *r, const ir_value *value, const ir_value *matrix,
                       unsigned column, unsigned row)
{
    const ir_value *whole = matrix_of_element(r, value, column);
    return whole && ir_is_scalar(value->type) && value->swizzle == row &&
           gll_glsl_same_value(whole, matrix);
}

/* Laplace's expansion along the first column, of the columns and the rows in two masks. */
static bool is_minor(const tidy_resolver *r, const ir_value *value, const ir_value *matrix,
                     unsigned columns, unsigned rows)
{
    unsigned column = (unsigned)util_lowest_bit(columns);
    if (util_is_power_of_two(rows))
        return is_element(r, value, matrix, column, (unsigned)util_lowest_bit(rows));
    for (unsigned left = rows; left;) {
        unsigned row = (unsigned)util_highest_bit(left);
        left &= ~(1u << row);
        const ir_value *term = value;
        if (left) {
            if (!ir_is_op(value, util_count_ones(left) % 2 ? IR_sub : IR_add))
                return false;
            term = operand(r, value, 1);
            value = operand(r, value, 0);
        }
        if (!ir_is_op(term, IR_mul) || !is_element(r, operand(r, term, 0), matrix, column, row) ||
            !is_minor(r, operand(r, term, 1), matrix, columns & (columns - 1), rows & ~(1u << row)))
            return false;
    }
    return true;
}

static ir_value *as_determinant(const tidy_resolver *r, const ir_value *sum)
{
    const ir_value *term = operand(r, sum, 1);
    ir_value *matrix = ir_is_op(term, IR_mul) ? matrix_of_element(r, operand(r, term, 0), 0) : NULL;
    if (!matrix || matrix->type->columns != matrix->type->rows)
        return NULL;
    unsigned all = (unsigned)util_low_mask(matrix->type->rows);
    if (!is_minor(r, sum, matrix, all, all))
        return NULL;
    return gll_tidy_operation(&r->usage->b, GLSL_determinant, sum->type, 1, &matrix);
}

static bool is_adjugate_column(const tidy_resolver *r, const ir_value *vector,
                               const ir_value *matrix, unsigned column)
{
    unsigned size = matrix->type->rows, all = (unsigned)util_low_mask(size);
    bool matches = vector->kind == GLSL_CONSTRUCTOR && vector->count == size;
    for (unsigned row = 0; matches && row < size; row++) {
        const ir_value *cofactor = operand(r, vector, row);
        bool is_negated = (row + column) % 2;
        matches = (!is_negated || ir_is_op(cofactor, IR_neg)) &&
                  is_minor(r, is_negated ? operand(r, cofactor, 0) : cofactor, matrix,
                           all & ~(1u << row), all & ~(1u << column));
    }
    return matches;
}

static ir_value *inverted(const tidy_resolver *r, ir_value *const *columns, const ir_type *type)
{
    ir_value *matrix = NULL;
    for (unsigned i = 0; i < type->columns; i++) {
        const ir_value *quotient = r->resolve(r, columns[i]);
        const ir_value *divisor = ir_is_op(quotient, IR_div) ? operand(r, quotient, 1) : NULL;
        if (!divisor || divisor->kind != IR_EXPRESSION || divisor->op != GLSL_determinant ||
            (matrix && !gll_glsl_same_value(matrix, divisor->src[0])))
            return NULL;
        matrix = divisor->src[0];
        if (matrix->type->columns != type->columns ||
            !is_adjugate_column(r, operand(r, quotient, 0), matrix, i))
            return NULL;
    }
    return gll_tidy_operation(&r->usage->b, GLSL_inverse, type, 1, &matrix);
}

static ir_value *unless_hidden(const tidy_resolver *r, ir_value *call, unsigned op)
{
    return call && !gll_tidy_is_hidden(r->usage, op) ? call : NULL;
}

ir_value *gll_tidy_find_matrix_idiom(const tidy_resolver *r, const ir_value *value)
{
    const ir_type *type = value->type;
    if (ir_is_op(value, IR_add) || ir_is_op(value, IR_sub))
        return ir_is_scalar(type) && ir_is_float(type->base)
                   ? unless_hidden(r, as_determinant(r, value), GLSL_determinant)
                   : NULL;
    if (value->kind != GLSL_CONSTRUCTOR || !ir_is_matrix(type) || value->count != type->columns)
        return NULL;
    ir_value *found = resized(r, value->src, type);
    if (!found)
        found = unless_hidden(r, transposed(r, value->src, type), GLSL_transpose);
    return found ? found : unless_hidden(r, inverted(r, value->src, type), GLSL_inverse);
}
