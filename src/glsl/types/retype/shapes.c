/* The table of shapes, and their types. */
#include "glsl/types/retype/shapes.h"

wide_shape gll_wide_shape(wide_setting setting, unsigned rows)
{
    /* clang-format off */
    static const wide_shape shapes[][4] = {
        /*                  scalar              2-vector            3-vector               4-vector */
        [WIDE_DENSE]     = {{WIDE_ALONE, 1, 1}, {WIDE_ARRAY, 2, 1}, {WIDE_ARRAY, 3, 1},    {WIDE_ARRAY, 4, 1}},
        [WIDE_PRIVATE]   = {{WIDE_ALONE, 1, 1}, {WIDE_ALONE, 1, 2}, {WIDE_WRAPPED, 2, 2},  {WIDE_WRAPPED, 2, 2}},
        [WIDE_INTERFACE] = {{WIDE_ALONE, 1, 1}, {WIDE_ALONE, 1, 2}, {WIDE_ARRAY, 2, 2},    {WIDE_ARRAY, 2, 2}},
        [WIDE_SPLIT]     = {                                  [2] = {WIDE_SIBLINGS, 2, 2}},
    };
    /* clang-format on */
    return shapes[setting][rows - 1];
}

const ir_type *gll_wide_shape_type(ir_builder *b, wide_shape shape, uint32_t stride)
{
    const ir_type *piece = ir_vector_type(IR_UINT, 2 * shape.per_piece);
    if (shape.holder == WIDE_ALONE || shape.holder == WIDE_SIBLINGS)
        return piece;
    const ir_member words = {
        .name = "words",
        .type = gll_ir_array_type(b->shader, b->at, piece, shape.piece_count, stride)};
    return shape.holder == WIDE_ARRAY
               ? words.type
               : gll_ir_struct_type(b->shader, b->at, "gll_vector64", &words, 1, 0);
}

ir_value *gll_wide_piece(ir_builder *b, wide_shape shape, ir_value *whole, unsigned component)
{
    if (shape.holder == WIDE_ALONE)
        return whole;
    if (shape.holder == WIDE_WRAPPED)
        whole = gll_ir_record_ref(b, whole, 0);
    return gll_ir_array_ref(b, whole, ir_int(b, (int32_t)(component / shape.per_piece)));
}
