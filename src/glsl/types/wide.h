/* Removing a 64-bit type from a shader. A pass says what each operation does to one component, and
 * the code here does the rest.
 *
 * Scalars and vectors get the dense shapes of retype/shapes.h, and a matrix becomes an array of its
 * columns. Strides and offsets are kept, so every byte stays where it was.
 */
#ifndef GLL_GLSL_TYPES_WIDE_H
#define GLL_GLSL_TYPES_WIDE_H

#include "glsl/lower/words/limbs.h"
#include "glsl/types/emit.h"

/* One component of an expression that takes or gives a type that is being removed. */
typedef struct wide_operation {
    ir_op op;
    ir_base from; /* the first operand's scalar type */
    ir_base to;   /* the result's */
    word_pair src[IR_MAX_OPERANDS];
} wide_operation;

typedef struct wide_pass {
    const char *name;
    ir_type_set types;

    /* Gets componentwise operations, but no csel, bitcast, nequal, pack or unpack. */
    word_pair (*lower)(wide_emitter *e, const wide_operation *operation);
} wide_pass;

/* Returns whether anything changed. */
bool gll_wide_remove_types(ir_shader *shader, const wide_pass *pass);

/* Fails, for an operation that a pass has no lowering for. */
__attribute__((noreturn)) void gll_wide_refuse(wide_emitter *e, const wide_operation *operation);

/* ---- Conversions, which both passes have. Doubles and 64-bit integers are their bits. ---- */

/* These round to nearest even. */
word_pair gll_wide_int64_to_double(ir_builder *b, word_pair x, bool is_signed);
ir_value *gll_wide_int64_to_float(ir_builder *b, word_pair x, bool is_signed);

/* These truncate. */
word_pair gll_wide_double_to_int64(ir_builder *b, word_pair x, bool is_signed);
word_pair gll_wide_float_to_int64(ir_builder *b, ir_value *x, bool is_signed);

#endif
