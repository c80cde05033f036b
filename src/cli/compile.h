/* From an input to a stage that can run on the command's target. */
#ifndef GLL_CLI_COMPILE_H
#define GLL_CLI_COMPILE_H

#include "cli/arguments.h"
#include "cli/stats.h"
#include "pipeline/stage.h"

/* Compiles the one shader in IR text or SPIR-V, --repeat times. */
gll_status cli_compile(const cli_arguments *arguments, const cli_bytes *bytes, stage_code *code,
                       cli_stats *stats, gll_error *error);

/* The same, and opens a stage on the result. */
gll_status cli_compile_stage(const cli_arguments *arguments, const cli_bytes *bytes, stage *s,
                             cli_stats *stats, gll_error *error);

/* The same for an input of any kind, which the options must suit. Reports a failure, and returns
 * the exit status. */
int cli_compile_input(const cli_arguments *arguments, const cli_input *input, stage *s,
                      cli_stats *stats);

#endif
