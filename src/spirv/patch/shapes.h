/* The types that stand in for wide ones. A value has the shape WIDE_PRIVATE. Where a host or
 * another stage sees the data, its type follows the original's names and bytes instead. */
#ifndef GLL_SPIRV_PATCH_SHAPES_H
#define GLL_SPIRV_PATCH_SHAPES_H

#include "glsl/types/retype/shapes.h"
#include "spirv/patch/patcher.h"

/* Who sees the data. */
typedef enum patch_rules {
    PATCH_PRIVATE,
    PATCH_LOOSE,   /* a uniform outside any block */
    PATCH_STAGE,   /* an input or an output */
    PATCH_UNIFORM, /* a uniform block */
    PATCH_STORAGE, /* any other block */
} patch_rules;

patch_rules gll_patch_rules(uint32_t storage_class);

static inline bool patch_is_block(patch_rules rules)
{
    return rules == PATCH_UNIFORM || rules == PATCH_STORAGE;
}

typedef enum patch_form {
    PATCH_UNCHANGED,
    PATCH_SCALAR,
    PATCH_VECTOR,
    PATCH_COLUMNS, /* a matrix */
    PATCH_ROWS,    /* a row-major one */
    PATCH_ARRAY,
    PATCH_STRUCT,
} patch_form;

typedef struct patch_member {
    const struct patch_shape *shape;
    uint32_t index; /* in the new struct */
} patch_member;

/* How a type of the input is held. */
typedef struct patch_shape {
    patch_form form;
    uint32_t original; /* 0 for a matrix's row */
    uint32_t type;
    const ir_type *numeric; /* the original, if it is that */
    wide_shape words;       /* of a scalar or a vector */
    uint32_t length;        /* members or elements; 0 unless that is a plain constant */
    const struct patch_shape *element;
    const patch_member *members;
    bool is_aligned_to_32; /* the original, in std140 */
} patch_shape;

static inline bool patch_has_siblings(const patch_shape *shape)
{
    return shape->words.holder == WIDE_SIBLINGS;
}

/* `is_split` is for an input or an output, or an array of that with one for each vertex. */
const patch_shape *gll_patch_shape(patcher *p, uint32_t type, patch_rules rules, bool is_split);

/* The new type of values of a type of the input. */
uint32_t gll_patch_value_type(patcher *p, uint32_t type);

/* The same as a tree's type: of a scalar, a vector, a matrix or a pair of those. */
const ir_type *gll_patch_value_tree_type(patcher *p, const ir_type *type);

#endif
