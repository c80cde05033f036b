/* What the passes that can empty a function's body share. */
#ifndef GLL_GLSL_OPT_BODY_H
#define GLL_GLSL_OPT_BODY_H

#include "ir/arithmetic.h"
#include "ir/share.h"

/* An empty body would make a prototype of the function, so it gets a return. */
static inline void opt_keep_defined(ir_shader *shader, ir_function *function)
{
    if (function->body.first)
        return;
    ir_builder b = {.shader = shader, .at = function->at};
    ir_value *undefined = NULL;
    if (function->result_type->base != IR_VOID)
        undefined = ir_load(&b, gll_ir_temporary(&b, "undefined", function->result_type));
    gll_ir_append(&b, &function->body, gll_ir_statement(&b, IR_RETURN, undefined));
}

#endif
