/* Bytes in, bytes out, in one call. */
#include "api/api.h"
#include "spirv/spirv.h"
#include "spirv/write/write.h"

typedef struct patch_request {
    const void *bytes;
    size_t size;
    gll_options options;
    util_text out;
    bool needs_tree; /* so nothing was written */
} patch_request;

static void patch(gll_job *job, void *context)
{
    patch_request *request = context;
    gll_api_check_input_size(job, request->size);
    const char *environment = request->options.target_env;
    lower_plan plan = gll_api_plan_of(job, &request->options);
    request->needs_tree =
        gll_plan_needs_tree(&plan) ||
        (environment && !gll_spirv_is_for(job, request->bytes, request->size, environment));
    if (request->needs_tree)
        return;
    plan.flags |= GLL_PORTABLE;
    request->out.arena = job->scratch;
    gll_spirv_patch(job, request->bytes, request->size, &request->options, &plan, &request->out);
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
    if (format == GLL_FORMAT_SPIRV && gll_detect_format(bytes, size) == GLL_FORMAT_SPIRV) {
        patch_request request = {bytes, size, .out = {.write = write, .context = context}};
        if (!gll_api_read_options(&request.options, options, error))
            return GLL_ERROR_ARGUMENT;
        gll_status status = gll_job_run_once(request.options.memory_limit, patch, &request, error);
        if (!request.needs_tree)
            return status;
    }
    if (format == GLL_FORMAT_SPIRV || format == GLL_FORMAT_GLSL) {
        gll_options reading;
        if (!gll_api_read_options(&reading, options, error))
            return GLL_ERROR_ARGUMENT;
        reading.flags |= format == GLL_FORMAT_SPIRV || !reading.target ? GLL_KEEP_CONSTANT_IDS : 0;
        gll_shader *shader;
        gll_status status = gll_shader_read(bytes, size, &reading, &shader, error);
        if (status == GLL_OK)
            status = gll_shader_write(shader, options, format, write, context, error);
        gll_shader_free(shader);
        return status;
    }

    gll_reader *reader;
    gll_status status = gll_reader_open(bytes, size, &reader, error);
    size_t count = gll_reader_shader_count(reader);
    if (count > 1 && format == GLL_FORMAT_OBJECT)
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
