/* The report on standard output. */
#include "cli/message.h"
#include "cli/test/suite/suite.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

void suite_print_test(const test_case *test)
{
    static const char *const LABELS[] = {[PASSED] = "PASS", [FAILED] = "FAIL", [SKIPPED] = "SKIP"};
    cli_clear_progress();
    printf("%s%s %s", test->known_cause ? "X" : "", LABELS[test->verdict], test->path);
    if (test->line > 0)
        printf(":%u", test->line);
    if (test->message)
        printf(": %s", test->message);
    if (test->known_cause)
        printf("\n  listed as a failure: %s", test->known_cause);
    if (test->has_picture)
        printf("\n  picture: %s", test->picture_path);
    putchar('\n');
    fflush(stdout);
}

typedef struct tally {
    const char *requirement;
    size_t count;
} tally;

static int most_first(const void *first, const void *second)
{
    const tally *a = first, *b = second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->requirement, b->requirement);
}

static const char *unmet_requirement(const char *message)
{
    static const char OPENING[] = "the test requires ";
    return strncmp(message, OPENING, strlen(OPENING)) == 0 ? message + strlen(OPENING) : message;
}

static void print_skips(const test_suite *suite)
{
    tally *tallies = must_allocate(suite->count, sizeof *tallies);
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < suite->count; i++) {
        if (suite->tests[i].verdict == SKIPPED)
            tallies[count++] = (tally){unmet_requirement(suite->tests[i].message), 1};
    }
    qsort(tallies, count, sizeof *tallies, most_first);
    for (size_t i = 0; i < count; i++) {
        if (distinct > 0 && !strcmp(tallies[distinct - 1].requirement, tallies[i].requirement))
            tallies[distinct - 1].count++;
        else
            tallies[distinct++] = tallies[i];
    }
    qsort(tallies, distinct, sizeof *tallies, most_first);
    puts("Skips by requirement:");
    for (size_t i = 0; i < distinct; i++)
        printf("%7zu %s\n", tallies[i].count, tallies[i].requirement);
    free(tallies);
}

void suite_print_totals(const test_suite *suite)
{
    size_t totals[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < suite->count; i++)
        totals[suite->tests[i].verdict]++;
    if (totals[SKIPPED] > 1)
        print_skips(suite);
    printf("%zu passed, %zu failed, %zu skipped\n", totals[PASSED], totals[FAILED],
           totals[SKIPPED]);
}
