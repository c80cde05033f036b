/* The subcommands. Each returns the exit status. */
#ifndef GLL_CLI_COMMANDS_H
#define GLL_CLI_COMMANDS_H

#include "cli/arguments.h"

int cli_translate(const cli_arguments *arguments);
int cli_run(const cli_arguments *arguments);
int cli_test(const cli_arguments *arguments);
int cli_render(const cli_arguments *arguments);
int cli_polyfill(const cli_arguments *arguments);

#endif
