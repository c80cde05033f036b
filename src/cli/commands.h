/* The subcommands. Each returns the exit status. */
#ifndef GLL_CLI_COMMANDS_H
#define GLL_CLI_COMMANDS_H

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/output.h"

int cli_translate(const cli_arguments *arguments);
int cli_run(const cli_arguments *arguments);
int cli_test(const cli_arguments *arguments);
int cli_render(const cli_arguments *arguments);
int cli_polyfill(const cli_arguments *arguments);

/* The main job for one input: writes it as `format`, or reports why not. */
int cli_translate_input(const cli_arguments *arguments, const cli_input *input, gll_format format,
                        cli_output *output);

#endif
