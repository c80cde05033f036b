/* glsl-lower test: runs piglit's .shader_test files side by side, and reports them in order. */
#include "cli/commands.h"
#include "cli/message.h"
#include "cli/test/replay/replay.h"
#include "cli/workers.h"
#include "pipeline/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum verdict { PENDING, PASSED, FAILED, SKIPPED, VERDICT_COUNT } verdict;

typedef struct outcome {
    verdict verdict;
    gll_error *cause; /* null for a pass */
} outcome;

typedef struct test_run {
    const cli_arguments *arguments;
    const char *expected_failures; /* lines of a test's name and a cause, or null */
    pthread_mutex_t lock;          /* for the rest */
    outcome *outcomes;
    size_t reported;
    size_t totals[VERDICT_COUNT];
    size_t surprises; /* failures that were not expected, and passes that were not */
} test_run;

static verdict run_file(const cli_arguments *arguments, const char *path, gll_error *error)
{
    cli_input input;
    if (!cli_read(path, GLL_MAX_INPUT_SIZE, &input)) {
        snprintf(error->message, sizeof error->message, "the file cannot be read");
        return FAILED;
    }
    script parsed;
    cli_stats stats = {0};
    gll_status status = script_parse(input.bytes.data, input.bytes.size, &parsed, error);
    bool is_unmet = status == GLL_ERROR_UNSUPPORTED;
    if (status == GLL_OK)
        status = replay_script(&parsed, path, arguments, &stats, error);
    if (arguments->stats)
        cli_print_stats(&input, &stats);
    script_free(&parsed);
    cli_input_free(&input);
    return is_unmet ? SKIPPED : status == GLL_OK ? PASSED : FAILED;
}

/* What follows a test's file name, with or without its suffix, on some line; or null. */
static const char *find_expectation(const char *line, const char *path)
{
    const char *name = cli_file_name(path);
    while (line && *line) {
        size_t length = strcspn(line, " \t\r\n");
        if (length > 0 && strncmp(line, name, length) == 0 &&
            (name[length] == '\0' || strcasecmp(name + length, ".shader_test") == 0))
            return line + length + strspn(line + length, " \t");
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return NULL;
}

static void report(test_run *run, const char *path, outcome result)
{
    const char *known = find_expectation(run->expected_failures, path);
    run->totals[result.verdict]++;
    run->surprises += result.verdict == (known ? PASSED : FAILED);
    if (result.verdict == PASSED && !known && !run->arguments->verbose)
        return;

    static const char *const labels[] = {[PASSED] = "PASS", [FAILED] = "FAIL", [SKIPPED] = "SKIP"};
    cli_clear_progress();
    printf("%s%s %s", known ? "X" : "", labels[result.verdict], path);
    if (result.cause && result.cause->line > 0)
        printf(":%u", result.cause->line);
    if (result.cause)
        printf(": %s", result.cause->message);
    if (known)
        printf("\n  listed as a failure: %.*s", (int)strcspn(known, "\r\n"), known);
    putchar('\n');
    fflush(stdout);
}

static void report_finished(test_run *run)
{
    const cli_list *paths = &run->arguments->inputs;
    for (; run->reported < paths->count; run->reported++) {
        outcome result = run->outcomes[run->reported];
        if (result.verdict == PENDING)
            return;
        report(run, paths->items[run->reported], result);
        free(result.cause);
    }
}

static void test_file(void *context, size_t index)
{
    test_run *run = context;
    gll_error error = {.size = sizeof error};
    outcome result = {run_file(run->arguments, run->arguments->inputs.items[index], &error), NULL};
    if (result.verdict != PASSED) {
        result.cause = must_allocate(1, sizeof error);
        *result.cause = error;
    }
    pthread_mutex_lock(&run->lock);
    run->outcomes[index] = result;
    report_finished(run);
    pthread_mutex_unlock(&run->lock);
}

static bool read_expectations(const char *path, cli_input *list)
{
    if (!cli_read(path, GLL_MAX_INPUT_SIZE, list))
        return false;
    if (strlen(list->bytes.data) == list->bytes.size)
        return true;
    cli_error(CLI_BAD_INPUT, "%s holds a zero byte; if it is UTF-16, save it as UTF-8", list->name);
    cli_input_free(list);
    return false;
}

int cli_test(const cli_arguments *arguments)
{
    cli_input expected = {0};
    if (arguments->expected_failures && !read_expectations(arguments->expected_failures, &expected))
        return CLI_BAD_INPUT;

    size_t count = arguments->inputs.count;
    test_run run = {
        arguments, expected.bytes.data ? cli_skip_byte_order_mark(expected.bytes.data) : NULL,
        PTHREAD_MUTEX_INITIALIZER, .outcomes = must_allocate(count, sizeof *run.outcomes)};
    cli_for_each(arguments->threads, count, "tests", test_file, &run);
    free(run.outcomes);
    cli_input_free(&expected);

    printf("%zu passed, %zu failed, %zu skipped\n", run.totals[PASSED], run.totals[FAILED],
           run.totals[SKIPPED]);
    return run.surprises > 0 ? CLI_BAD_INPUT : CLI_SUCCESS;
}
