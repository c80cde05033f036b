/* glsl-lower test: runs piglit's .shader_test files in worker processes, and reports them in order.
 */
#include "cli/claims.h"
#include "cli/commands.h"
#include "cli/execute/png_file.h"
#include "cli/message.h"
#include "cli/test/replay/replay.h"
#include "cli/test/suite/processes.h"
#include "cli/test/suite/suite.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct test_run {
    const cli_arguments *arguments;
    test_suite suite;
    cli_output *junit; /* or null */
    bool shows_progress;
    size_t finished;
    size_t printed;
    bool has_clash; /* an output is a file that some test includes */
    int status;
} test_run;

/* A worker's reply. The pixels of the picture follow it. */
typedef struct outcome {
    verdict verdict;
    gll_error error;
    cli_stats stats;
    uint32_t width; /* 0 without a picture */
    uint32_t height;
    bool has_clash;
} outcome;

/* ---- In a worker ---- */

static verdict run_file(const cli_arguments *arguments, const char *path, outcome *result,
                        surface *picture)
{
    gll_error *error = &result->error;
    cli_input input;
    if (!cli_read(path, GLL_MAX_INPUT_SIZE, &input)) {
        snprintf(error->message, sizeof error->message, "the file cannot be read");
        return FAILED;
    }
    script parsed;
    gll_status status = script_parse(input.bytes.data, input.bytes.size, &parsed, error);
    bool is_unmet = status == GLL_ERROR_UNSUPPORTED;
    if (status == GLL_OK)
        status = replay_script(&parsed, path, arguments, &result->stats, error, picture);
    script_free(&parsed);
    cli_input_free(&input);
    return is_unmet ? SKIPPED : status == GLL_OK ? PASSED : FAILED;
}

static void run_test(void *context, size_t index, cli_bytes *reply)
{
    const test_run *run = context;
    const test_case *test = &run->suite.tests[index];
    outcome result = {.error.size = sizeof result.error};
    surface picture = {0};
    result.verdict = run_file(run->arguments, test->path, &result,
                              test->picture && !test->known_cause ? &picture : NULL);
    result.width = picture.width;
    result.height = picture.height;
    result.has_clash = claims_clash();
    cli_append(reply, &result, sizeof result);
    cli_append(reply, picture.pixels, (size_t)picture.width * picture.height * 4);
    free(picture.pixels);
}

/* ---- In the parent ---- */

static void take_reply(test_run *run, test_case *test, const char *reply)
{
    outcome result;
    memcpy(&result, reply, sizeof result);
    test->verdict = result.verdict;
    if (result.verdict != PASSED || *result.error.message) {
        test->message = must_format("%s", result.error.message);
        test->line = result.error.line;
    }
    run->has_clash |= result.has_clash;
    if (run->arguments->stats)
        cli_print_stats(&(cli_input){.name = test->path}, &result.stats);
    if (result.width > 0 && !run->has_clash) {
        test->has_picture = png_file_write(test->picture, result.width, result.height,
                                           reply + sizeof result) == CLI_SUCCESS;
    }
}

static void finish_test(void *context, const process_result *result)
{
    test_run *run = context;
    test_case *tests = run->suite.tests, *test = &tests[result->index];
    test->seconds = result->seconds;
    if (*result->accident) {
        test->verdict = FAILED;
        test->message = must_format("the test %s", result->accident);
    } else {
        take_reply(run, test, result->reply.data);
    }
    if (test_surprises(test))
        run->status = CLI_BAD_INPUT;

    for (; run->printed < run->suite.count && tests[run->printed].verdict; run->printed++) {
        const test_case *next = &tests[run->printed];
        if (next->verdict != PASSED || next->known_cause || run->arguments->verbose)
            suite_print_test(next);
    }
    if (run->shows_progress)
        cli_show_progress(++run->finished, run->suite.count, "tests");
}

/* Workers inherit the claims, and so notice an output among the files that a test includes. */
static int plan_outputs(test_run *run)
{
    const cli_arguments *arguments = run->arguments;
    if (!arguments->junit && !arguments->pictures)
        return CLI_SUCCESS;
    if (arguments->junit && !strcmp(arguments->junit, "-"))
        return cli_error(CLI_WRONG_CALL, "--junit and the report cannot share standard output");
    for (size_t i = 0; i < run->suite.count; i++)
        claim_input(strcmp(run->suite.tests[i].path, "-") != 0 ? run->suite.tests[i].path : NULL);
    cli_output *report;
    int status = cli_output_plan(NULL, "the report", &report);
    if (status == CLI_SUCCESS && arguments->pictures)
        status = suite_plan_pictures(&run->suite, arguments->pictures);
    if (status == CLI_SUCCESS && arguments->junit)
        status = cli_output_plan(arguments->junit, "the XML", &run->junit);
    return status;
}

static int run_and_report(test_run *run)
{
    run->shows_progress = run->suite.count > 1 && isatty(STDERR_FILENO);
    int status =
        processes_run(&(process_job){run->suite.count, run->arguments->threads,
                                     run->arguments->time_limit, run, run_test, finish_test});
    cli_clear_progress();
    if (status != CLI_SUCCESS)
        return status;
    suite_print_totals(&run->suite);
    if (run->has_clash)
        return CLI_WRONG_CALL;
    if (run->junit)
        status = suite_write_junit(&run->suite, run->junit);
    int published = cli_publish_outputs();
    return status ? status : published ? published : run->status;
}

int cli_test(const cli_arguments *arguments)
{
    test_run run = {arguments, .status = CLI_SUCCESS};
    int status = suite_gather(&run.suite, &arguments->inputs);
    if (status == CLI_SUCCESS && arguments->expected_failures)
        status = suite_expect_failures(&run.suite, arguments->expected_failures);
    if (status == CLI_SUCCESS)
        status = plan_outputs(&run);
    if (status == CLI_SUCCESS)
        status = run_and_report(&run);
    suite_free(&run.suite);
    return status;
}
