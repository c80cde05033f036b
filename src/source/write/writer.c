/* Starts a writer. */
#include "source/write/symbols.h"
#include "source/write/types.h"

glsl_writer *gll_glsl_writer(ir_shader *shader, const glsl_language *language, util_text *out)
{
    gll_job *job = shader->job;
    glsl_writer *w = UTIL_NEW(job->scratch, glsl_writer);
    *w = (glsl_writer){job, job->scratch, shader, language, .out = out};
    gll_glsl_start_symbols(w);
    gll_glsl_start_types(w);
    return w;
}
