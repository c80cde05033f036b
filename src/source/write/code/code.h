/* Writes the code of a shader as GLSL: functions, their statements, and constants. */
#ifndef GLL_SOURCE_WRITE_CODE_CODE_H
#define GLL_SOURCE_WRITE_CODE_CODE_H

#include "source/write/code/tidy/tidy.h"
#include "source/write/writer.h"

/* A whole definition, up to the end of its last line. It must have been tidied. */
void gll_glsl_put_function(glsl_writer *w, const ir_function *function);

/* A statement from after its indentation, which is `depth` levels, to the end of its last line. */
void gll_glsl_put_statement(glsl_writer *w, const ir_stmt *stmt, unsigned depth);

/* A constant of any type, exactly. */
void gll_glsl_put_constant(glsl_writer *w, const ir_value *constant);

#endif
