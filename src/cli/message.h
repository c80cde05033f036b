/* Exit statuses, and messages on standard error, each in one piece even from many threads. */
#ifndef GLL_CLI_MESSAGE_H
#define GLL_CLI_MESSAGE_H

#include "cli/files.h"
#include "glsl-lower/shader.h"

#include <stdio.h>

enum { CLI_SUCCESS = 0, CLI_BAD_INPUT = 1, CLI_WRONG_CALL = 2 };

/* Prints "glsl-lower: error: ..." and returns `status`. */
__attribute__((format(printf, 2, 3))) int cli_error(int status, const char *format, ...);

/* "3 of 10 tests", on a line that must be cleared before anything else is printed. */
void cli_show_progress(size_t finished, size_t count, const char *label);
void cli_clear_progress(void);

/* report.c. Prints "file:line:column: error: cause", its line and a caret; returns the status. */
int cli_report(const cli_input *input, const gll_error *error);
void cli_warn(const cli_input *input, const gll_error *warning);

#endif
