/* Finds the tests in folders: depth first, by the bytes of their names, and past hidden names.
 * Links are followed, but no folder is entered twice. */
#include "cli/message.h"
#include "cli/test/suite/names.h"
#include "cli/test/suite/suite.h"
#include "pipeline/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const char SUFFIX[] = ".shader_test";

size_t suite_stem_length(const char *path)
{
    size_t length = strlen(path), suffix = strlen(SUFFIX);
    return length > suffix && !strcasecmp(path + length - suffix, SUFFIX) ? length - suffix
                                                                          : length;
}

static void add_test(test_suite *suite, const char *path)
{
    suite->tests = must_grow(suite->tests, suite->count, sizeof *suite->tests);
    suite->tests[suite->count++] = (test_case){.path = must_format("%s", path)};
}

static int fail_to_read(const char *path)
{
    return cli_error(CLI_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
}

static bool is_first_visit(names *entered, const struct stat *folder)
{
    char identity[48];
    snprintf(identity, sizeof identity, "%jx %jx", (uintmax_t)folder->st_dev,
             (uintmax_t)folder->st_ino);
    return names_add(entered, identity, "");
}

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int enter(test_suite *suite, names *entered, const char *folder);

/* A test that is a broken link is taken, and fails. */
static int visit(test_suite *suite, names *entered, const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT && errno != ELOOP)
        return fail_to_read(path);
    if (exists && S_ISDIR(status.st_mode))
        return is_first_visit(entered, &status) ? enter(suite, entered, path) : CLI_SUCCESS;
    if (path[suite_stem_length(path)] && (!exists || S_ISREG(status.st_mode)))
        add_test(suite, path);
    return CLI_SUCCESS;
}

static int enter(test_suite *suite, names *entered, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_shown, alphasort); /* in the C locale */
    if (count < 0)
        return fail_to_read(folder);
    int status = CLI_SUCCESS;
    for (int i = 0; i < count; i++) {
        char *path =
            must_format("%s%s%s", folder, *cli_file_name(folder) ? "/" : "", entries[i]->d_name);
        if (status == CLI_SUCCESS)
            status = visit(suite, entered, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static int add_folder(test_suite *suite, const char *folder)
{
    names entered = {0};
    size_t before = suite->count;
    int status = visit(suite, &entered, folder);
    names_free(&entered);
    if (status == CLI_SUCCESS && suite->count == before)
        return cli_error(CLI_BAD_INPUT, "the folder %s holds no %s file", folder, SUFFIX);
    return status;
}

int suite_gather(test_suite *suite, const cli_list *inputs)
{
    int status = CLI_SUCCESS;
    unsigned standard_inputs = 0;
    for (size_t i = 0; i < inputs->count && status == CLI_SUCCESS; i++) {
        const char *path = inputs->items[i];
        bool is_standard = !strcmp(path, "-");
        struct stat found;
        if (is_standard && standard_inputs++ > 0)
            status = cli_error(CLI_BAD_INPUT, "standard input can be read only once");
        else if (!is_standard && stat(path, &found) == 0 && S_ISDIR(found.st_mode))
            status = add_folder(suite, path);
        else
            add_test(suite, path);
    }
    return status;
}

void suite_free(test_suite *suite)
{
    for (size_t i = 0; i < suite->count; i++) {
        free(suite->tests[i].path);
        free(suite->tests[i].known_cause);
        free(suite->tests[i].picture_path);
        free(suite->tests[i].message);
    }
    free(suite->tests);
}
