/* Copying code within a shader. */
#ifndef GLL_GLSL_COPY_H
#define GLL_GLSL_COPY_H

#include "ir/build.h"

/* Start with `(code_copier){.b = b}`. */
typedef struct code_copier {
    ir_builder *b;
    UTIL_ARRAY(ir_value *) stand_ins; /* by variable id: what is read and written in its place */

    /* May be null. It is offered each value, outermost first, and gives another or null. */
    ir_value *(*replace)(void *context, const ir_value *value);
    void *context;
} code_copier;

void gll_copy_set_stand_in(code_copier *c, const ir_var *var, ir_value *stand_in);

/* Null gives null. */
ir_value *gll_copy_value(code_copier *c, const ir_value *value);

static inline ir_value *copy_plainly(ir_builder *b, const ir_value *value)
{
    return gll_copy_value(&(code_copier){.b = b}, value);
}

/* Appends the declaration of a temporary that stands in for `var`, and sets its first value. */
ir_var *gll_copy_variable(code_copier *c, ir_block *to, const ir_var *var);

/* Each appends a copy, in which the variables that are declared are new ones. */
void gll_copy_statement(code_copier *c, ir_block *to, const ir_stmt *stmt);
void gll_copy_block(code_copier *c, ir_block *to, const ir_block *from);

/* The nodes that a copy takes: one for each statement and each value, in nested blocks too. */
uint64_t gll_statement_size(const ir_stmt *stmt);

#endif
