/* The tests of one call of `glsl-lower test`, and what became of them. */
#ifndef GLL_CLI_SUITE_H
#define GLL_CLI_SUITE_H

#include "cli/arguments.h"
#include "cli/output.h"

typedef enum verdict { PENDING, PASSED, FAILED, SKIPPED, VERDICT_COUNT } verdict;

/* The strings come from malloc. */
typedef struct test_case {
    char *path;
    char *known_cause; /* null unless it is listed as a failure */
    char *picture_path;
    cli_output *picture; /* null without --pictures */

    verdict verdict;
    char *message; /* for a pass null, or the link error that it expected */
    uint32_t line; /* or 0 */
    double seconds;
    bool has_picture;
} test_case;

typedef struct test_suite {
    test_case *tests;
    size_t count;
} test_suite;

/* A failure that is not listed, or a pass that is. */
static inline bool test_surprises(const test_case *test)
{
    return test->verdict == (test->known_cause ? PASSED : FAILED);
}

/* Whatever returns an int reports its own failure, and returns the exit status. */

/* gather.c. Takes each input that is no folder, and the .shader_test files under those that are. */
int suite_gather(test_suite *suite, const cli_list *inputs);
void suite_free(test_suite *suite);

/* The length of a path without its suffix .shader_test, if it has that. */
size_t suite_stem_length(const char *path);

/* expected.c. Gives the tests that a file lists their known causes. */
int suite_expect_failures(test_suite *suite, const char *list_path);

/* pictures.c. Gives each test a file of its own in the folder, which is made if it is missing. */
int suite_plan_pictures(test_suite *suite, const char *folder);

/* print.c */
void suite_print_test(const test_case *test);
void suite_print_totals(const test_suite *suite);

/* junit.c */
int suite_write_junit(const test_suite *suite, cli_output *output);

#endif
