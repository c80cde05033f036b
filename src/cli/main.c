/* Chooses the subcommand. */
#include "cli/commands.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct command {
    const char *name;
    unsigned bit;
    int (*run)(const cli_arguments *arguments);
} COMMANDS[] = {
    {"run", RUN, cli_run},          {"test", TEST, cli_test},
    {"render", RENDER, cli_render}, {"polyfill", POLYFILL, cli_polyfill},
    {"link", LINK, cli_link},       {"", TRANSLATE, cli_translate},
};

static void end_without_memory(void)
{
    temporary_remove_all();
    cli_error(CLI_BAD_INPUT, "out of memory");
}

int main(int argc, char **argv)
{
    at_quick_exit(end_without_memory);
    const struct command *command = COMMANDS;
    while (*command->name && (argc < 2 || strcmp(command->name, argv[1]) != 0))
        command++;
    int skipped = *command->name != '\0';

    cli_arguments arguments;
    bool done = false;
    int status = cli_parse_arguments(command->name, command->bit, argc - skipped, argv + skipped,
                                     &arguments, &done);
    if (status == CLI_SUCCESS && !done)
        status = command->run(&arguments);
    temporary_remove_all();
    cli_arguments_free(&arguments);

    if ((fflush(stdout) != 0 || ferror(stdout)) && status == CLI_SUCCESS)
        return cli_error(CLI_BAD_INPUT, "cannot write to standard output: %s", strerror(errno));
    return status;
}
