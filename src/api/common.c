/* Plumbing for entry points, and what the library says about itself. */
#include "api/api.h"

gll_status gll_api_null_argument(gll_error *error, const char *function)
{
    return gll_error_set(error, GLL_ERROR_ARGUMENT, "%s: an argument is null", function);
}

gll_status gll_api_create(size_t memory_limit, util_work_fn *work, void *context, gll_error *error)
{
    gll_job *job = gll_job_create(memory_limit);
    if (!job)
        return gll_error_set(error, GLL_ERROR_OUT_OF_MEMORY, "out of memory");
    gll_status status = gll_job_run(job, work, context, error);
    if (status != GLL_OK)
        gll_job_destroy(job);
    return status;
}

const char *gll_version(void)
{
    return GLL_VERSION;
}

bool gll_get_pass(size_t index, gll_pass_info *info)
{
    if (index >= LOWER_PASS_COUNT)
        return false;
    const lower_pass *pass = gll_passes[index];
    gll_pass_info ours = {sizeof ours, pass->name, pass->summary, pass->accuracy};
    gll_sized_write(info, &ours, sizeof ours);
    return true;
}
