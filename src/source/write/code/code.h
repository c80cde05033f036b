/* Writes the code of a shader as GLSL: functions, their statements, and constants. */
#ifndef GLL_SOURCE_WRITE_CODE_CODE_H
#define GLL_SOURCE_WRITE_CODE_CODE_H

#include "source/write/code/tidy/tidy.h"
#include "source/write/writer.h"

/* A function's head, with nothing after its closing bracket. It enters the function. */
void gll_glsl_put_signature(glsl_writer *w, const ir_function *function);

/* A whole definition, up to the end of its last line. It must have been tidied. */
void gll_glsl_put_function(glsl_writer *w, const ir_function *function);

/* The lines between the braces of the function that has been entered. */
void gll_glsl_put_statements(glsl_writer *w, const ir_block *body);

/* A constant of any type, exactly. */
void gll_glsl_put_constant(glsl_writer *w, const ir_value *constant);

#endif
