/* What the layers say on standard error. */
#include "layer/report.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

layer_verbosity gll_layer_verbosity(void)
{
    static _Atomic layer_verbosity level;
    if (!level) {
        const char *setting = getenv("GLSL_LOWER_DEBUG");
        bool is_off = !setting || !setting[0] || strcmp(setting, "0") == 0;
        level = is_off                           ? LAYER_QUIET
                : strcmp(setting, "source") == 0 ? LAYER_SOURCES
                                                 : LAYER_REASONS;
    }
    return level;
}

/* One call of fprintf keeps the lines of several threads apart. A shader's names may hold any
 * byte, but must not end the line. */
__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments)
{
    char line[1024];
    vsnprintf(line, sizeof line, format, arguments);
    for (char *at = line; *at; at++) {
        if ((unsigned char)*at < ' ')
            *at = ' ';
    }
    fprintf(stderr, "glsl-lower: %s\n", line);
}

void gll_layer_report(const char *format, ...)
{
    if (gll_layer_verbosity() == LAYER_QUIET)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void gll_layer_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}
