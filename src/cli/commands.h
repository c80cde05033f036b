/* The subcommands. Each returns the exit status. */
#ifndef GLL_CLI_COMMANDS_H
#define GLL_CLI_COMMANDS_H

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/route.h"

int cli_translate(const cli_arguments *arguments);
int cli_link(const cli_arguments *arguments);
int cli_run(const cli_arguments *arguments);
int cli_test(const cli_arguments *arguments);
int cli_render(const cli_arguments *arguments);
int cli_polyfill(const cli_arguments *arguments);

/* The main job for one input: writes it, or reports why not. `reflection` may be null. */
int cli_translate_input(const cli_arguments *arguments, const cli_input *input, cli_route route,
                        cli_output *output, cli_output *reflection);

#endif
