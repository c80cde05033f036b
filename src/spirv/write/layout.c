/* Finds which rules the layout of a block obeys: "Offset and Stride Assignment" in Vulkan's
 * specification. Offsets are the host's business, so they are never changed. */
#include "spirv/write/exporter.h"

/* Each allows all that the one before it does. */
typedef enum layout_rules {
    STANDARD, /* std140 for a uniform block, and std430 for the others */
    RELAXED,  /* a vector need only be aligned as its components are */
    SCALAR,   /* and so does all else */
    ILLEGAL,
} layout_rules;

typedef struct extent {
    uint32_t scalar_alignment;
    uint32_t alignment; /* by the standard rules */
    uint64_t size;
} extent;

typedef struct measurer {
    util_arena *arena;
    util_map structs;         /* extents by type */
    uint32_t least_alignment; /* of an array, a matrix or a struct */
    layout_rules rules;
} measurer;

static extent measure(measurer *m, ir_place place);

static void require_aligned(measurer *m, uint32_t offset, extent part)
{
    if (offset % part.alignment)
        m->rules = UTIL_MAX(m->rules, offset % part.scalar_alignment ? ILLEGAL : SCALAR);
}

static extent repeat(measurer *m, extent element, uint32_t count, uint32_t stride)
{
    element.alignment = UTIL_MAX(element.alignment, m->least_alignment);
    require_aligned(m, stride, element);
    if (stride < element.size)
        m->rules = ILLEGAL;
    element.size = count ? (uint64_t)(count - 1) * stride + element.size : 0;
    return element;
}

static bool straddles(uint32_t offset, uint64_t size)
{
    return size <= 16 ? offset / 16 != (offset + size - 1) / 16 : offset % 16 != 0;
}

static extent measure_struct(measurer *m, const ir_type *type)
{
    extent whole = {1, m->least_alignment, 0};
    uint64_t padded_end = 0; /* of the member before */
    for (uint32_t i = 0; i < type->length && !ir_is_empty_struct(type); i++) {
        ir_place member = gll_ir_place_member((ir_place){.type = type}, i);
        if (ir_is_empty_struct(member.type))
            continue;
        extent part = measure(m, member);
        bool is_vector = ir_is_scalar_or_vector(member.type);
        if (is_vector && member.offset % part.scalar_alignment == 0 &&
            member.offset % part.alignment && !straddles(member.offset, part.size))
            m->rules = UTIL_MAX(m->rules, RELAXED);
        else
            require_aligned(m, member.offset, part);
        if (i > 0 && member.offset >= type->members[i - 1].offset && member.offset < padded_end)
            m->rules = UTIL_MAX(m->rules, member.offset < whole.size ? ILLEGAL : SCALAR);

        uint64_t end = member.offset + part.size;
        padded_end = is_vector ? end : util_align_up(end, part.alignment);
        whole = (extent){UTIL_MAX(whole.scalar_alignment, part.scalar_alignment),
                         UTIL_MAX(whole.alignment, part.alignment), UTIL_MAX(whole.size, end)};
    }
    return whole;
}

static extent measure(measurer *m, ir_place place)
{
    const ir_type *type = place.type;
    if (ir_is_scalar_or_vector(type))
        return (extent){ir_scalar_type(type->base)->size, type->alignment, type->size};
    if (ir_is_matrix(type)) {
        ir_place vector = {
            .type = ir_vector_type(type->base, place.row_major ? type->columns : type->rows)};
        return repeat(m, measure(m, vector), place.row_major ? type->rows : type->columns,
                      ir_matrix_stride(place));
    }
    if (type->base == IR_ARRAY) {
        place.type = type->element;
        return repeat(m, measure(m, place), type->length, type->stride);
    }
    /* No two structs have the same members, so that field's bytes make a key that lasts. */
    extent *known = gll_map_find(&m->structs, &type->members, sizeof(const ir_member *));
    if (!known) {
        known = UTIL_NEW(m->arena, extent);
        *known = measure_struct(m, type);
        *gll_map_entry(m->arena, &m->structs, &type->members, sizeof(const ir_member *)) = known;
    }
    return *known;
}

void gll_export_check_layout(spirv_exporter *to, const ir_var *var, const ir_type *block)
{
    bool is_std140 = var->mode == IR_MODE_UNIFORM && !(var->qualifiers & IR_PUSH_CONSTANT);
    measurer m = {.arena = to->out->arena, .least_alignment = is_std140 ? 16 : 1};
    measure(&m, (ir_place){.type = block});
    if (m.rules == ILLEGAL)
        EXPORT_REFUSE(to, "'%s': its members overlap, or are not aligned", var->name);
    if (m.rules != STANDARD)
        gll_target_needs(to->target,
                         m.rules == RELAXED ? SPIRV_FROM_VULKAN_1_1 : SPIRV_FROM_VULKAN_1_2, to->at,
                         gll_arena_format(m.arena, "the layout of '%s', which is not %s,",
                                          var->name, is_std140 ? "std140" : "std430"));
}
