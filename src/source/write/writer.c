/* The writer's state, and what it requires of the language. */
#include "source/write/writer.h"

#include "source/write/names.h"

glsl_writer *gll_glsl_writer(ir_shader *shader, const glsl_language *language, util_text *out)
{
    gll_job *job = shader->job;
    glsl_writer *w = UTIL_NEW(job->scratch, glsl_writer);
    *w = (glsl_writer){job, job->scratch, shader, language, .out = out};
    return w;
}

void gll_glsl_require(glsl_writer *w, gll_location at, const char *what, unsigned desktop,
                      unsigned es, const char *extension)
{
    if (glsl_has(w->language, desktop, es))
        return;
    if (!extension || w->language->is_target)
        gll_fail(w->job, GLL_ERROR_UNSUPPORTED, at, "%s has no %s", w->language->name, what);
    util_for_each (known, &w->extensions) {
        if (!strcmp(*known, extension))
            return;
    }
    util_push(w->arena, &w->extensions, extension);
}

void gll_glsl_put_type(glsl_writer *w, const ir_type *type, gll_location at)
{
    (void)at;
    util_put(w->out, gll_ir_type_name(w->arena, type));
}

void gll_glsl_put_declarator(glsl_writer *w, const ir_var *var)
{
    gll_glsl_put_type(w, var->type, var->at);
    util_put_char(w->out, ' ');
    gll_glsl_put_variable(w, var);
}

void gll_glsl_put_variable(glsl_writer *w, const ir_var *var)
{
    if (!ir_is_private(var)) {
        util_put(w->out, var->name);
        return;
    }
    util_put(w->out, gll_glsl_legal_name(w->arena, w->language, var->name));
    gll_text_unsigned(w->out, var->id);
}

bool gll_glsl_is_bare(glsl_writer *w, const ir_var *var)
{
    (void)w;
    return var->type->is_block && var->qualifiers & IR_ANONYMOUS;
}

void gll_glsl_put_member(glsl_writer *w, const ir_type *type, uint32_t index)
{
    util_put(w->out, type->members[index].name);
}

void gll_glsl_put_function_name(glsl_writer *w, const ir_function *function)
{
    util_put(w->out, gll_glsl_legal_name(w->arena, w->language, function->name));
}

void gll_glsl_enter_function(glsl_writer *w, const ir_function *function)
{
    (void)w, (void)function;
}

uint32_t gll_glsl_open_scope(glsl_writer *w)
{
    (void)w;
    return 0;
}

void gll_glsl_close_scope(glsl_writer *w, uint32_t scope)
{
    (void)w, (void)scope;
}
