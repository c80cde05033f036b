/* Giving narrow types their 32-bit forms, with no regard to what that does to results. */
#ifndef GLL_GLSL_TYPES_NARROW_WIDEN_H
#define GLL_GLSL_TYPES_NARROW_WIDEN_H

#include "ir/ir.h"

enum { NARROW_INTEGERS = IR_TYPES_INT8 | IR_TYPES_INT16 };
enum { NARROW_TYPES = NARROW_INTEGERS | IR_TYPES_FLOAT16 };

/* float, int or uint. */
static inline ir_base narrow_wide_base(ir_base base)
{
    return ir_is_float(base) ? IR_FLOAT : ir_integer_base(32, ir_is_signed(base));
}

/* Whether it is a buffer that held narrow types, and is now an array of words. */
static inline bool narrow_has_become_words(const ir_var *var)
{
    const ir_type *declared = ir_var_extras(var)->declared_type;
    return declared && declared->contains & ~var->type->contains & NARROW_TYPES;
}

/* Conversions that are left with nothing to do go. No buffer may hold the types. */
void gll_widen_types(ir_shader *shader, ir_type_set types);

#endif
