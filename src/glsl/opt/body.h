/* What the passes that remove statements and variables share. */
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

/* A prototype may be defined in another shader of the same stage, which may use any global. */
static inline const ir_function *opt_main_of_whole_program(const ir_shader *shader)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION && !stmt->function->body.first)
            return NULL;
    }
    return gll_ir_find_main(shader);
}

#endif
