/* Entry points and unwinding. This file holds the library's only setjmp. */
#include "util/job.h"

#include "util/sized.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

gll_status gll_job_run(gll_job *job, util_work_fn *work, void *context, gll_error *error)
{
    if (!UTIL_HAS_VALID_SIZE(error))
        return GLL_ERROR_ARGUMENT;
    util_arena *scratch = gll_arena_try_create(job, NULL);
    if (!scratch) {
        job->failure.size = sizeof job->failure;
        gll_error_set(&job->failure, GLL_ERROR_OUT_OF_MEMORY, "out of memory");
        UTIL_WRITE_SIZED(error, &job->failure);
        return job->failure.status;
    }

    jmp_buf *outer_unwind = job->unwind;
    util_arena *outer_scratch = job->scratch;
    fenv_t callers_environment;
    fegetenv(&callers_environment);
    fesetenv(FE_DFL_ENV);
    job->scratch = scratch;

    gll_status status = catch_failure(job, work, context);

    gll_arena_destroy(scratch);
    job->scratch = outer_scratch;
    job->unwind = outer_unwind;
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

static void locate(const util_source_map *source, gll_location at, gll_error *error)
{
    uint32_t count = source->marks.count;
    while (count > 0 && source->marks.items[count - 1].at > at)
        count--;
    if (at == GLL_NOWHERE || count == 0)
        return;

    const util_line_mark *mark = &source->marks.items[count - 1];
    error->line = mark->line;
    error->column = source->binary ? 0 : at - mark->at + 1;
    if (mark->file)
        snprintf(error->file, sizeof error->file, "%s", mark->file);
}

void gll_fail(gll_job *job, gll_status status, gll_location at, const char *format, ...)
{
    gll_error error = {.size = sizeof error, .status = status};
    locate(&job->source, at, &error);

    int used = 0;
    if (job->source.binary && at != GLL_NOWHERE && error.line == 0)
        used = snprintf(error.message, sizeof error.message, "word %u: ", at);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message + used, sizeof error.message - (size_t)used, format, arguments);
    va_end(arguments);
    gll_fail_with(job, &error);
}

void gll_fail_with(gll_job *job, const gll_error *error)
{
    job->failure = *error;
    longjmp(*job->unwind, 1);
}

gll_status gll_error_set(gll_error *error, gll_status status, const char *format, ...)
{
    gll_error ours = {.size = sizeof ours, .status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ours.message, sizeof ours.message, format, arguments);
    va_end(arguments);
    return UTIL_WRITE_SIZED(error, &ours) ? status : GLL_ERROR_ARGUMENT;
}
