/* The types under which a host, or another stage, sees what held 64-bit values. */
#ifndef GLL_GLSL_TYPES_RETYPE_HOST_TYPES_H
#define GLL_GLSL_TYPES_RETYPE_HOST_TYPES_H

#include "glsl/types/narrow/widen.h"
#include "glsl/types/retype/shapes.h"
#include "util/map.h"

typedef enum host_form {
    HOST_UNCHANGED, /* as the tree holds it */
    HOST_VECTOR,
    HOST_ARRAY, /* or a matrix by its columns */
    HOST_ROWS,  /* a row-major matrix */
    HOST_STRUCT,
} host_form;

typedef struct host_member {
    const struct host_type *held;
    uint32_t index; /* in the new struct; a sibling comes next */
} host_member;

/* How one of the tree's types is held. */
typedef struct host_type {
    host_form form;
    const ir_type *type;
    wide_shape words; /* of a vector */
    uint32_t count;   /* a vector's components, a row-major matrix's rows, a struct's members */
    const struct host_type *element;
    const host_member *members;
    bool is_aligned_to_32; /* the original, in std140 */
} host_type;

static inline bool host_has_sibling(const host_type *held)
{
    return held->form == HOST_VECTOR && held->words.holder == WIDE_SIBLINGS;
}

/* A zeroed map knows no types yet. */
typedef struct host_typer {
    ir_builder *b;
    util_map known;
} host_typer;

/* For a retyped variable. `is_split` is null, or as gll_wide_check_locations gives it. */
const host_type *gll_host_type(host_typer *typer, const ir_var *var, const bool *is_split);

/* Whether the integers of an input or an output with these qualifiers must be declared flat. */
bool gll_host_needs_flat(const ir_shader *shader, ir_mode mode, uint32_t qualifiers);

/* The 64-bit types that a variable was declared with and has lost. One that has lost a narrow type
 * is plain words, and needs no other shape. */
static inline ir_type_set host_removed_types(const ir_var *var)
{
    const ir_type *declared = ir_var_extras(var)->declared_type;
    return declared && !narrow_has_become_words(var) ? declared->contains & ~var->type->contains
                                                     : 0;
}

#endif
