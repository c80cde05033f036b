/* Gives each variable, function and type a name that no other in sight has. */
#ifndef GLL_SOURCE_WRITE_SYMBOLS_H
#define GLL_SOURCE_WRITE_SYMBOLS_H

#include "source/write/names.h"
#include "source/write/writer.h"

void gll_glsl_start_symbols(glsl_writer *w);

bool gll_glsl_is_taken(const glsl_writer *w, const char *name);

/* Takes the legal and free name that is nearest: a local one for the innermost scope, and any other
 * for good. */
const char *gll_glsl_take_name(glsl_writer *w, const char *wanted, glsl_name_kind kind);

/* Settles what a global is written as. The name is not checked; an empty one makes a block bare. */
void gll_glsl_call_variable(glsl_writer *w, const ir_var *var, const char *name);
void gll_glsl_call_function(glsl_writer *w, const ir_function *function, const char *name);

/* A global keeps the name that it has, and anything else gets a new one in the innermost scope. */
const char *gll_glsl_declare_name(glsl_writer *w, const ir_var *var);

#endif
