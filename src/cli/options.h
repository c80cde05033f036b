/* The table of options, for the parser of the command line. */
#ifndef GLL_CLI_OPTIONS_H
#define GLL_CLI_OPTIONS_H

#include <getopt.h>

/* Sets of subcommands. */
enum {
    TRANSLATE = 1,
    RUN = 2,
    TEST = 4,
    RENDER = 8,
    POLYFILL = 16,
    EXECUTING = RUN | TEST | RENDER,
    READING = TRANSLATE | RUN | RENDER,
    LOWERING = TRANSLATE | EXECUTING,
    EVERY = LOWERING | POLYFILL,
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

#endif
