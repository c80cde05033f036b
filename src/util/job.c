/* Running work in a job. This file holds the library's only setjmp. */
#include "util/job.h"

#include "util/sized.h"

#include <fenv.h>

gll_job *gll_job_create(size_t memory_limit)
{
    gll_job *job = gll_arena_create_root(sizeof *job);
    if (!job)
        return NULL;
    job->memory_limit = memory_limit;
    job->arena = gll_arena_try_create(job, NULL);
    if (job->arena)
        return job;
    gll_job_destroy(job);
    return NULL;
}

void gll_job_destroy(gll_job *job)
{
    gll_arena_destroy_root(job);
}

static gll_status catch_failure(gll_job *job, util_work_fn *work, void *context)
{
    jmp_buf here;
    job->unwind = &here;
    if (setjmp(here))
        return job->failure.status;
    work(job, context);
    return GLL_OK; /* NOLINT(clang-analyzer-core.StackAddressEscape): the caller resets it */
}

gll_status gll_job_try(gll_job *job, util_work_fn *work, void *context)
{
    util_arena *scratch = gll_arena_try_create(job, NULL);
    if (!scratch) {
        job->failure.size = sizeof job->failure;
        return gll_error_set(&job->failure, GLL_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    jmp_buf *outer_unwind = job->unwind;
    util_arena *outer_scratch = job->scratch;
    job->scratch = scratch;

    gll_status status = catch_failure(job, work, context);

    gll_arena_destroy(scratch);
    job->scratch = outer_scratch;
    job->unwind = outer_unwind;
    return status;
}

gll_status gll_job_run(gll_job *job, util_work_fn *work, void *context, gll_error *error)
{
    if (!UTIL_HAS_VALID_SIZE(error))
        return GLL_ERROR_ARGUMENT;
    fenv_t callers_environment;
    fegetenv(&callers_environment);
    fesetenv(FE_DFL_ENV);
    gll_status status = gll_job_try(job, work, context);
    fesetenv(&callers_environment);
    if (status != GLL_OK)
        UTIL_WRITE_SIZED(error, &job->failure);
    return status;
}

gll_status gll_job_run_once(size_t memory_limit, util_work_fn *work, void *context,
                            gll_error *error)
{
    gll_job *job = gll_job_create(memory_limit);
    if (!job)
        return gll_error_set(error, GLL_ERROR_OUT_OF_MEMORY, "out of memory");
    gll_status status = gll_job_run(job, work, context, error);
    gll_job_destroy(job);
    return status;
}
