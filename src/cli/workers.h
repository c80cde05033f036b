/* Work on several threads. */
#ifndef GLL_CLI_WORKERS_H
#define GLL_CLI_WORKERS_H

#include <stddef.h>
#include <stdint.h>

/* Calls `work` for each index below `count`, on up to `threads` threads, this one among them. With
 * a `label` ("tests"), a terminal shows the progress. */
typedef void cli_work_fn(void *context, size_t index);
void cli_for_each(uint32_t threads, size_t count, const char *label, cli_work_fn *work,
                  void *context);

#endif
