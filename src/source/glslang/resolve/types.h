/* GLSL's types, as far as constants, overloads and costs need them. Equal types are one object. */
#ifndef GLL_SOURCE_GLSLANG_RESOLVE_TYPES_H
#define GLL_SOURCE_GLSLANG_RESOLVE_TYPES_H

#include "source/scan.h"

/* In the order of the implicit conversions. */
typedef enum resolve_base {
    BASE_NONE,
    BASE_BOOL,
    BASE_INT,
    BASE_UINT,
    BASE_INT64,
    BASE_UINT64,
    BASE_HALF,
    BASE_FLOAT,
    BASE_DOUBLE,
    BASE_COUNT
} resolve_base;

typedef struct resolve_type resolve_type;

struct resolve_type {
    const char *name;  /* of a numeric type */
    resolve_base base; /* BASE_NONE for all others */
    unsigned rows;     /* 0 for a scalar or a vector of unknown size */
    unsigned columns;

    resolve_base texel; /* of a sampler or an image of integers */
    unsigned sizes;     /* of any: what textureSize counts */

    const resolve_type *element; /* of an array */
    uint32_t length;             /* 0 if it is unknown */
    bool has_estimated_length;

    UTIL_ARRAY(const resolve_type *) members;
    util_map member_indices; /* by name */
    bool is_block;
    bool is_reference; /* to a block, whose members it has */

    double leaves;  /* how many of its parts are neither arrays nor structs */
    unsigned depth; /* of arrays and structs */
};

typedef struct resolve_types {
    util_arena *arena;
    resolve_type *numeric[BASE_COUNT][4][5]; /* by columns less one, and by rows */
    util_map opaque;                         /* by name */
    util_map arrays;                         /* by element and length */
} resolve_types;

static inline bool resolve_is_float(resolve_base base)
{
    return base >= BASE_HALF;
}

static inline bool resolve_is_signed(resolve_base base)
{
    return base == BASE_INT || base == BASE_INT64;
}

static inline unsigned resolve_width(resolve_base base)
{
    if (base == BASE_INT64 || base == BASE_UINT64 || base == BASE_DOUBLE)
        return 64;
    return base == BASE_HALF ? 16 : 32;
}

static inline bool resolve_converts(resolve_base from, resolve_base to)
{
    return from == to ||
           (from > BASE_BOOL && from < to && resolve_width(from) <= resolve_width(to));
}

/* The base that two operands are converted to, if there is one. */
static inline resolve_base resolve_common_base(resolve_base a, resolve_base b)
{
    return resolve_converts(UTIL_MIN(a, b), UTIL_MAX(a, b)) ? UTIL_MAX(a, b) : BASE_NONE;
}

/* The rest take null for a type that is unknown, and give null where the result is. */

static inline resolve_base resolve_base_of(const resolve_type *type)
{
    return type ? type->base : BASE_NONE;
}

static inline bool resolve_is_aggregate(const resolve_type *type)
{
    return type && type->depth > 0;
}

static inline unsigned resolve_components(const resolve_type *type)
{
    return type ? type->rows * type->columns : 0;
}

const resolve_type *gll_resolve_numeric(resolve_types *types, resolve_base base, unsigned columns,
                                        unsigned rows);

static inline const resolve_type *resolve_vector(resolve_types *types, resolve_base base,
                                                 unsigned rows)
{
    return gll_resolve_numeric(types, base, 1, rows);
}

static inline const resolve_type *resolve_with_base(resolve_types *types, const resolve_type *type,
                                                    resolve_base base)
{
    return resolve_base_of(type) ? gll_resolve_numeric(types, base, type->columns, type->rows)
                                 : NULL;
}

/* The numeric type that a word names, such as `vec3` or `f16mat2x4`. */
const resolve_type *gll_resolve_named_numeric(resolve_types *types, const scan_token *word);

/* For any other word that stands for a type: `void`, a sampler, an 8-bit integer. */
const resolve_type *gll_resolve_opaque(resolve_types *types, const scan_token *word);

const resolve_type *gll_resolve_array(resolve_types *types, const resolve_type *element,
                                      uint32_t length, bool is_estimate);

void gll_resolve_add_member(resolve_types *types, resolve_type *owner, const scan_token *name,
                            const resolve_type *type);

/* Parts are elements, members, columns or components. */
static inline uint32_t resolve_part_count(const resolve_type *type)
{
    if (resolve_base_of(type))
        return type->columns > 1 ? type->columns : type->rows;
    return type ? type->length + type->members.count : 0;
}

/* Of an array or a struct. */
static inline const resolve_type *resolve_inner_type(const resolve_type *type, uint64_t index)
{
    if (!type)
        return NULL;
    return index < type->members.count ? type->members.items[index] : type->element;
}

/* Of any type. */
const resolve_type *gll_resolve_part_type(resolve_types *types, const resolve_type *type,
                                          uint64_t index);

#endif
