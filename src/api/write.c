/* From trees to what a driver takes: SPIR-V or GLSL, for a lone stage or a whole program. */
#include "source/write/write.h"
#include "api/api.h"
#include "glsl/types/retype/interface.h"
#include "link/link.h"
#include "source/prepare/passes.h"
#include "source/prepare/prepare.h"
#include "spirv/write/write.h"

enum { MOST_STAGES = GLL_STAGE_COMPUTE };

/* Working copies of a program's stages. */
typedef struct stage_copies {
    ir_shader *shaders[MOST_STAGES];
    util_source_map sources[MOST_STAGES];
    size_t count;
} stage_copies;

/* Makes errors point into one stage. */
static ir_shader *enter(gll_job *job, const stage_copies *copies, size_t index)
{
    job->source = copies->sources[index];
    return copies->shaders[index];
}

/* Fails unless a driver could take the shader as a stage. */
static void make_stage(gll_job *job, ir_shader *shader)
{
    if (shader->stage == GLL_STAGE_UNKNOWN && !shader->group_size[0])
        gll_fail(job, GLL_ERROR_INVALID, GLL_NOWHERE,
                 "the stage of this shader is unknown: give --stage");
    if (shader->stage == GLL_STAGE_UNKNOWN)
        shader->stage = GLL_STAGE_COMPUTE;
    const ir_function *entry = gll_ir_find_main(shader);
    if (!entry || entry->result_type->base != IR_VOID)
        gll_fail(job, GLL_ERROR_INVALID, entry ? entry->at : GLL_NOWHERE,
                 "a driver needs a function 'void main()'");
}

static stage_copies copy_stages(gll_job *job, const gll_link_stage *stages, size_t count)
{
    stage_copies copies = {.count = count};
    for (size_t i = 0; i < count; i++) {
        const ir_shader *original = stages[i].shader;
        gll_api_require_usable(job, original);
        copies.sources[i] = original->job->source;
        copies.sources[i].name = stages[i].file;
        enter(job, &copies, i);
        copies.shaders[i] = gll_ir_working_copy(job->scratch, original);
        make_stage(job, copies.shaders[i]);
    }
    return copies;
}

/* Fills one of `outputs` for each stage. */
static link_program *write_stages(gll_job *job, const stage_copies *copies,
                                  const gll_options *options, gll_format format, util_text *outputs)
{
    gll_spirv_check_environment(job, options->target_env);
    lower_plan plan = gll_api_plan_of(job, options);
    plan.flags |= GLL_PORTABLE;
    if (format == GLL_FORMAT_SPIRV)
        gll_spirv_plan_for_writer(&plan);
    link_program *program = gll_link_stages(job, copies->shaders, copies->sources, copies->count);
    glsl_language language = gll_glsl_language(job, options, copies->shaders, copies->count);

    for (size_t i = 0; i < copies->count; i++) {
        ir_shader *shader = enter(job, copies, i);
        if (format == GLL_FORMAT_GLSL && plan.whole_passes[LOWER_fp16])
            gll_prepare_mediump(shader); /* what is only mediump needs no rounding */
        gll_plan_run(shader, &plan);
        gll_reshape_interface(shader, format == GLL_FORMAT_SPIRV ||
                                          (glsl_has(&language, 430, 310) && !language.vulkan));
    }
    gll_link_adapt(program, format == GLL_FORMAT_GLSL ? &language : NULL, options);
    for (size_t i = 0; i < copies->count; i++) {
        ir_shader *shader = enter(job, copies, i);
        if (format == GLL_FORMAT_SPIRV) {
            gll_spirv_write(shader, options, &outputs[i]);
        } else {
            gll_glsl_prepare(shader, &language);
            gll_glsl_write(shader, &language, gll_link_comment(program, i), &outputs[i]);
        }
    }
    return program;
}

void gll_api_write_for_driver(gll_job *job, const ir_shader *shader, const gll_options *options,
                              gll_format format, util_text *out)
{
    stage_copies copies = copy_stages(job, &(gll_link_stage){.shader = shader}, 1);
    write_stages(job, &copies, options, format, out);
}

void gll_api_write_and_spoil(gll_job *job, ir_shader *shader, const gll_options *options,
                             gll_format format, util_text *out)
{
    make_stage(job, shader);
    write_stages(job, &(stage_copies){{shader}, {job->source}, 1}, options, format, out);
}

/* ---- Programs ---- */

typedef struct link_call {
    gll_link_request request;
    gll_options options;
} link_call;

static const char *find_fault_in_stages(const gll_link_stage *stages, size_t count)
{
    if (!stages || count == 0)
        return "stages is empty";
    if (count > MOST_STAGES)
        return "stage_count is more than a program has stages";
    for (size_t i = 0; i < count; i++) {
        if (!stages[i].shader)
            return "stages has a null shader";
    }
    return NULL;
}

static const char *find_fault(const gll_link_request *request)
{
    if (request->format != GLL_FORMAT_SPIRV && request->format != GLL_FORMAT_GLSL)
        return "format is neither SPIR-V nor GLSL";
    return find_fault_in_stages(request->stages, request->stage_count);
}

static void hand_over(gll_job *job, const util_text *text, gll_write_fn *write, void *context)
{
    if (write && !write(context, text->bytes, text->size))
        gll_fail(job, GLL_ERROR_CALLBACK, GLL_NOWHERE, "the output was refused");
}

static void link_and_write(gll_job *job, void *context)
{
    const link_call *call = context;
    const gll_link_request *request = &call->request;
    stage_copies copies = copy_stages(job, request->stages, request->stage_count);
    util_text outputs[MOST_STAGES], reflection = {.arena = job->scratch};
    for (size_t i = 0; i < copies.count; i++)
        outputs[i] = (util_text){.arena = job->scratch};

    link_program *program = write_stages(job, &copies, &call->options, request->format, outputs);
    if (request->write_reflection)
        gll_link_write_json(program, &reflection);

    job->source = (util_source_map){0};
    for (size_t i = 0; i < copies.count; i++)
        hand_over(job, &outputs[i], request->write, request->stages[i].context);
    hand_over(job, &reflection, request->write_reflection, request->reflection_context);
}

gll_status gll_link(const gll_link_request *request, const gll_options *options, gll_error *error)
{
    if (!request)
        return gll_api_null_argument(error, __func__);
    link_call call;
    if (!UTIL_READ_SIZED(&call.request, request, error) ||
        !gll_api_read_options(&call.options, options, error))
        return GLL_ERROR_ARGUMENT;
    const char *fault = find_fault(&call.request);
    if (fault)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "gll_link_request.%s", fault);
    return gll_job_run_once(call.options.memory_limit, link_and_write, &call, error);
}

typedef struct check_call {
    const gll_link_stage *stages;
    size_t count;
    uint32_t flags;
} check_call;

static void link_strictly(gll_job *job, void *context)
{
    const check_call *call = context;
    stage_copies copies = copy_stages(job, call->stages, call->count);
    gll_link_strictly(job, copies.shaders, copies.sources, copies.count,
                      call->flags & GLL_LINK_SEPARABLE);
}

gll_status gll_link_check(const gll_link_stage *stages, size_t stage_count, uint32_t flags,
                          gll_error *error)
{
    const char *fault = flags & ~(uint32_t)GLL_LINK_SEPARABLE
                            ? "flags has a bit that this release does not know"
                            : find_fault_in_stages(stages, stage_count);
    if (fault)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "%s: %s", __func__, fault);
    return gll_job_run_once(0, link_strictly, &(check_call){stages, stage_count, flags}, error);
}
