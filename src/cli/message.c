/* Errors that belong to no input, and the progress line that they share a terminal with. */
#include "cli/message.h"

#include <stdarg.h>
#include <stdbool.h>

static bool progress_is_shown; /* guarded by the lock of stderr */

void cli_show_progress(size_t finished, size_t count, const char *label)
{
    flockfile(stderr);
    fprintf(stderr, "\r%zu of %zu %s", finished, count, label);
    progress_is_shown = true;
    funlockfile(stderr);
}

void cli_clear_progress(void)
{
    flockfile(stderr);
    if (progress_is_shown)
        fputs("\r\033[K", stderr);
    progress_is_shown = false;
    funlockfile(stderr);
}

int cli_error(int status, const char *format, ...)
{
    flockfile(stderr);
    cli_clear_progress();
    fputs("glsl-lower: error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    return status;
}
