/* glsl-lower test: runs piglit's .shader_test files side by side, and reports them in order. */
#include "replay.h"

#include <pthread.h>
#include <stdlib.h>

typedef enum verdict { PENDING, PASSED, FAILED, SKIPPED, VERDICT_COUNT } verdict;

typedef struct outcome {
    verdict verdict;
    gll_error *cause; /* null for a pass */
} outcome;

typedef struct test_run {
    const cli_arguments *arguments;
    pthread_mutex_t lock; /* for the rest */
    outcome *outcomes;
    size_t reported;
    size_t totals[VERDICT_COUNT];
} test_run;

static gll_status run_file(const cli_arguments *arguments, const char *path, gll_error *error)
{
    cli_input input;
    if (!cli_read(path, GLL_MAX_INPUT_SIZE, &input)) {
        snprintf(error->message, sizeof error->message, "the file cannot be read");
        return GLL_ERROR_INVALID;
    }
    script parsed;
    gll_status status = script_parse(input.bytes.data, input.bytes.size, &parsed, error);
    if (status == GLL_OK)
        status = replay_script(&parsed, arguments, error);
    script_free(&parsed);
    cli_input_free(&input);
    return status;
}

static void report(const char *path, outcome result)
{
    cli_clear_progress();
    printf("%s %s", result.verdict == FAILED ? "FAIL" : "SKIP", path);
    if (result.cause->line > 0)
        printf(":%u", result.cause->line);
    printf(": %s\n", result.cause->message);
    fflush(stdout);
}

static void report_finished(test_run *run)
{
    const cli_list *paths = &run->arguments->inputs;
    for (; run->reported < paths->count; run->reported++) {
        outcome result = run->outcomes[run->reported];
        if (result.verdict == PENDING)
            return;
        run->totals[result.verdict]++;
        if (result.cause)
            report(paths->items[run->reported], result);
        free(result.cause);
    }
}

static void test_file(void *context, size_t index)
{
    test_run *run = context;
    gll_error error = {.size = sizeof error};
    gll_status status = run_file(run->arguments, run->arguments->inputs.items[index], &error);

    outcome result = {PASSED, NULL};
    if (status != GLL_OK) {
        result.verdict = status == GLL_ERROR_UNSUPPORTED ? SKIPPED : FAILED;
        result.cause = cli_allocate(1, sizeof error);
        *result.cause = error;
    }
    pthread_mutex_lock(&run->lock);
    run->outcomes[index] = result;
    report_finished(run);
    pthread_mutex_unlock(&run->lock);
}

int cli_test(const cli_arguments *arguments)
{
    size_t count = arguments->inputs.count;
    test_run run = {arguments, PTHREAD_MUTEX_INITIALIZER,
                    .outcomes = cli_allocate(count, sizeof *run.outcomes)};
    cli_for_each(arguments->threads, count, "tests", test_file, &run);
    free(run.outcomes);

    printf("%zu passed, %zu failed, %zu skipped\n", run.totals[PASSED], run.totals[FAILED],
           run.totals[SKIPPED]);
    return run.totals[FAILED] > 0 ? CLI_BAD_INPUT : CLI_SUCCESS;
}
