/* render --compare. Each function reports a failure, and returns the exit status. */
#ifndef GLL_CLI_COMPARE_H
#define GLL_CLI_COMPARE_H

#include "cli/arguments.h"
#include "cli/execute/png_file.h"

/* Reads the picture that is expected, which must have this size. */
int compare_read(const cli_arguments *arguments, uint32_t width, uint32_t height,
                 png_file *expected);

/* `drawn` is RGBA, from the bottom row up. */
int compare_pixels(const cli_arguments *arguments, const png_file *expected, const void *drawn);

#endif
