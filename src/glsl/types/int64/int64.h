/* The families of operations on 64-bit integers. */
#ifndef GLL_GLSL_TYPES_INT64_INT64_H
#define GLL_GLSL_TYPES_INT64_INT64_H

#include "glsl/types/wide.h"

/* `op` is div or mod. */
word_pair gll_int64_divide(wide_emitter *e, ir_op op, word_pair x, word_pair y, bool is_signed);

/* For add_sat and sub_sat. */
word_pair gll_int64_saturate(ir_builder *b, const wide_operation *operation);

/* Shifts, bitwise logic, counts and fields. Refuses any other operation. */
word_pair gll_int64_lower_bits(wide_emitter *e, const wide_operation *operation);

#endif
