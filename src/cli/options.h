/* The table of options, and where each has an effect. */
#ifndef GLL_CLI_OPTIONS_H
#define GLL_CLI_OPTIONS_H

#include "cli/route.h"

#include <getopt.h>

/* Sets of subcommands. */
enum {
    TRANSLATE = 1,
    RUN = 2,
    TEST = 4,
    RENDER = 8,
    POLYFILL = 16,
    LINK = 32,
    WRITING = TRANSLATE | LINK,
    EXECUTING = RUN | TEST | RENDER,
    READING = TRANSLATE | RUN | RENDER,
    LOWERING = TRANSLATE | EXECUTING,
    EVERY = LOWERING | LINK | POLYFILL,
};

typedef enum option_id {
#define OPTION(name, ...) OPTION_##name,
#include "cli/options.def"
#undef OPTION
    NO_OPTION
} option_id;

/* getopt_long returns an option's id plus this. */
enum { FIRST_OPTION_CODE = 256 };

extern const struct option cli_long_options[];
extern const unsigned cli_option_subcommands[];

/* Reports an option that has an effect on none of the routes. Returns the exit status. */
int cli_check_options(const cli_arguments *arguments, const cli_route *routes, size_t count);

/* A shallow copy for one input of a batch, without what is meant for inputs of other kinds. */
cli_arguments cli_arguments_for(const cli_arguments *arguments, cli_route route);

/* help.c */
void cli_print_help(void);
void cli_print_passes(void);
void cli_print_targets(void);

#endif
