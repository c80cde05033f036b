/* Outputs. Each function reports its own failure, and returns the exit status. */
#ifndef GLL_CLI_OUTPUT_H
#define GLL_CLI_OUTPUT_H

#include <stdio.h>

/* A file appears whole or not at all, and only once every input is known. Standard output, a device
 * or a pipe is written at once. An output lasts until the command ends. */
typedef struct cli_output cli_output;

/* Refuses a path that leads to an input or to another output; null or "-" is standard output.
 * `source` says what it is made from, and must last. Call it while no other thread runs. */
int cli_output_plan(const char *path, const char *source, cli_output **planned);

int cli_output_open(cli_output *output, FILE **stream);

/* `status` is the writer's own, and only an output that succeeded will appear. */
int cli_output_close(cli_output *output, int status);

/* Opens, writes and closes. */
int cli_output_write(cli_output *output, const void *data, size_t size);

/* Makes the files appear, unless an output has turned out to be an input. */
int cli_publish_outputs(void);

#endif
