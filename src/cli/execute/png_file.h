/* Reads PNG files of every kind as 8-bit RGBA. */
#ifndef GLL_CLI_PNG_FILE_H
#define GLL_CLI_PNG_FILE_H

#include <stdint.h>

typedef struct png_file {
    uint32_t width;
    uint32_t height;
    uint8_t (*pixels)[4]; /* from the top row down; from malloc, and null after a failure */
} png_file;

/* Values are taken as they are stored, whatever the file says of gamma. Reports a failure, and
 * returns the exit status. */
int png_file_read(const char *path, png_file *file);

#endif
