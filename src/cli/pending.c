/* Weak stand-ins for the subcommands that are still to be linked in. */
#include "cli/cli.h"
#define PENDING(name)                                                                              \
    __attribute__((weak)) int name(const cli_arguments *arguments)                                 \
    {                                                                                              \
        (void)arguments;                                                                           \
        return cli_error(2, "not built yet");                                                      \
    }
PENDING(cli_run)
PENDING(cli_test)
PENDING(cli_render)
PENDING(cli_polyfill)
