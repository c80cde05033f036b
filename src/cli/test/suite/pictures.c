/* Where --pictures puts each test's picture: a/red.shader_test, b/red.shader_test become red.png
 * and red-2.png, after the second's place in the run. */
#include "cli/message.h"
#include "cli/test/suite/names.h"
#include "cli/test/suite/suite.h"
#include "pipeline/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_STEM = 220 }; /* leaves room in a file's name for the rest */

static char *choose_path(names *taken, const char *folder, const char *test, size_t number)
{
    const char *name = cli_file_name(test), *slash = *cli_file_name(folder) ? "/" : "";
    size_t stem = suite_stem_length(name);
    int length = stem < LONGEST_STEM ? (int)stem : LONGEST_STEM;
    char *path = must_format("%s%s%.*s.png", folder, slash, length, name);
    while (!names_add(taken, path, "")) {
        free(path);
        path = must_format("%s%s%.*s-%zu.png", folder, slash, length, name, number++);
    }
    return path;
}

int suite_plan_pictures(test_suite *suite, const char *folder)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return cli_error(CLI_BAD_INPUT, "cannot make the folder %s: %s", folder, strerror(errno));
    names taken = {0};
    int status = CLI_SUCCESS;
    for (size_t i = 0; i < suite->count && status == CLI_SUCCESS; i++) {
        test_case *test = &suite->tests[i];
        test->picture_path = choose_path(&taken, folder, test->path, i + 1);
        status = cli_output_plan(test->picture_path, test->path, &test->picture);
    }
    names_free(&taken);
    return status;
}
