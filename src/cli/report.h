/* What the library says of an input, on standard error, in one piece even from many threads. */
#ifndef GLL_CLI_REPORT_H
#define GLL_CLI_REPORT_H

#include "cli/files.h"
#include "glsl-lower/shader.h"

/* Prints "file:line:column: error: cause", the line and a caret. Returns the exit status. */
int cli_report(const cli_input *input, const gll_error *error);
void cli_warn(const cli_input *input, const gll_error *warning);

#endif
