/* Calls glslang and the core from a job, and turns what they give into its memory and errors. */
#ifndef GLL_SOURCE_GLSLANG_CALLS_H
#define GLL_SOURCE_GLSLANG_CALLS_H

#include "source/glslang/glslang.h"
#include "util/job.h"

/* glslang sees this before a name that it would refuse. The SPIR-V has the name without it. */
#define FRONT_RENAMED "glslLower_"

/* Removes FRONT_RENAMED wherever it stands. */
void gll_front_restore_names(char *text);

typedef struct front_outcome {
    gll_status status;
    char *output; /* in the job's arena; after a failure, glslang's log */
    size_t size;
} front_outcome;

front_outcome gll_front_run(gll_job *job, const glslang_request *request);

/* The first error in the log, if there is one, with glslang's name for its file. */
gll_error gll_front_error(front_outcome outcome);

/* Gathers the output of a call into the core, beneath which nothing may unwind. */
typedef struct front_output {
    char *bytes;
    size_t size;
    size_t capacity;
} front_output;

gll_write_fn gll_front_gather;

/* Gives those bytes, terminated, to the job's arena; or fails with the call's error. */
const char *gll_front_take_output(gll_job *job, front_output *output, const gll_error *error);

#endif
