/* The command line. */
#include "cli/arguments.h"

#include "cli/glsl.h"
#include "cli/message.h"
#include "cli/options.h"
#include "pipeline/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_THREADS = 1024, A_MINUTE = 60, A_DAY = 24 * 60 * 60 };

static option_id option_of_code(int code)
{
    static const char LETTERS[] = {
#define OPTION(name, spelling, letter, ...) letter,
#include "cli/options.def"
#undef OPTION
    };
    if (code >= FIRST_OPTION_CODE)
        return (option_id)(code - FIRST_OPTION_CODE);
    const char *found = memchr(LETTERS, code, sizeof LETTERS);
    return found ? (option_id)(found - LETTERS) : NO_OPTION;
}

static void add(cli_list *list, const char *item)
{
    list->items = must_grow(list->items, list->count, sizeof item);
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
                         cli_long_options[id].name, lowest, highest, text);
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
                     cli_long_options[id].name, text);
}

static int read_format(const char *text, cli_arguments *arguments)
{
    static const char *const NAMES[] = {"ir",  "spirv",          "glsl",       "dag",  "asm",
                                        "obj", "dag-invocation", "dag-vector", "hsaco"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        if (!strcmp(text, NAMES[i])) {
            arguments->format = (gll_format)i;
            arguments->has_format = true;
            return CLI_SUCCESS;
        }
    }
    return cli_error(CLI_WRONG_CALL,
                     "--emit takes ir, spirv, glsl, dag-invocation, dag-vector, dag, asm, obj or "
                     "hsaco, not '%s'",
                     text);
}

static int read_writer(const char *text, gll_format *format)
{
    if (strcmp(text, "spirv") != 0 && strcmp(text, "glsl") != 0)
        return cli_error(CLI_WRONG_CALL, "--via-writer takes spirv or glsl, not '%s'", text);
    *format = *text == 's' ? GLL_FORMAT_SPIRV : GLL_FORMAT_GLSL;
    return CLI_SUCCESS;
}

static int read_interleave(const char *text, uint32_t *vectors)
{
    if (strlen(text) != 1 || !strchr("124", *text))
        return cli_error(CLI_WRONG_CALL, "--interleave takes 1, 2 or 4, not '%s'", text);
    *vectors = (uint32_t)(*text - '0');
    return CLI_SUCCESS;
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
    char *all = *list ? must_format("%s,%s", *list, more) : must_format("%s", more);
    free((void *)*list);
    *list = all;
}

static int apply(cli_arguments *a, option_id id, const char *text)
{
    switch (id) {
    case OPTION_PASSES: join(&a->options.passes, text); break;
    case OPTION_TARGET: a->options.target = text; break;
    case OPTION_EMIT: return read_format(text, a);
    case OPTION_OUTPUT: a->output = text; break;
    case OPTION_TARGET_ENV: a->options.target_env = text; break;
    case OPTION_GLSL_VERSION: a->options.glsl_version = text; break;
    case OPTION_AUTO_LOCATIONS: a->options.flags |= GLL_AUTO_LOCATIONS; break;
    case OPTION_STRICT: a->glsl_flags |= GLL_GLSL_STRICT; break;
    case OPTION_REFLECT: a->reflection = text; break;
    case OPTION_DEPFILE: a->depfile = text; break;
    case OPTION_RELAXED: a->options.flags |= GLL_RELAXED; break;
    case OPTION_PORTABLE: a->options.flags |= GLL_PORTABLE; break;
    case OPTION_SELF_CHECK: a->options.flags |= GLL_SELF_CHECK; break;
    case OPTION_REGISTERS: return read_number(id, text, 1, 256, &a->options.register_limit);
    case OPTION_INTERLEAVE: return read_interleave(text, &a->options.interleave);
    case OPTION_SUBGROUP_SIZE: return read_number(id, text, 4, 64, &a->options.subgroup_size);
    case OPTION_STATS: a->stats = true; break;
    case OPTION_REPEAT: return read_number(id, text, 1, UINT32_MAX, &a->repeat);
    case OPTION_THREADS: return read_number(id, text, 1, MOST_THREADS, &a->threads);
    case OPTION_STAGE: return read_stage(text, &a->options.stage);
    case OPTION_ENTRY: a->options.entry = text; break;
    case OPTION_GROUP_SIZE: return read_extents(id, text, a->options.group_size);
    case OPTION_DEFINE: add(&a->defines, text); break;
    case OPTION_INCLUDE: add(&a->include_folders, text); break;
    case OPTION_VULKAN: a->glsl_flags |= GLL_GLSL_VULKAN; break;
    case OPTION_SPECIALIZE: join(&a->options.constants, text); break;
    case OPTION_COUNT: a->has_count = true; return read_number(id, text, 0, UINT32_MAX, &a->count);
    case OPTION_PATCH_SIZE: return read_number(id, text, 1, 1024, &a->patch_size);
    case OPTION_GROUPS: return read_extents(id, text, a->groups);
    case OPTION_SET: add(&a->sets, text); break;
    case OPTION_LOAD: add(&a->loads, text); break;
    case OPTION_SIZE: add(&a->sizes, text); break;
    case OPTION_SAVE: add(&a->saves, text); break;
    case OPTION_TEXTURE: add(&a->textures, text); break;
    case OPTION_SAMPLER: add(&a->samplers, text); break;
    case OPTION_COMPARE: a->compared = text; break;
    case OPTION_TOLERANCE: return read_number(id, text, 0, UINT8_MAX, &a->tolerance);
    case OPTION_LOOP_BUDGET: return read_number(id, text, 1, UINT32_MAX, &a->loop_budget);
    case OPTION_VIA_SPIRV: a->via_spirv = true; break;
    case OPTION_VIA_WRITER: return read_writer(text, &a->via_writer);
    case OPTION_EXPECT_FAILURES: a->expected_failures = text; break;
    case OPTION_JUNIT: a->junit = text; break;
    case OPTION_PICTURES: a->pictures = text; break;
    case OPTION_TIME_LIMIT: return read_number(id, text, 1, A_DAY, &a->time_limit);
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

static int report_wrong_option(int code, const char *word)
{
    if (code == ':')
        return cli_error(CLI_WRONG_CALL, "%s needs a value", word);
    if (optopt > 0 && optopt < FIRST_OPTION_CODE)
        return cli_error(CLI_WRONG_CALL, "unknown option '-%c'; see glsl-lower --help", optopt);
    return cli_error(CLI_WRONG_CALL, "%s '%s'; see glsl-lower --help",
                     optopt ? "no value belongs to" : "unknown option", word);
}

int cli_parse_arguments(const char *command, unsigned bit, int count, char **words,
                        cli_arguments *arguments, bool *done)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    *arguments = (cli_arguments){
        .options = {.size = sizeof arguments->options, .target = bit & EXECUTING ? "host" : NULL},
        .repeat = 1,
        .time_limit = A_MINUTE,
        .threads = cores > 1 ? (uint32_t)cores : 1,
    };

    for (int code; (code = getopt_long(count, words, ":o:D:I:h", cli_long_options, NULL)) != -1;) {
        option_id id = option_of_code(code);
        if (id == NO_OPTION)
            return report_wrong_option(code, words[optind - 1]);
        if (!(cli_option_subcommands[id] & bit))
            return cli_error(CLI_WRONG_CALL, "--%s is no option of 'glsl-lower%s%s'; see --help",
                             cli_long_options[id].name, *command ? " " : "", command);
        arguments->given |= (uint64_t)1 << id;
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
    if (status == CLI_SUCCESS && arguments->via_spirv && arguments->via_writer)
        return cli_error(CLI_WRONG_CALL, "--via-spirv and --via-writer exclude each other");
    if (status == CLI_SUCCESS && arguments->given >> OPTION_TOLERANCE & 1 && !arguments->compared)
        return cli_error(CLI_WRONG_CALL, "--tolerance has no effect without --compare");
    if (status == CLI_SUCCESS && bit & EXECUTING && arguments->target_kind == GLL_TARGET_GLSL)
        return cli_error(CLI_WRONG_CALL, "'%s' needs a target that runs, and '%s' gives GLSL",
                         command, arguments->options.target);
    return status;
}

void cli_arguments_free(cli_arguments *arguments)
{
    const cli_list lists[] = {arguments->inputs, arguments->defines,  arguments->include_folders,
                              arguments->sets,   arguments->loads,    arguments->sizes,
                              arguments->saves,  arguments->textures, arguments->samplers};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        free(lists[i].items);
    free((void *)arguments->options.passes);
    free((void *)arguments->options.constants);
}
