/* Bytes in, bytes out, in one call. */
#include "api/api.h"
#include "spirv/spirv.h"
#include "spirv/write/write.h"

typedef struct driver_request {
    const void *bytes;
    size_t size;
    gll_format format;
    gll_options options;
    util_text out;
} driver_request;

/* False if the module needs a tree; nothing has been written then. */
static bool try_to_patch(gll_job *job, driver_request *request)
{
    gll_api_check_input_size(job, request->size);
    const char *environment = request->options.target_env;
    lower_plan plan = gll_api_plan_of(job, &request->options);
    if ((plan.whole_passes[LOWER_int16] || plan.whole_passes[LOWER_fp16]) &&
        !gll_spirv_has_narrow_types(job, request->bytes, request->size))
        plan.whole_passes[LOWER_int16] = plan.whole_passes[LOWER_fp16] = false;
    if (gll_plan_needs_tree(&plan) ||
        (environment && !gll_spirv_is_for(job, request->bytes, request->size, environment)))
        return false;
    plan.flags |= GLL_PORTABLE;
    gll_spirv_patch(job, request->bytes, request->size, &request->options, &plan, &request->out);
    return true;
}

static void read_and_write(gll_job *job, driver_request *request)
{
    gll_options reading = request->options;
    if (request->format == GLL_FORMAT_SPIRV || !reading.target)
        reading.flags |= GLL_KEEP_CONSTANT_IDS;
    ir_shader *shader = gll_api_read_shader(job, request->bytes, request->size, &reading);
    gll_api_write_and_spoil(job, shader, &request->options, request->format, &request->out);
}

static void translate_for_driver(gll_job *job, void *context)
{
    driver_request *request = context;
    request->out.arena = job->scratch;
    bool stays_spirv = request->format == GLL_FORMAT_SPIRV &&
                       gll_detect_format(request->bytes, request->size) == GLL_FORMAT_SPIRV;
    if (!stays_spirv || !try_to_patch(job, request))
        read_and_write(job, request);
    gll_text_flush(&request->out);
}

static gll_status translate_shader(gll_shader *shader, const gll_options *options,
                                   gll_format format, gll_write_fn *write, void *context,
                                   gll_error *error)
{
    gll_status status = format == GLL_FORMAT_IR ? gll_shader_lower(shader, options, error) : GLL_OK;
    if (status == GLL_OK)
        status = gll_shader_write(shader, options, format, write, context, error);
    return status;
}

gll_status gll_translate(const void *bytes, size_t size, const gll_options *options,
                         gll_format format, gll_write_fn *write, void *context, gll_error *error)
{
    if (!bytes || !write)
        return gll_api_null_argument(error, __func__);
    if (format == GLL_FORMAT_SPIRV || format == GLL_FORMAT_GLSL) {
        driver_request request = {bytes, size, format, .out = {.write = write, .context = context}};
        if (!gll_api_read_options(&request.options, options, error))
            return GLL_ERROR_ARGUMENT;
        return gll_job_run_once(request.options.memory_limit, translate_for_driver, &request,
                                error);
    }

    gll_reader *reader;
    gll_status status = gll_reader_open(bytes, size, &reader, error);
    size_t count = gll_reader_shader_count(reader);
    if (count > 1 && (format == GLL_FORMAT_OBJECT || format == GLL_FORMAT_HSACO))
        status = gll_error_set(error, GLL_ERROR_UNSUPPORTED,
                               "an object holds one shader, but the input has %zu", count);
    for (size_t i = 0; i < count && status == GLL_OK; i++) {
        gll_shader *shader;
        status = gll_reader_get_shader(reader, i, options, &shader, error);
        if (status == GLL_OK)
            status = translate_shader(shader, options, format, write, context, error);
        gll_shader_free(shader);
    }
    gll_reader_free(reader);
    return status;
}
