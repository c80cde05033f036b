/* The command line. */
#include "cli/cli.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Which subcommands take an option. */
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

/*         name             spelling           argument           subcommands */
#define OPTIONS(X)                                                                                 \
    X(PASSES, "passes", required_argument, LOWERING)                                               \
    X(TARGET, "target", required_argument, EVERY)                                                  \
    X(EMIT, "emit", required_argument, TRANSLATE)                                                  \
    X(OUTPUT, "output", required_argument, TRANSLATE | RENDER | POLYFILL)                          \
    X(RELAXED, "relaxed", no_argument, LOWERING)                                                   \
    X(PORTABLE, "portable", no_argument, EVERY)                                                    \
    X(SELF_CHECK, "self-check", no_argument, LOWERING)                                             \
    X(REGISTERS, "registers", required_argument, LOWERING)                                         \
    X(STATS, "stats", no_argument, LOWERING)                                                       \
    X(REPEAT, "repeat", required_argument, LOWERING)                                               \
    X(THREADS, "threads", required_argument, LOWERING)                                             \
    X(STAGE, "stage", required_argument, READING)                                                  \
    X(ENTRY, "entry", required_argument, READING)                                                  \
    X(GROUP_SIZE, "group-size", required_argument, READING)                                        \
    X(DEFINE, "define", required_argument, READING)                                                \
    X(INCLUDE, "include-folder", required_argument, READING)                                       \
    X(VULKAN, "vulkan", no_argument, READING)                                                      \
    X(SPECIALIZE, "specialize", required_argument, READING)                                        \
    X(COUNT, "count", required_argument, RUN)                                                      \
    X(GROUPS, "groups", required_argument, RUN)                                                    \
    X(SET, "set", required_argument, RUN | RENDER)                                                 \
    X(LOAD, "load", required_argument, RUN | RENDER)                                               \
    X(SIZE, "size", required_argument, RUN | RENDER)                                               \
    X(SAVE, "save", required_argument, RUN)                                                        \
    X(LOOP_BUDGET, "loop-budget", required_argument, EXECUTING)                                    \
    X(VIA_SPIRV, "via-spirv", no_argument, TEST)                                                   \
    X(EXPECT_FAILURES, "expect-failures", required_argument, TEST)                                 \
    X(VERBOSE, "verbose", no_argument, TEST)                                                       \
    X(PREFIX, "prefix", required_argument, POLYFILL)                                               \
    X(LIST_PASSES, "list-passes", no_argument, EVERY)                                              \
    X(LIST_TARGETS, "list-targets", no_argument, EVERY)                                            \
    X(VERSION, "version", no_argument, EVERY)                                                      \
    X(HELP, "help", no_argument, EVERY)

#define AS_ENUM(name, spelling, argument, commands) OPTION_##name,
#define AS_GETOPT(name, spelling, argument, commands)                                              \
    {spelling, argument, NULL, FIRST_CODE + OPTION_##name},
#define AS_COMMANDS(name, spelling, argument, commands) commands,

typedef enum option_id { OPTIONS(AS_ENUM) NO_OPTION } option_id;
enum { FIRST_CODE = 256, MOST_THREADS = 1024 };
static const struct option LONG_OPTIONS[] = {OPTIONS(AS_GETOPT){0}};
static const unsigned TAKEN_BY[] = {OPTIONS(AS_COMMANDS)};

static option_id option_of_code(int code)
{
    switch (code) {
    case 'o': return OPTION_OUTPUT;
    case 'D': return OPTION_DEFINE;
    case 'I': return OPTION_INCLUDE;
    case 'h': return OPTION_HELP;
    default: return code >= FIRST_CODE ? (option_id)(code - FIRST_CODE) : NO_OPTION;
    }
}

static void add(cli_list *list, const char *item)
{
    list->items = cli_reallocate(list->items, list->count + 1, sizeof item);
    list->items[list->count++] = item;
}

/* Reads a decimal or 0x number and moves past it. */
static bool take_number(const char **text, uint64_t highest, uint64_t *number)
{
    const char *start = *text;
    char *end;
    errno = 0;
    *number = strtoull(start, &end, start[0] == '0' && (start[1] | 0x20) == 'x' ? 16 : 10);
    *text = end;
    return *start >= '0' && *start <= '9' && errno == 0 && *number <= highest;
}

static int read_number(option_id id, const char *text, uint32_t lowest, uint32_t highest,
                       uint32_t *result)
{
    const char *rest = text;
    uint64_t number;
    if (!take_number(&rest, highest, &number) || *rest || number < lowest)
        return cli_error(CLI_WRONG_CALL, "--%s takes a number from %u to %u, not '%s'",
                         LONG_OPTIONS[id].name, lowest, highest, text);
    *result = (uint32_t)number;
    return CLI_SUCCESS;
}

static int read_extents(option_id id, const char *text, uint32_t extents[3])
{
    const char *rest = text;
    extents[1] = extents[2] = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t number;
        if (!take_number(&rest, UINT32_MAX, &number) || number == 0)
            break;
        extents[axis] = (uint32_t)number;
        if (*rest == '\0')
            return CLI_SUCCESS;
        if (*rest++ != ',')
            break;
    }
    return cli_error(CLI_WRONG_CALL, "--%s takes X,Y,Z, each from 1, not '%s'",
                     LONG_OPTIONS[id].name, text);
}

static int read_format(const char *text, cli_arguments *arguments)
{
    static const char *const NAMES[] = {"ir", "spirv", "glsl", "dag", "asm", "obj"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        if (!strcmp(text, NAMES[i])) {
            arguments->format = (gll_format)i;
            arguments->has_format = true;
            return CLI_SUCCESS;
        }
    }
    return cli_error(CLI_WRONG_CALL, "--emit takes ir, spirv, glsl, dag, asm or obj, not '%s'",
                     text);
}

static int read_stage(const char *text, gll_stage *stage)
{
    *stage = cli_stage_named(text);
    if (*stage == GLL_STAGE_UNKNOWN)
        return cli_error(CLI_WRONG_CALL,
                         "--stage takes vert, tesc, tese, geom, frag or comp, not '%s'", text);
    return CLI_SUCCESS;
}

/* An option that is given several times adds to its list, which has commas between. */
static void join(const char **list, const char *more)
{
    size_t used = *list ? strlen(*list) : 0, size = strlen(more) + 2;
    char *all = cli_reallocate((void *)*list, used + size, 1);
    snprintf(all + used, size, "%s%s", used ? "," : "", more);
    *list = all;
}

static int apply(cli_arguments *a, option_id id, const char *text)
{
    switch (id) {
    case OPTION_PASSES: join(&a->options.passes, text); break;
    case OPTION_TARGET: a->options.target = text; break;
    case OPTION_EMIT: return read_format(text, a);
    case OPTION_OUTPUT: a->output = text; break;
    case OPTION_RELAXED: a->options.flags |= GLL_RELAXED; break;
    case OPTION_PORTABLE: a->options.flags |= GLL_PORTABLE; break;
    case OPTION_SELF_CHECK: a->options.flags |= GLL_SELF_CHECK; break;
    case OPTION_REGISTERS: return read_number(id, text, 1, 256, &a->options.register_limit);
    case OPTION_STATS: a->stats = true; break;
    case OPTION_REPEAT: return read_number(id, text, 1, UINT32_MAX, &a->repeat);
    case OPTION_THREADS: return read_number(id, text, 1, MOST_THREADS, &a->threads);
    case OPTION_STAGE: return read_stage(text, &a->options.stage);
    case OPTION_ENTRY: a->options.entry = text; break;
    case OPTION_GROUP_SIZE: return read_extents(id, text, a->options.group_size);
    case OPTION_DEFINE: add(&a->defines, text); break;
    case OPTION_INCLUDE: add(&a->include_folders, text); break;
    case OPTION_VULKAN: a->vulkan = true; break;
    case OPTION_SPECIALIZE: join(&a->options.constants, text); break;
    case OPTION_COUNT: a->has_count = true; return read_number(id, text, 0, UINT32_MAX, &a->count);
    case OPTION_GROUPS: return read_extents(id, text, a->groups);
    case OPTION_SET: add(&a->sets, text); break;
    case OPTION_LOAD: add(&a->loads, text); break;
    case OPTION_SIZE: add(&a->sizes, text); break;
    case OPTION_SAVE: add(&a->saves, text); break;
    case OPTION_LOOP_BUDGET: return read_number(id, text, 1, UINT32_MAX, &a->loop_budget);
    case OPTION_VIA_SPIRV: a->via_spirv = true; break;
    case OPTION_EXPECT_FAILURES: a->expected_failures = text; break;
    case OPTION_VERBOSE: a->verbose = true; break;
    case OPTION_PREFIX: a->prefix = text; break;
    case OPTION_LIST_PASSES: cli_print_passes(); break;
    case OPTION_LIST_TARGETS: cli_print_targets(); break;
    case OPTION_VERSION: printf("glsl-lower %s\n", gll_version()); break;
    case OPTION_HELP: cli_print_help(); break;
    case NO_OPTION: break;
    }
    return CLI_SUCCESS;
}

static int check_names(cli_arguments *arguments)
{
    gll_error error = {.size = sizeof error};
    if (gll_options_check(&arguments->options, &error) != GLL_OK)
        return cli_error(CLI_WRONG_CALL, "%s", error.message);
    gll_target_info target = {.size = sizeof target};
    for (size_t i = 0; arguments->options.target && gll_get_target(i, &target); i++) {
        if (!strcmp(target.name, arguments->options.target))
            arguments->target_kind = target.kind;
    }
    return CLI_SUCCESS;
}

static unsigned command_bit(const char *command)
{
    return !strcmp(command, "run")        ? RUN
           : !strcmp(command, "test")     ? TEST
           : !strcmp(command, "render")   ? RENDER
           : !strcmp(command, "polyfill") ? POLYFILL
                                          : TRANSLATE;
}

static int report_wrong_option(int code, const char *word)
{
    if (code == ':')
        return cli_error(CLI_WRONG_CALL, "%s needs a value", word);
    if (optopt > 0 && optopt < FIRST_CODE)
        return cli_error(CLI_WRONG_CALL, "unknown option '-%c'; see glsl-lower --help", optopt);
    return cli_error(CLI_WRONG_CALL, "%s '%s'; see glsl-lower --help",
                     optopt ? "no value belongs to" : "unknown option", word);
}

int cli_parse_arguments(const char *command, int count, char **words, cli_arguments *arguments,
                        bool *done)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    unsigned bit = command_bit(command);
    *arguments = (cli_arguments){
        .options = {.size = sizeof arguments->options, .target = bit & EXECUTING ? "host" : NULL},
        .repeat = 1,
        .threads = cores > 1 ? (uint32_t)cores : 1,
    };

    for (int code; (code = getopt_long(count, words, ":o:D:I:h", LONG_OPTIONS, NULL)) != -1;) {
        option_id id = option_of_code(code);
        if (id == NO_OPTION)
            return report_wrong_option(code, words[optind - 1]);
        if (!(TAKEN_BY[id] & bit))
            return cli_error(CLI_WRONG_CALL, "--%s is no option of 'glsl-lower%s%s'; see --help",
                             LONG_OPTIONS[id].name, *command ? " " : "", command);
        int status = apply(arguments, id, optarg);
        *done = id >= OPTION_LIST_PASSES;
        if (status != CLI_SUCCESS || *done)
            return status;
    }
    for (int i = optind; i < count; i++)
        add(&arguments->inputs, words[i]);

    int status = check_names(arguments);
    if (status == CLI_SUCCESS && arguments->inputs.count == 0 && bit != POLYFILL)
        return cli_error(CLI_WRONG_CALL, "no input given; see glsl-lower --help");
    if (status == CLI_SUCCESS && bit & EXECUTING && arguments->target_kind == GLL_TARGET_GLSL)
        return cli_error(CLI_WRONG_CALL, "'%s' needs a target that runs, and '%s' gives GLSL",
                         command, arguments->options.target);
    return status;
}

void cli_arguments_free(cli_arguments *arguments)
{
    const cli_list lists[] = {arguments->inputs, arguments->defines, arguments->include_folders,
                              arguments->sets,   arguments->loads,   arguments->sizes,
                              arguments->saves};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        free(lists[i].items);
    free((void *)arguments->options.passes);
    free((void *)arguments->options.constants);
}
