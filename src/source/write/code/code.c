/* Writes functions as their signatures alone. */
#include "source/write/code/code.h"

#include "source/write/writer.h"

void gll_glsl_tidy(ir_shader *shader, const glsl_language *language)
{
    (void)shader, (void)language;
}

void gll_glsl_put_function(glsl_writer *w, const ir_function *function)
{
    util_put(w->out, "void ");
    gll_glsl_put_function_name(w, function);
    util_put(w->out, "() {}\n");
}

void gll_glsl_put_constant(glsl_writer *w, const ir_value *constant)
{
    gll_glsl_put_type(w, constant->type, constant->at);
    util_put(w->out, "(0)");
}
