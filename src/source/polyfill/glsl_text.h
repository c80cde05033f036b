/* Recipes and constants as GLSL that version 1.30 and ES 3.00 both take. */
#ifndef GLL_SOURCE_POLYFILL_GLSL_TEXT_H
#define GLL_SOURCE_POLYFILL_GLSL_TEXT_H

#include "ir/ir.h"
#include "util/text.h"

/* A type with its precision, where it can have one. */
void gll_polyfill_put_type(util_text *out, const ir_type *type);

/* Always as a constructor, so that it can stand wherever a call can. */
void gll_polyfill_put_constant(util_text *out, const ir_value *constant);

/* The straight-line statements of a function. Names end in an underscore, and a temporary's then in
 * a number, which keeps them clear of keywords and likely macros. */
void gll_glsl_put_body(util_text *out, const ir_shader *shader, const ir_function *function);

#endif
