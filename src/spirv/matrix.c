/* The matrix instructions that the tree has no operation for. */
#include "spirv/operation.h"

/* A matrix's elements, and the minors that have been built from them. */
typedef struct elements {
    ir_value *at[4][4];       /* by column and row */
    ir_value *minors[16][16]; /* by the masks of their columns and rows */
    unsigned all;             /* the mask of every column */
} elements;

static void take_apart(ir_builder *b, ir_value *matrix, bool must_be_square, elements *out)
{
    const ir_type *type = matrix->type;
    if (!ir_is_matrix(type) || (must_be_square && type->rows != type->columns))
        gll_spirv_wrong_type(b, must_be_square ? "a square matrix" : "a matrix", type);
    out->all = (unsigned)util_low_mask(type->columns);
    for (unsigned column = 0; column < type->columns; column++) {
        ir_value *vector = spirv_part(b, matrix, column);
        for (unsigned row = 0; row < type->rows; row++)
            out->at[column][row] = ir_component(b, vector, row);
    }
}

/* Laplace's expansion along the first column. Equal minors are built once. */
static ir_value *minor_of(ir_builder *b, elements *matrix, unsigned columns, unsigned rows)
{
    ir_value *const *column = matrix->at[util_lowest_bit(columns)];
    if (util_is_power_of_two(rows))
        return column[util_lowest_bit(rows)];
    if (matrix->minors[columns][rows])
        return matrix->minors[columns][rows];

    ir_value *sum = NULL;
    bool subtracts = false;
    for (unsigned left = rows; left; left &= left - 1, subtracts = !subtracts) {
        unsigned row = (unsigned)util_lowest_bit(left);
        ir_value *rest = minor_of(b, matrix, columns & (columns - 1), rows & ~(1u << row));
        ir_value *term = ir_mul(b, column[row], rest);
        sum = sum ? ir_op2(b, subtracts ? IR_sub : IR_add, sum, term) : term;
    }
    matrix->minors[columns][rows] = sum;
    return sum;
}

ir_value *gll_spirv_determinant(ir_builder *b, spirv_application *use)
{
    elements matrix = {0};
    take_apart(b, use->x[0], true, &matrix);
    return minor_of(b, &matrix, matrix.all, matrix.all);
}

/* The adjugate over the determinant. */
ir_value *gll_spirv_inverse(ir_builder *b, spirv_application *use)
{
    elements matrix = {0};
    take_apart(b, use->x[0], true, &matrix);
    unsigned size = use->x[0]->type->columns;
    ir_value *determinant = minor_of(b, &matrix, matrix.all, matrix.all);
    for (unsigned column = 0; column < size; column++) {
        ir_value *cofactors[4];
        for (unsigned row = 0; row < size; row++) {
            ir_value *minor =
                minor_of(b, &matrix, matrix.all & ~(1u << row), matrix.all & ~(1u << column));
            cofactors[row] = (row + column) % 2 ? ir_neg(b, minor) : minor;
        }
        use->parts[column] = ir_div(b, ir_vector(b, size, cofactors), determinant);
    }
    return NULL;
}

ir_value *gll_spirv_transpose(ir_builder *b, spirv_application *use)
{
    elements matrix = {0};
    take_apart(b, use->x[0], false, &matrix);
    const ir_type *type = use->x[0]->type;
    for (unsigned row = 0; row < type->rows; row++) {
        ir_value *across[4];
        for (unsigned column = 0; column < type->columns; column++)
            across[column] = matrix.at[column][row];
        use->parts[row] = ir_vector(b, type->columns, across);
    }
    return NULL;
}

ir_value *gll_spirv_outer_product(ir_builder *b, spirv_application *use)
{
    for (unsigned column = 0; column < use->x[1]->type->rows; column++)
        use->parts[column] = ir_mul(b, use->x[0], ir_component(b, use->x[1], column));
    return NULL;
}
