/* What several structural passes share. */
#ifndef GLL_GLSL_SHAPE_COMMON_H
#define GLL_GLSL_SHAPE_COMMON_H

#include "glsl/copy.h"
#include "glsl/pass.h"
#include "glsl/split.h"
#include "ir/arithmetic.h"
#include "ir/iterate.h"

/* Counts nodes that are about to be added, and fails past the limit for one run of the passes.
 * The error starts with `doing`, and the name of `var` if that is not null. */
void gll_shape_grow(ir_builder *b, uint64_t nodes, const char *doing, const ir_var *var);

/* Readies the operands of the expression in hand for being taken apart: their types are known
 * afterwards, and they are not tall. */
void gll_shape_ready_operands(ir_iter *it, ir_value *expr);

/* Members, elements, columns or components. */
static inline uint32_t shape_part_count(const ir_type *type)
{
    return type->base == IR_STRUCT ? type->length : gll_ir_element_count(type);
}

/* As gll_split_part, for reading only. A scalar stands for each of its parts, and a component is
 * taken straight from where a swizzle or `vector` got it. */
ir_value *gll_shape_read_part(ir_builder *b, ir_value *whole, uint32_t index);

static inline bool shape_compares_wholes(const ir_value *value)
{
    return ir_is_op(value, IR_all_equal) || ir_is_op(value, IR_any_nequal);
}

/* What such a comparison gives, from comparisons of its operands' parts. */
ir_value *gll_shape_compare_parts(ir_builder *b, const ir_value *comparison);

/* What a vector_insert gives, as a select between vectors. */
ir_value *gll_shape_insert_by_select(ir_builder *b, ir_value *insert);

/* Whether no other invocation can tell that it is read, or is written with the value it has. */
bool gll_shape_is_own(const ir_shader *shader, const ir_var *var);

/* Makes an assignment to a scalar or a vector, with pinned indices, depend on a condition:
 * `v.xz = w` becomes `v.xz = condition ? w : v.xz`. */
void gll_shape_make_conditional(ir_builder *b, ir_stmt *assignment, ir_value *condition);

/* The pass `matrices`, for the operations that take or give one of these types. */
bool gll_shape_lower_matrices(ir_shader *shader, ir_type_set types);

#endif
