/* Where each option has an effect. */
#include "cli/options.h"

#include "cli/message.h"
#include "glsl-lower/adapters.h"

#include <assert.h>
#include <string.h>

static_assert(NO_OPTION <= 64, "cli_arguments.given has a bit for each option");

const struct option cli_long_options[] = {
#define OPTION(name, spelling, letter, value, ...)                                                 \
    {spelling, sizeof(value) > 1 ? required_argument : no_argument, NULL,                          \
     FIRST_OPTION_CODE + OPTION_##name},
#include "cli/options.def"
#undef OPTION
    {0}};

const unsigned cli_option_subcommands[] = {
#define OPTION(name, spelling, letter, value, subcommands, ...) subcommands,
#include "cli/options.def"
#undef OPTION
};

/* Sets of formats. */
enum {
    ANY = -1,
    IR = 1 << GLL_FORMAT_IR,
    GLSL = 1 << GLL_FORMAT_GLSL,
    SPIRV = 1 << GLL_FORMAT_SPIRV,
    DAG = 1 << GLL_FORMAT_DAG_INVOCATION | 1 << GLL_FORMAT_DAG_VECTOR | 1 << GLL_FORMAT_DAG,
    CODE = 1 << GLL_FORMAT_ASSEMBLY | 1 << GLL_FORMAT_OBJECT | 1 << GLL_FORMAT_HSACO,
};

typedef struct need {
    int inputs;
    int outputs;
    const char *words;
} need;

static const need NEEDS_NOTHING = {ANY, ANY, NULL};
static const need NEEDS_GLSL = {GLSL, ANY, "GLSL input"};
static const need NEEDS_MODULE = {GLSL | SPIRV, ANY, "GLSL or SPIR-V input"};
static const need NEEDS_DRIVER = {ANY, GLSL | SPIRV, "GLSL or SPIR-V output"};
static const need NEEDS_GLSL_OUTPUT = {ANY, GLSL, "GLSL output"};
static const need NEEDS_SPIRV_OUTPUT = {ANY, SPIRV, "SPIR-V output, or GLSL for Vulkan"};
static const need NEEDS_COMPILING = {ANY, DAG | CODE, "dag, asm, obj or hsaco output"};
static const need NEEDS_MACHINE_CODE = {ANY, CODE, "asm, obj or hsaco output"};

static const need *const NEEDS[] = {
#define OPTION(name, spelling, letter, value, subcommands, needs, ...) &NEEDS_##needs,
#include "cli/options.def"
#undef OPTION
};

static const need *need_of(const cli_arguments *arguments, option_id id)
{
    const char *environment = arguments->options.target_env;
    bool is_for_vulkan =
        environment ? strcmp(environment, "opengl") != 0 : arguments->glsl_flags & GLL_GLSL_VULKAN;
    if (id == OPTION_AUTO_LOCATIONS && (!is_for_vulkan || arguments->options.target))
        return &NEEDS_SPIRV_OUTPUT;
    const char *passes = arguments->options.passes;
    if (id == OPTION_RELAXED && passes && strstr(passes, "fp16"))
        return &NEEDS_NOTHING;
    return NEEDS[id];
}

static bool suits(const need *n, cli_route route)
{
    return n->inputs & 1 << route.from && n->outputs & 1 << route.to;
}

/* A GL target is a version of OpenGL's GLSL. */
static int check_gl_target(const cli_arguments *arguments, cli_route route)
{
    const gll_options *options = &arguments->options;
    if (arguments->target_kind != GLL_TARGET_GLSL || route.to != GLL_FORMAT_GLSL)
        return CLI_SUCCESS;
    if (options->glsl_version)
        return cli_error(CLI_WRONG_CALL, "--glsl-version has no effect with --target=%s",
                         options->target);
    if (options->target_env && strcmp(options->target_env, "opengl") != 0)
        return cli_error(CLI_WRONG_CALL, "--target=%s gives GLSL for OpenGL, not for %s",
                         options->target, options->target_env);
    return CLI_SUCCESS;
}

int cli_check_options(const cli_arguments *arguments, const cli_route *routes, size_t count)
{
    for (option_id id = 0; id < NO_OPTION; id++) {
        const need *n = need_of(arguments, id);
        bool is_idle = arguments->given >> id & 1;
        for (size_t i = 0; i < count && is_idle; i++)
            is_idle = !suits(n, routes[i]);
        if (is_idle)
            return cli_error(CLI_WRONG_CALL, "--%s has no effect without %s",
                             cli_long_options[id].name, n->words);
    }
    return check_gl_target(arguments, routes[0]);
}

cli_arguments cli_arguments_for(const cli_arguments *arguments, cli_route route)
{
    cli_arguments own = *arguments;
    if (!suits(NEEDS[OPTION_ENTRY], route))
        own.options.entry = NULL;
    if (!suits(NEEDS[OPTION_SPECIALIZE], route))
        own.options.constants = NULL;
    if (route.to == GLL_FORMAT_SPIRV || (route.to == GLL_FORMAT_GLSL && !own.options.target))
        own.options.flags |= GLL_KEEP_CONSTANT_IDS;
    return own;
}
