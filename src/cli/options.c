/* Where each option has an effect. */
#include "cli/options.h"

#include "cli/cli.h"

#include <assert.h>

static_assert(NO_OPTION <= 64, "cli_arguments.given has a bit for each option");

const struct option cli_long_options[] = {
#define OPTION(name, spelling, argument, ...)                                                      \
    {spelling, (argument) ? required_argument : no_argument, NULL,                                 \
     FIRST_OPTION_CODE + OPTION_##name},
#include "cli/options.def"
#undef OPTION
    {0}};

const unsigned cli_option_subcommands[] = {
#define OPTION(name, spelling, argument, subcommands, needs) subcommands,
#include "cli/options.def"
#undef OPTION
};

/* Sets of formats. */
enum {
    ANY = -1,
    GLSL = 1 << GLL_FORMAT_GLSL,
    SPIRV = 1 << GLL_FORMAT_SPIRV,
    DAG = 1 << GLL_FORMAT_DAG,
    CODE = 1 << GLL_FORMAT_ASSEMBLY | 1 << GLL_FORMAT_OBJECT,
};

typedef struct need {
    int inputs;
    int outputs;
    const char *words;
} need;

static const need NEEDS_NOTHING = {ANY, ANY, NULL};
static const need NEEDS_GLSL = {GLSL, ANY, "GLSL input"};
static const need NEEDS_MODULE = {GLSL | SPIRV, ANY, "GLSL or SPIR-V input"};
static const need NEEDS_COMPILING = {ANY, DAG | CODE, "dag, asm or obj output"};
static const need NEEDS_MACHINE_CODE = {ANY, CODE, "asm or obj output"};

static const need *const NEEDS[] = {
#define OPTION(name, spelling, argument, subcommands, needs) &NEEDS_##needs,
#include "cli/options.def"
#undef OPTION
};

static bool suits(option_id id, cli_route route)
{
    return NEEDS[id]->inputs & 1 << route.from && NEEDS[id]->outputs & 1 << route.to;
}

int cli_check_options(const cli_arguments *arguments, const cli_route *routes, size_t count)
{
    for (option_id id = 0; id < NO_OPTION; id++) {
        bool is_idle = arguments->given >> id & 1;
        for (size_t i = 0; i < count && is_idle; i++)
            is_idle = !suits(id, routes[i]);
        if (is_idle)
            return cli_error(CLI_WRONG_CALL, "--%s has no effect without %s",
                             cli_long_options[id].name, NEEDS[id]->words);
    }
    return CLI_SUCCESS;
}

cli_arguments cli_arguments_for(const cli_arguments *arguments, cli_route route)
{
    cli_arguments own = *arguments;
    if (!suits(OPTION_ENTRY, route))
        own.options.entry = NULL;
    if (!suits(OPTION_SPECIALIZE, route))
        own.options.constants = NULL;
    return own;
}
