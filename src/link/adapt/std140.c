/* std140 is std430, but that arrays, matrices and structs are aligned to 16 bytes at least. */
#include "link/adapt/std140.h"

#include "link/edit.h"

enum { VEC4_SIZE = 16 };

static uint32_t alignment_of(const ir_type *type)
{
    return ir_is_scalar_or_vector(type) ? type->alignment : UTIL_MAX(type->alignment, VEC4_SIZE);
}

static uint32_t matrix_stride_of(const ir_type *matrix, bool row_major)
{
    return UTIL_MAX(ir_matrix_stride((ir_place){.type = matrix, .row_major = row_major}),
                    VEC4_SIZE);
}

/* Of a type that is laid out already, with the padding at its end. */
static uint32_t size_of(const ir_type *type, bool row_major)
{
    if (ir_is_matrix(type))
        return matrix_stride_of(type, row_major) * (row_major ? type->rows : type->columns);
    return ir_is_numeric(type) ? type->size
                               : (uint32_t)util_align_up(type->size, alignment_of(type));
}

static const ir_type *lay_out(ir_builder *b, const ir_type *type, bool row_major)
{
    if (type->base == IR_ARRAY) {
        const ir_type *element = lay_out(b, type->element, row_major);
        uint64_t stride = util_align_up(size_of(element, row_major), alignment_of(type));
        return gll_ir_array_type(b->shader, b->at, element, type->length, (uint32_t)stride);
    }
    if (type->base != IR_STRUCT)
        return type;

    ir_member *members =
        util_duplicate(b->shader->job->scratch, type->members, type->length * sizeof *members);
    uint64_t end = 0;
    for (ir_member *member = members; member < members + type->length; member++) {
        const ir_type *element = ir_without_arrays(member->type);
        member->type = lay_out(b, member->type, member->row_major);
        member->matrix_stride =
            ir_is_matrix(element) ? matrix_stride_of(element, member->row_major) : 0;
        end = util_align_up(end, alignment_of(member->type));
        member->offset = (uint32_t)UTIL_MIN(end, UINT32_MAX);
        end += size_of(member->type, member->row_major);
    }
    return gll_link_record(b, type->name, members, type->length, type->is_block);
}

const ir_type *gll_link_std140(ir_builder *b, const ir_type *type)
{
    return lay_out(b, type, false);
}

static bool same_layout(ir_place a, ir_place b)
{
    if (a.type->base == IR_ARRAY) {
        uint32_t a_stride, b_stride;
        a = gll_ir_place_element(a, &a_stride);
        b = gll_ir_place_element(b, &b_stride);
        return a_stride == b_stride && same_layout(a, b);
    }
    for (uint32_t i = 0; a.type->base == IR_STRUCT && i < a.type->length; i++) {
        if (!same_layout(gll_ir_place_member(a, i), gll_ir_place_member(b, i)))
            return false;
    }
    return a.offset == b.offset &&
           (!ir_is_matrix(a.type) || ir_matrix_stride(a) == ir_matrix_stride(b));
}

bool gll_link_is_std140(ir_builder *b, const ir_type *type)
{
    return same_layout((ir_place){.type = type}, (ir_place){.type = gll_link_std140(b, type)});
}
