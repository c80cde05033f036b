/* From trees to what a driver takes: SPIR-V or GLSL. */
#include "source/write/write.h"
#include "api/api.h"
#include "glsl/types/retype/interface.h"
#include "link/link.h"
#include "source/prepare/prepare.h"
#include "spirv/write/write.h"

void gll_api_write_for_driver(gll_job *job, const ir_shader *original, const gll_options *options,
                              gll_format format, util_text *out)
{
    lower_plan plan = gll_api_plan_of(job, options);
    plan.flags |= GLL_PORTABLE;
    job->source = original->job->source;
    ir_shader *shader = gll_ir_working_copy(job->scratch, original);
    link_program *program = gll_link_stages(job, &shader, &original->job->source, 1);
    glsl_language language = gll_glsl_language(job, options, &shader, 1);

    gll_plan_run(shader, &plan);
    gll_reshape_interface(shader);
    gll_link_adapt(program, format == GLL_FORMAT_GLSL ? &language : NULL, options);
    if (format == GLL_FORMAT_SPIRV) {
        gll_spirv_write(shader, options, out);
        return;
    }
    gll_glsl_prepare(shader, &language);
    gll_glsl_write(shader, &language, gll_link_comment(program, 0), out);
}
