/* The numeric types, and making and comparing the others. */
#include "ir/ir.h"

/* std430: a 3-vector is aligned as a 4-vector, and a matrix is an array of columns. */
#define PADDED(rows) ((rows) == 3 ? 4 : (rows))
#define NUMERIC(scalar, bytes, text, c, r)                                                         \
    {                                                                                              \
        .name = (text), .base = (scalar), .rows = (r), .columns = (c),                             \
        .alignment = (bytes)*PADDED(r), .size = (bytes) * ((c) == 1 ? (r) : (c)*PADDED(r)),        \
        .components = (c) * (r), .contains = IR_TYPE_BIT(scalar), .is_concrete = true,             \
    }
#define VECTORS(scalar, bytes, name, prefix)                                                       \
    {                                                                                              \
        NUMERIC(scalar, bytes, name, 1, 1), NUMERIC(scalar, bytes, prefix "vec2", 1, 2),           \
            NUMERIC(scalar, bytes, prefix "vec3", 1, 3),                                           \
            NUMERIC(scalar, bytes, prefix "vec4", 1, 4)                                            \
    }
#define MATRICES(scalar, bytes, prefix, c, by2, by3, by4)                                          \
    {                                                                                              \
        {0}, NUMERIC(scalar, bytes, prefix "mat" by2, c, 2),                                       \
            NUMERIC(scalar, bytes, prefix "mat" by3, c, 3),                                        \
            NUMERIC(scalar, bytes, prefix "mat" by4, c, 4)                                         \
    }
#define FLOATS(scalar, bytes, name, prefix)                                                        \
    {                                                                                              \
        VECTORS(scalar, bytes, name, prefix),                                                      \
            MATRICES(scalar, bytes, prefix, 2, "2", "2x3", "2x4"),                                 \
            MATRICES(scalar, bytes, prefix, 3, "3x2", "3", "3x4"),                                 \
            MATRICES(scalar, bytes, prefix, 4, "4x2", "4x3", "4")                                  \
    }

/* Shapes that GLSL lacks, such as matrices of integers, are left without a name. */
const ir_type gll_ir_numeric_types[IR_SCALAR_COUNT][4][4] = {
    [IR_BOOL] = {VECTORS(IR_BOOL, 4, "bool", "b")},
    [IR_INT8] = {VECTORS(IR_INT8, 1, "int8_t", "i8")},
    [IR_UINT8] = {VECTORS(IR_UINT8, 1, "uint8_t", "u8")},
    [IR_INT16] = {VECTORS(IR_INT16, 2, "int16_t", "i16")},
    [IR_UINT16] = {VECTORS(IR_UINT16, 2, "uint16_t", "u16")},
    [IR_INT] = {VECTORS(IR_INT, 4, "int", "i")},
    [IR_UINT] = {VECTORS(IR_UINT, 4, "uint", "u")},
    [IR_INT64] = {VECTORS(IR_INT64, 8, "int64_t", "i64")},
    [IR_UINT64] = {VECTORS(IR_UINT64, 8, "uint64_t", "u64")},
    [IR_FLOAT16] = FLOATS(IR_FLOAT16, 2, "float16_t", "f16"),
    [IR_FLOAT] = FLOATS(IR_FLOAT, 4, "float", ""),
    [IR_DOUBLE] = FLOATS(IR_DOUBLE, 8, "double", "d"),
};

const ir_type gll_ir_void_type = {.name = "void", .base = IR_VOID, .alignment = 1};

static ir_type *new_type(ir_shader *shader, ir_base base, const char *name)
{
    ir_type *type = UTIL_NEW(shader->arena, ir_type);
    type->name = name ? gll_arena_string(shader->arena, name, strlen(name)) : NULL;
    type->base = base;
    type->alignment = 1;
    type->owner = shader;
    return type;
}

const ir_type *gll_ir_named_type(ir_shader *shader, ir_base base, const char *name)
{
    return new_type(shader, base, name);
}

/* Accounts for `count` parts of an aggregate, which reach up to byte `end`. */
static void add_parts(ir_type *whole, gll_location at, const ir_type *part, uint64_t count,
                      uint64_t end)
{
    gll_job *job = whole->owner->job;
    uint64_t components = whole->components + count * part->components;
    if (part->base == IR_VOID || part->base == IR_UNKNOWN)
        gll_fail(job, GLL_ERROR_INVALID, at, "an array or a struct cannot hold %s", part->name);
    if (part->depth >= IR_MAX_TYPE_DEPTH)
        gll_fail(job, GLL_ERROR_LIMIT, at, "types nest deeper than the limit of %d",
                 IR_MAX_TYPE_DEPTH);
    if (components > IR_MAX_TYPE_COMPONENTS || count > IR_MAX_TYPE_COMPONENTS ||
        end > IR_MAX_TYPE_SIZE)
        gll_fail(job, GLL_ERROR_LIMIT, at,
                 "a type is too large: the limits are %d components and %d bytes",
                 IR_MAX_TYPE_COMPONENTS, IR_MAX_TYPE_SIZE);

    whole->components = (uint32_t)components;
    whole->size = UTIL_MAX(whole->size, (uint32_t)end);
    whole->depth = UTIL_MAX(whole->depth, part->depth + 1);
    whole->alignment = UTIL_MAX(whole->alignment, part->alignment);
    whole->contains |= part->contains;
    whole->opaque_kinds |= part->opaque_kinds;
    whole->is_concrete &= part->is_concrete;
}

const ir_type *gll_ir_array_type(ir_shader *shader, gll_location at, const ir_type *element,
                                 uint32_t length, uint32_t stride)
{
    ir_type *array = new_type(shader, IR_ARRAY, NULL);
    array->element = element;
    array->length = length;
    array->stride = stride ? stride : ir_natural_stride(element);
    array->is_concrete = length > 0;
    shader->has_nested_arrays |= element->base == IR_ARRAY;

    /* A stride below the element's size interleaves the elements, as row-major matrices need. */
    uint64_t last = UTIL_MAX(array->stride, element->size);
    uint64_t end = length ? (uint64_t)(length - 1) * array->stride + last : 0;
    add_parts(array, at, element, length, array->stride > IR_MAX_TYPE_SIZE ? array->stride : end);
    return array;
}

/* How far a member reaches, given the layout of the matrices in it. */
static uint64_t member_extent(const ir_member *member)
{
    const ir_type *type = member->type;
    uint64_t before_last = 0;
    for (; type->base == IR_ARRAY && type->length; type = type->element)
        before_last += (uint64_t)(type->length - 1) * type->stride;
    if (!ir_is_matrix(type) || !(member->matrix_stride || member->row_major))
        return member->type->size;

    ir_place matrix = {type, 0, member->matrix_stride, member->row_major};
    uint64_t vectors = member->row_major ? type->rows : type->columns;
    return before_last + vectors * ir_matrix_stride(matrix);
}

const ir_type *gll_ir_struct_type(ir_shader *shader, gll_location at, const char *name,
                                  const ir_member *members, uint32_t count, unsigned flags)
{
    if (count == 0 || count > IR_MAX_MEMBERS)
        gll_fail(shader->job, count ? GLL_ERROR_LIMIT : GLL_ERROR_INVALID, at,
                 "a struct has from 1 to %d members, not %u", IR_MAX_MEMBERS, count);
    ir_type *record = new_type(shader, IR_STRUCT, name ? name : "");
    ir_member *own = util_duplicate(shader->arena, members, count * sizeof *members);
    record->members = own;
    record->length = count;
    record->is_concrete = true;
    record->is_block = flags & IR_STRUCT_BLOCK;
    record->is_implied = flags & IR_STRUCT_IMPLIED;

    for (ir_member *member = own; member < own + count; member++) {
        const char *text = member->name ? member->name : "";
        member->name = gll_arena_string(shader->arena, text, strlen(text));
        member->built_in = (uint8_t)gll_ir_find_built_in(text);
        if (!(flags & IR_STRUCT_EXPLICIT_LAYOUT))
            member->offset = (uint32_t)util_align_up(record->size, member->type->alignment);
        add_parts(record, at, member->type, 1, member->offset + member_extent(member));
    }
    shader->has_structs = true;
    return record;
}

static bool is_known_by_name(const ir_type *type)
{
    return type->base == IR_UNDEFINED || type->is_implied;
}

bool gll_ir_same_type(const ir_type *a, const ir_type *b)
{
    if (a == b || a->base == IR_UNKNOWN || b->base == IR_UNKNOWN)
        return true;
    if (is_known_by_name(a) && is_known_by_name(b) && !(a->is_implied && b->is_implied))
        return !strcmp(a->name, b->name);
    if (a->base != b->base || a->length != b->length || a->components != b->components)
        return false;
    if (a->base == IR_OPAQUE)
        return a->opaque.kind == b->opaque.kind && a->opaque.is_shadow == b->opaque.is_shadow &&
               ir_same_texels(a->opaque, b->opaque);
    if (a->base == IR_ARRAY)
        return gll_ir_same_type(a->element, b->element);
    if (a->base != IR_STRUCT)
        return false;

    for (uint32_t i = 0; i < a->length; i++) {
        const ir_type *first = a->members[i].type, *second = b->members[i].type;
        /* No limit bounds the work on nested parts without components, so they are one type. */
        bool is_hollow = first->components == 0 && first->depth > 1;
        if (is_hollow ? first != second : !gll_ir_same_type(first, second))
            return false;
    }
    return true;
}

const ir_type *gll_ir_element_type(const ir_type *type)
{
    if (type->base == IR_ARRAY)
        return type->element;
    if (ir_is_matrix(type))
        return ir_vector_type(type->base, type->rows);
    return ir_is_numeric(type) && type->rows > 1 ? ir_scalar_type(type->base) : NULL;
}

uint32_t gll_ir_element_count(const ir_type *type)
{
    if (type->base == IR_ARRAY)
        return type->length;
    return ir_is_matrix(type) ? type->columns : type->rows;
}

const char *gll_ir_type_name(util_arena *arena, const ir_type *type)
{
    const char *lengths = "";
    for (; type->base == IR_ARRAY; type = type->element)
        lengths = gll_arena_format(arena, "%s[%.0u]", lengths, type->length);
    const char *prefix = type->base == IR_UNKNOWN ? "the unknown type of " : "";
    return UTIL_JOIN(arena, prefix, type->name, lengths);
}

void gll_ir_fail_type(gll_job *job, gll_location at, const char *role, const char *wanted,
                      const ir_type *found)
{
    gll_fail(job, GLL_ERROR_INVALID, at, "%s: expected %s, found %s", role, wanted,
             gll_ir_type_name(job->scratch, found));
}
