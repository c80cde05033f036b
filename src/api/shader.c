/* Lowering, writing, cloning and checking a shader. */
#include "api/api.h"
#include "ir/text.h"

typedef struct shader_request {
    const ir_shader *shader;
    ir_shader *changed; /* set once a call starts to change or make one */
    gll_options options;
    gll_format format;
    util_text out;
} shader_request;

static void lower(gll_job *job, void *context)
{
    shader_request *request = context;
    gll_api_require_usable(job, request->shader);
    lower_plan plan = gll_api_plan_of(job, &request->options);
    request->changed = (ir_shader *)request->shader;
    gll_plan_run(request->changed, &plan);
}

gll_status gll_shader_lower(gll_shader *shader, const gll_options *options, gll_error *error)
{
    if (!shader)
        return gll_api_null_argument(error, __func__);
    shader_request request = {.shader = shader};
    if (!gll_api_read_options(&request.options, options, error))
        return GLL_ERROR_ARGUMENT;
    gll_status status = gll_job_run(shader->job, lower, &request, error);
    if (status != GLL_OK && request.changed)
        shader->first_error = shader->job->failure;
    return status;
}

static void write_shader(gll_job *job, void *context)
{
    shader_request *request = context;
    gll_api_require_usable(job, request->shader);
    request->out.arena = job->scratch;
    if (request->format == GLL_FORMAT_IR)
        gll_ir_print(request->shader, &request->out);
    else if (request->format >= GLL_FORMAT_DAG && request->format <= GLL_FORMAT_HSACO)
        gll_api_write_code(job, request->shader, &request->options, request->format, &request->out);
    else if ((unsigned)request->format > GLL_FORMAT_HSACO)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "there is no format %d", request->format);
    else
        gll_api_write_for_driver(job, request->shader, &request->options, request->format,
                                 &request->out);
    gll_text_flush(&request->out);
}

gll_status gll_shader_write(const gll_shader *shader, const gll_options *options, gll_format format,
                            gll_write_fn *write, void *context, gll_error *error)
{
    if (!shader || !write)
        return gll_api_null_argument(error, __func__);
    shader_request request = {
        .shader = shader,
        .format = format,
        .out = {.write = write, .context = context},
    };
    if (!gll_api_read_options(&request.options, options, error))
        return GLL_ERROR_ARGUMENT;
    return gll_job_run_once(request.options.memory_limit, write_shader, &request, error);
}

static void clone(gll_job *job, void *context)
{
    shader_request *request = context;
    gll_api_require_usable(job, request->shader);
    request->changed = gll_ir_clone(job, request->shader);
}

gll_status gll_shader_clone(const gll_shader *shader, gll_shader **copy, gll_error *error)
{
    if (copy)
        *copy = NULL;
    if (!shader || !copy)
        return gll_api_null_argument(error, __func__);
    shader_request request = {.shader = shader};
    gll_status status = gll_api_create(shader->job->memory_limit, clone, &request, error);
    *copy = request.changed;
    return status;
}

static void validate(gll_job *job, void *context)
{
    const shader_request *request = context;
    gll_api_require_usable(job, request->shader);
    job->source = request->shader->job->source;
    gll_ir_validate(job, request->shader);
}

gll_status gll_shader_validate(const gll_shader *shader, gll_error *error)
{
    if (!shader)
        return gll_api_null_argument(error, __func__);
    return gll_job_run_once(0, validate, &(shader_request){.shader = shader}, error);
}

gll_stage gll_shader_stage(const gll_shader *shader)
{
    return shader ? shader->stage : GLL_STAGE_UNKNOWN;
}

bool gll_shader_get_layout(const gll_shader *shader, const char *name, uint32_t *number)
{
    return gll_api_get_setting(shader ? shader->settings : NULL, name, number);
}

bool gll_shader_get_group_size(const gll_shader *shader, uint32_t size[3])
{
    if (!shader || !size || !shader->group_size[0])
        return false;
    memcpy(size, shader->group_size, sizeof shader->group_size);
    return true;
}

void gll_shader_free(gll_shader *shader)
{
    if (shader)
        gll_job_destroy(shader->job);
}
