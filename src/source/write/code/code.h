/* Writes the code of a shader as GLSL: functions, their statements, and constants. */
#ifndef GLL_SOURCE_WRITE_CODE_CODE_H
#define GLL_SOURCE_WRITE_CODE_CODE_H

#include "ir/ir.h"

struct glsl_writer;
struct glsl_language;

/* Gives every function the shape that a person would write, as the functions below need it.
 * Statements among the globals move to the start of main, and locals come and go. Afterwards the
 * values are no longer IR (see syntax.h), so others may walk only blocks and declarations. */
void gll_glsl_tidy(ir_shader *shader, const struct glsl_language *language);

/* A whole definition, up to the end of its last line. It enters the function. */
void gll_glsl_put_function(struct glsl_writer *w, const ir_function *function);

/* The lines between the braces of the function that has been entered. */
void gll_glsl_put_statements(struct glsl_writer *w, const ir_block *body);

/* A constant of any type, exactly. */
void gll_glsl_put_constant(struct glsl_writer *w, const ir_value *constant);

#endif
