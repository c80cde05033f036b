/* Errors. A failure unwinds to the entry point that started the work, so the code between reads
 * as if nothing could fail, and allocations go unchecked. */
#ifndef GLL_UTIL_JOB_H
#define GLL_UTIL_JOB_H

#include "glsl-lower/base.h"
#include "util/array.h"

#include <setjmp.h>

/* A place in the input: a byte offset plus one in text, a word offset in SPIR-V. */
typedef uint32_t gll_location;
enum { GLL_NOWHERE = 0 };

/* Locations from `at` up to the next mark are on this line. */
typedef struct util_line_mark {
    gll_location at;
    uint32_t line;    /* 0 if no line is known */
    const char *file; /* null for the input itself */
} util_line_mark;

typedef struct util_source_map {
    UTIL_ARRAY(util_line_mark) marks; /* in ascending order */
    bool binary;                      /* locations count words, so they give no column */
    const char *name;                 /* of the input itself, where a job has several; or null */
} util_source_map;

/* The owner of one object's memory (a shader, a program) and the context of work on it. */
typedef struct gll_job {
    util_arena *arena;   /* lives as long as the job */
    util_arena *scratch; /* lives as long as the innermost gll_job_run */
    util_source_map source;
    size_t memory_used;
    size_t memory_limit; /* 0 for none */
    jmp_buf *unwind;
    gll_error failure;
} gll_job;

typedef void util_work_fn(gll_job *job, void *context);

/* Returns null when out of memory. */
gll_job *gll_job_create(size_t memory_limit);
void gll_job_destroy(gll_job *job);

/* Calls `work` in the default floating-point environment, and catches its failure. May nest.
 * If the size of `error` is wrong, `work` is not called. */
gll_status gll_job_run(gll_job *job, util_work_fn *work, void *context, gll_error *error);

/* The same, for a step of work that is running already, and so has that environment. */
gll_status gll_job_try(gll_job *job, util_work_fn *work, void *context);

/* As gll_job_run, in a job that lasts only for the call. */
gll_status gll_job_run_once(size_t memory_limit, util_work_fn *work, void *context,
                            gll_error *error);

/* Fills in the file, the line and the column, as far as they are known. */
void gll_locate(const util_source_map *source, gll_location at, gll_error *error);

/* Unwinds to the innermost gll_job_run. Never call it beneath C++ or a caller's callback. */
__attribute__((noreturn, cold, format(printf, 4, 5))) void
gll_fail(gll_job *job, gll_status status, gll_location at, const char *format, ...);

/* Unwinds with an error that a nested run or another job gave. */
__attribute__((noreturn, cold)) void gll_fail_with(gll_job *job, const gll_error *error);

/* Fills in `error` and returns `status`, for code that has no job to unwind. */
__attribute__((cold, format(printf, 3, 4))) gll_status
gll_error_set(gll_error *error, gll_status status, const char *format, ...);

#endif
