/* The failure of a .shader_test file, which quotes the command in hand. */
#include "cli/test/replay/state.h"

#include <stdarg.h>
#include <stdio.h>

bool replay_fail(replay *r, gll_status status, const char *format, ...)
{
    enum { LONGEST_QUOTE = 160 };
    const script_command *command = r->command;
    gll_error *error = r->error;
    *error = (gll_error){.size = sizeof *error, .status = status};
    int used = 0;
    if (command) {
        int quoted = command->text_length < LONGEST_QUOTE ? command->text_length : LONGEST_QUOTE;
        used = snprintf(error->message, sizeof error->message, "%.*s: ", quoted, command->text);
        error->line = command->line;
    }

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - (size_t)used, format, arguments);
    va_end(arguments);
    return false;
}
