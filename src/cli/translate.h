/* The main job, for one input. */
#ifndef GLL_CLI_TRANSLATE_H
#define GLL_CLI_TRANSLATE_H

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/output.h"

/* Writes the input as `format`. Reports a failure, and returns the exit status. */
int cli_translate_input(const cli_arguments *arguments, const cli_input *input, gll_format format,
                        cli_output *output);

#endif
