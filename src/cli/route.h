/* What an input becomes, and where that goes. */
#ifndef GLL_CLI_ROUTE_H
#define GLL_CLI_ROUTE_H

#include "cli/arguments.h"
#include "cli/files.h"

/* A shader that is run becomes an object. */
typedef struct cli_route {
    gll_format from;
    gll_format to;
    bool is_patched; /* left to gll_translate, which changes a module only where it must */
} cli_route;

cli_route cli_route_of(const cli_arguments *arguments, const cli_input *input);

/* In a folder, an output has its input's name, with a suffix added if it is of another kind. */
char *cli_path_in_folder(const char *folder, const char *input_path, cli_route route);

bool cli_is_folder(const char *path);

/* Makes the folder if need be, calls `fill`, and returns the exit status. A new folder that a
 * failure has left empty goes again. */
int cli_fill_folder(const char *folder, int (*fill)(void *context), void *context);

#endif
