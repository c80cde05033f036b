/* The report as JUnit XML. A test is a <failure> exactly if it changes the exit status, so a listed
 * failure is <skipped>, and a listed test that passes is a <failure>. */
#include "cli/message.h"
#include "cli/test/suite/suite.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

/* XML has no way to write most control characters, U+FFFE and U+FFFF. */
static bool is_allowed(const char *character)
{
    return ((unsigned char)*character >= ' ' || strchr("\t\n\r", *character)) &&
           strncmp(character, "\xef\xbf\xbe", 3) != 0 && strncmp(character, "\xef\xbf\xbf", 3) != 0;
}

/* For an attribute or an element. A byte that cannot stand there is spelt as in C. */
static void put_text(FILE *stream, const char *text, size_t size)
{
    for (size_t i = 0; i < size;) {
        size_t length = is_allowed(text + i) ? cli_utf8_length(text + i) : 0;
        if (length == 0)
            fprintf(stream, "\\x%02x", (unsigned char)text[i]);
        else if (strchr("<>&\"\t\n\r", text[i]))
            fprintf(stream, "&#%d;", text[i]);
        else
            fwrite(text + i, 1, length, stream);
        i += length ? length : 1;
    }
}

static void put_attribute(FILE *stream, const char *name, const char *value, size_t size)
{
    fprintf(stream, " %s=\"", name);
    put_text(stream, value, size);
    fputc('"', stream);
}

static bool counts_as_skipped(const test_case *test)
{
    return test->verdict != PASSED && !test_surprises(test);
}

/* The message is the cause's first line, and the element holds all of it. */
static void put_cause(FILE *stream, const test_case *test)
{
    const char *element = test_surprises(test) ? "failure" : "skipped";
    const char *message = test->verdict == PASSED ? "it passes" : test->message;
    char *cause = test->known_cause
                      ? must_format("listed as a failure: %s\n%s", test->known_cause, message)
                      : must_format("%s", message);
    fprintf(stream, "      <%s", element);
    put_attribute(stream, "message", cause, strcspn(cause, "\n"));
    fputc('>', stream);
    put_text(stream, cause, strlen(cause));
    fprintf(stream, "</%s>\n", element);
    free(cause);
}

static void put_test(FILE *stream, const test_case *test)
{
    const char *name = cli_file_name(test->path);
    size_t folder = (size_t)(name - test->path);
    fputs("    <testcase", stream);
    put_attribute(stream, "classname", folder ? test->path : ".", folder > 1 ? folder - 1 : 1);
    put_attribute(stream, "name", name, suite_stem_length(name));
    put_attribute(stream, "file", test->path, strlen(test->path));
    if (test->line > 0)
        fprintf(stream, " line=\"%u\"", test->line);
    bool is_plain = test->verdict == PASSED && !test->known_cause;
    fprintf(stream, " time=\"%.4f\"%s>\n", test->seconds, is_plain ? "/" : "");
    if (is_plain)
        return;
    put_cause(stream, test);
    if (test->has_picture) {
        fputs("      <system-out>[[ATTACHMENT|", stream);
        put_text(stream, test->picture_path, strlen(test->picture_path));
        fputs("]]</system-out>\n", stream);
    }
    fputs("    </testcase>\n", stream);
}

int suite_write_junit(const test_suite *suite, cli_output *output)
{
    size_t failures = 0, skips = 0;
    double seconds = 0;
    for (size_t i = 0; i < suite->count; i++) {
        failures += test_surprises(&suite->tests[i]);
        skips += counts_as_skipped(&suite->tests[i]);
        seconds += suite->tests[i].seconds;
    }
    FILE *stream;
    int status = cli_output_open(output, &stream);
    if (status != CLI_SUCCESS)
        return status;
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"glsl-lower\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
            "skipped=\"%zu\" time=\"%.3f\">\n",
            suite->count, failures, skips, seconds);
    for (size_t i = 0; i < suite->count; i++)
        put_test(stream, &suite->tests[i]);
    fputs("  </testsuite>\n</testsuites>\n", stream);
    return cli_output_close(output, CLI_SUCCESS);
}
