/* Where the parts of a value lie in memory. */
#include "ir/type.h"

ir_place gll_ir_place_member(ir_place place, uint32_t member)
{
    const ir_member *part = &place.type->members[member];
    return (ir_place){part->type, place.offset + part->offset, part->matrix_stride,
                      part->row_major && ir_is_matrix(ir_without_arrays(part->type))};
}

ir_place gll_ir_place_element(ir_place place, uint32_t *stride)
{
    const ir_type *type = place.type;
    if (type->base == IR_ARRAY) {
        *stride = type->stride;
    } else {
        /* A row-major matrix's columns are adjacent, and their components a stride apart. */
        place.matrix_stride = ir_matrix_stride(place);
        bool is_strided = ir_is_matrix(type) != place.row_major;
        *stride = is_strided ? place.matrix_stride : ir_scalar_type(type->base)->size;
    }
    place.type = gll_ir_element_type(type);
    return place;
}

void gll_ir_place_scalars(ir_place place, ir_scalar_visitor *visit, void *context)
{
    const ir_type *type = place.type;
    if (type->components == 0)
        return;
    if (ir_is_scalar(type)) {
        visit(context, type->base, place.offset);
    } else if (type->base == IR_STRUCT) {
        for (uint32_t i = 0; i < type->length; i++)
            gll_ir_place_scalars(gll_ir_place_member(place, i), visit, context);
    } else {
        uint32_t stride;
        ir_place element = gll_ir_place_element(place, &stride);
        for (uint32_t i = gll_ir_element_count(type); i > 0; i--, element.offset += stride)
            gll_ir_place_scalars(element, visit, context);
    }
}
