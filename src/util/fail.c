/* Failing: a location becomes a line and a column, and the job unwinds. */
#include "util/job.h"

#include <stdarg.h>
#include <stdio.h>

void gll_locate(const util_source_map *source, gll_location at, gll_error *error)
{
    if (source->name)
        snprintf(error->file, sizeof error->file, "%s", source->name);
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
    gll_locate(&job->source, at, &error);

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
