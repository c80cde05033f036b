/* A GPU ignores the low bits of an address, and the passes read narrow values out of whole words.
 * So a `float` at offset 5 would silently be another one. */
#include "ir/alignment.h"

static uint32_t unit_of(const ir_type *type)
{
    enum {
        HALVES = IR_TYPES_INT16 | IR_TYPES_FLOAT16,
        WORDS = IR_TYPES_ALL & ~(HALVES | IR_TYPES_INT8)
    };
    return type->contains & WORDS ? 4 : type->contains & HALVES ? 2 : 1;
}

void gll_ir_require_aligned(gll_job *job, const ir_type *type, gll_location at)
{
    if (type->base == IR_ARRAY && type->stride % unit_of(type))
        gll_fail(job, GLL_ERROR_INVALID, at, "an array's stride is %u, which is no multiple of %u",
                 type->stride, unit_of(type));
    if (type->base == IR_ARRAY)
        gll_ir_require_aligned(job, type->element, at);
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++) {
        const ir_member *member = &type->members[i];
        uint32_t unit = unit_of(member->type);
        bool is_offset = member->offset % unit;
        if (is_offset || member->matrix_stride % unit)
            gll_fail(job, GLL_ERROR_INVALID, at, "the %s of '%s' is %u, which is no multiple of %u",
                     is_offset ? "offset" : "matrix stride", member->name,
                     is_offset ? member->offset : member->matrix_stride, unit);
        /* No limit bounds the work on parts without components, but one may end a buffer. */
        if (member->type->components || i + 1 == type->length)
            gll_ir_require_aligned(job, member->type, at);
    }
}
