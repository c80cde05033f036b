/* Reads PNG files of every kind as 8-bit RGBA, and writes that. */
#ifndef GLL_CLI_PNG_FILE_H
#define GLL_CLI_PNG_FILE_H

#include "cli/output.h"

#include <stdint.h>

typedef struct png_file {
    uint32_t width;
    uint32_t height;
    uint8_t (*pixels)[4]; /* from the top row down; from malloc, and null after a failure */
} png_file;

/* Values are taken as they are stored, whatever the file says of gamma. Reports a failure, and
 * returns the exit status. */
int png_file_read(const char *path, png_file *file);

/* Here the rows run from the bottom up, as they are drawn. The output is not yet published. */
int png_file_write(cli_output *output, uint32_t width, uint32_t height, const void *pixels);

#endif
