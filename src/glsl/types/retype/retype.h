/* What the parts of the retyping share. */
#ifndef GLL_GLSL_TYPES_RETYPE_RETYPE_H
#define GLL_GLSL_TYPES_RETYPE_RETYPE_H

#include "glsl/types/retype/shapes.h"
#include "glsl/types/wide.h"
#include "ir/typecheck.h"

typedef struct wide_retyper {
    const wide_pass *pass;
    ir_builder *b;
    util_arena *scratch;
    wide_emitter emitter; /* gathers what goes ahead of the statement in hand */
    util_map new_types;
    bool precise; /* the statement in hand assigns to a precise variable */
    bool progress;
} wide_retyper;

/* Whether it is a scalar, a vector or a matrix of a type that is being removed. */
static inline bool wide_is_removed(const wide_retyper *r, const ir_type *type)
{
    return ir_is_numeric(type) && ir_base_in(type->base, r->pass->types);
}

/* Whether it is such a type, or holds one. */
static inline bool wide_changes(const wide_retyper *r, const ir_type *type)
{
    return (type->contains & r->pass->types) != 0;
}

/* The uvec2 with one component of a rewritten scalar or vector, which had that many `rows`. */
static inline ir_value *wide_component(ir_builder *b, ir_value *value, unsigned rows,
                                       unsigned index)
{
    return gll_wide_piece(b, gll_wide_shape(WIDE_DENSE, rows), value, index);
}

/* ---- obstacles.c ---- */

/* Fails on what cannot be kept, before anything is changed. */
void gll_wide_check_obstacles(wide_retyper *r);

/* ---- declarations.c ---- */

const ir_type *gll_wide_retype(wide_retyper *r, const ir_type *type);
ir_value *gll_wide_retype_constant(wide_retyper *r, ir_value *constant);
void gll_wide_retype_variable(wide_retyper *r, ir_var *var);

/* Retypes the globals and every function's signature. */
void gll_wide_retype_top_level(wide_retyper *r);

/* ---- values.c. A numeric value's `parts` are its components, matrices by column. ---- */

/* The value in its new type; the same node if nothing in it changes. */
ir_value *gll_wide_rewrite(wide_retyper *r, ir_value *value);

/* Rewrites a numeric value, and gives its parts. */
const word_pair *gll_wide_rewrite_parts(wide_retyper *r, ir_value *value);

/* The parts of a rewritten value that used to have `type`. */
const word_pair *gll_wide_take_apart(wide_retyper *r, const ir_type *type, ir_value *value);

/* ---- expressions.c ---- */

/* The parts of an expression on numeric values, of which some are being removed. */
word_pair *gll_wide_lower_expression(wide_retyper *r, ir_value *expr);

/* ---- equality.c ---- */

/* Rewrites all_equal or any_nequal. */
ir_value *gll_wide_lower_equality(wide_retyper *r, ir_value *expr);

#endif
