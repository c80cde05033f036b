/* Fuzzes the command: its options, and the values, pictures, headers and lists that they name. An
 * input is a command line and its files:
 *
 *     run --set x=1,2 --texture t=t.png a.frag
 *     --- a.frag
 *     #version 330 ...
 *     --- t.png
 *     ...
 *
 * A first word that is no subcommand stands for the program's name.
 * The command runs in a temporary folder, names no path outside it, and writes to /dev/null. */
#include "cli/commands.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/test/suite/suite.h"
#include "fuzz.h"
#include "pipeline/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_WORDS = 40, MOST_FILES = 8 };

static const char MARK[] = "\n--- ";
static const char NOWHERE[] = "/dev/null";

/* ---- Files ---- */

static bool stays_in_folder(const char *text)
{
    return !strchr(text, '/') && !strstr(text, "..");
}

static const char *find_mark(const char *at, const char *end)
{
    for (; (size_t)(end - at) >= strlen(MARK); at++)
        if (*at == *MARK && memcmp(at, MARK, strlen(MARK)) == 0)
            return at;
    return end;
}

/* A copy of the line at `*at`, which moves past it. */
static char *take_line(const char **at, const char *end)
{
    const char *start = *at, *stop = memchr(start, '\n', (size_t)(end - start));
    *at = stop ? stop + 1 : end;
    return must_format("%.*s", (int)((stop ? stop : end) - start), start);
}

static size_t unpack(const char *at, const char *end, char *names[MOST_FILES])
{
    size_t count = 0;
    for (at = find_mark(at, end); at < end && count < MOST_FILES; at = find_mark(at, end)) {
        at += strlen(MARK);
        char *name = take_line(&at, end);
        FILE *file = stays_in_folder(name) ? fopen(name, "wb") : NULL;
        if (!file) {
            free(name);
            continue;
        }
        fwrite(at, 1, (size_t)(find_mark(at, end) - at), file);
        fclose(file);
        names[count++] = name;
    }
    return count;
}

/* ---- The command `test`, without its processes: the target shader_test plays the scripts ---- */

/* Each line must be one tag, or a tag with text and its end. */
static bool is_plain_xml(fuzz_bytes xml)
{
    bool is_in_tag = false, is_in_quotes = false;
    for (const char *at = xml.data; *at; at++) {
        if (*at == '\n' ? is_in_tag : (unsigned char)*at < ' ')
            return false;
        if ((*at == '<' && is_in_tag) || (*at == '>' && (!is_in_tag || is_in_quotes)) ||
            (*at == '&' && at[1] != '#'))
            return false;
        is_in_tag ^= *at == '<' || *at == '>';
        is_in_quotes ^= *at == '"';
    }
    return fuzz_is_utf8(xml);
}

static void check_junit(const test_suite *suite)
{
    static FILE *file;
    file = file ? file : must_have(tmpfile());
    int descriptor = fileno(file);
    char *path = must_format("/dev/fd/%d", descriptor);
    cli_output *output;
    fuzz_require(ftruncate(descriptor, 0) == 0 && lseek(descriptor, 0, SEEK_SET) == 0 &&
                     cli_output_plan(path, "the XML", &output) == CLI_SUCCESS &&
                     suite_write_junit(suite, output) == CLI_SUCCESS,
                 "the XML is not written", NULL);
    size_t size = (size_t)lseek(descriptor, 0, SEEK_CUR);
    fuzz_bytes xml = {must_allocate(size + 1, 1), size, size + 1};
    fuzz_require(pread(descriptor, xml.data, size, 0) > 0 && is_plain_xml(xml),
                 "the report is no XML", NULL);
    free(xml.data);
    free(path);
}

/* A test's own text stands for its message. */
static int report_on_tests(const cli_arguments *arguments)
{
    test_suite suite = {0};
    int status = suite_gather(&suite, &arguments->inputs);
    if (status == CLI_SUCCESS && arguments->expected_failures)
        status = suite_expect_failures(&suite, arguments->expected_failures);
    for (test_case *test = suite.tests; test && test < suite.tests + suite.count; test++) {
        cli_input input = {0};
        cli_read_quietly(test->path, GLL_MAX_INPUT_SIZE, &input);
        test->message = input.bytes.data ? input.bytes.data : must_format("it is missing");
        test->verdict = PASSED + fuzz_choose(3);
        suite_print_test(test);
    }
    suite_print_totals(&suite);
    check_junit(&suite);
    suite_free(&suite);
    return status;
}

/* ---- The command line ---- */

static bool has_large_number(const char *text)
{
    for (; *text; text++)
        if (strspn(text, "0123456789") > 2 || strncmp(text, "0x", 2) == 0)
            return true;
    return false;
}

/* Much work is slow without being wrong. */
static bool make_quick(cli_arguments *a)
{
    a->threads = 1;
    a->repeat = a->repeat > 1 ? 2 : 1;
    a->count %= 100;
    a->loop_budget = FUZZ_LOOP_BUDGET;
    a->options.memory_limit = FUZZ_MEMORY_LIMIT;
    for (size_t axis = 0; axis < FUZZ_COUNT(a->groups); axis++)
        a->groups[axis] = a->groups[axis] < 2 ? a->groups[axis] : 2;
    for (size_t i = 0; i < a->sizes.count; i++)
        if (has_large_number(a->sizes.items[i]))
            return false;
    return true;
}

/* A process writes each file only once, so the outputs go to a device. */
static void discard_outputs(cli_arguments *a)
{
    const char **paths[] = {&a->output, &a->reflection, &a->depfile};
    for (size_t i = 0; i < FUZZ_COUNT(paths); i++)
        *paths[i] = *paths[i] ? NOWHERE : NULL;
    for (size_t i = 0; i < a->saves.count; i++) {
        const char *save = a->saves.items[i];
        a->saves.items[i] = must_format("%.*s=%s", (int)strcspn(save, "="), save, NOWHERE);
    }
}

static void run_line(char *line)
{
    static const struct command {
        const char *name;
        unsigned bit;
        int (*run)(const cli_arguments *arguments);
    } COMMANDS[] = {
        {"run", RUN, cli_run},          {"test", TEST, report_on_tests},
        {"render", RENDER, cli_render}, {"polyfill", POLYFILL, cli_polyfill},
        {"link", LINK, cli_link},       {"", TRANSLATE, cli_translate},
    };
    char *words[MOST_WORDS + 1] = {strtok(line, " ")};
    if (!words[0])
        return;
    const struct command *command = COMMANDS;
    while (*command->name && strcmp(command->name, words[0]) != 0)
        command++;
    char small_picture[] = "--size=9x6";
    int count = 1;
    if (command->bit == RENDER)
        words[count++] = small_picture;
    while (count < MOST_WORDS && (words[count] = strtok(NULL, " ")))
        count++;

    cli_arguments arguments;
    bool done = false;
    optind = 0;
    if (cli_parse_arguments(command->name, command->bit, count, words, &arguments, &done) ==
            CLI_SUCCESS &&
        !done && make_quick(&arguments)) {
        discard_outputs(&arguments);
        command->run(&arguments);
        for (size_t i = 0; i < arguments.saves.count; i++)
            free((void *)arguments.saves.items[i]);
    }
    cli_arguments_free(&arguments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_start(data, size);
    const char *start = (const char *)data, *end = start + size, *rest = start;
    char *line = take_line(&rest, end), *names[MOST_FILES];
    char folder[] = "/tmp/fuzz-command-XXXXXX";
    int home = open(".", O_RDONLY);
    fuzz_require(freopen(NOWHERE, "r", stdin) && mkdtemp(folder) && chdir(folder) == 0,
                 "there is no temporary folder", NULL);

    size_t count = unpack(start, end, names);
    if (stays_in_folder(line))
        run_line(line);

    for (size_t i = 0; i < count; i++) {
        unlink(names[i]);
        free(names[i]);
    }
    fuzz_require(fchdir(home) == 0 && rmdir(folder) == 0, "the command left a file", NULL);
    close(home);
    free(line);
    return 0;
}
