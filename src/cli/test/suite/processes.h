/* Work in other processes, so that a piece that crashes or runs away takes no other with it. */
#ifndef GLL_CLI_PROCESSES_H
#define GLL_CLI_PROCESSES_H

#include "cli/files.h"

#include <stdint.h>

typedef struct process_result {
    size_t index;
    double seconds;
    cli_bytes reply;
    char accident[80]; /* empty, or why there is no reply: "crashed: Segmentation fault" */
} process_result;

typedef struct process_job {
    size_t count;
    uint32_t processes;
    uint32_t seconds_each; /* of processor time */
    void *context;
    void (*work)(void *context, size_t index, cli_bytes *reply); /* in a copy of this process */
    void (*finish)(void *context, const process_result *result); /* here, in any order */
} process_job;

/* Does the work for each index below the count. Reports a failure, and returns the exit status. */
int processes_run(const process_job *job);

#endif
