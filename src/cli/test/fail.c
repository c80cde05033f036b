/* Formats a command's failure. */
#include "cli/test/fail.h"

#include <stdarg.h>
#include <stdio.h>

bool test_fail(gll_error *error, const char *format, ...)
{
    *error = (gll_error){.size = sizeof *error, .status = GLL_ERROR_INVALID};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}
