/* Inputs, and bytes in memory. */
#ifndef GLL_CLI_FILES_H
#define GLL_CLI_FILES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct cli_bytes {
    char *data; /* from malloc; followed by a zero that `size` does not count */
    size_t size;
    size_t capacity;
} cli_bytes;

typedef struct cli_input {
    const char *name; /* the path, or "<stdin>" */
    cli_bytes bytes;
} cli_input;

/* A gll_write_fn whose context is a cli_bytes. */
bool cli_append(void *bytes, const void *data, size_t size);

const char *cli_skip_byte_order_mark(const char *text);

/* The bytes of the first character, or 0 if they are not UTF-8. */
size_t cli_utf8_length(const char *text);

/* What follows a path's last slash. */
const char *cli_file_name(const char *path);

/* Reads a file, or standard input for "-", of at most `limit` bytes, and keeps every output away
 * from it. Reports a failure. */
bool cli_read(const char *path, size_t limit, cli_input *input);

/* The same for a regular file, without the report. */
void cli_read_quietly(const char *path, size_t limit, cli_input *input);
void cli_input_free(cli_input *input);

#endif
