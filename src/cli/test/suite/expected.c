/* The list of --expect-failures. A name is the end of a test's path, and the longest one counts:
 *
 *     overflow                    its cause
 *
 *     # The cause of the names below that have none, up to the next empty line.
 *     glsl-1.20/execution/scope
 *     "with spaces.shader_test"
 */
#include "cli/message.h"
#include "cli/test/suite/names.h"
#include "cli/test/suite/suite.h"
#include "pipeline/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char BLANKS[] = " \t";

/* "./a//b/../c.shader_test" becomes "/a/c". The result comes from malloc. */
static char *plain_path(const char *folder, const char *path)
{
    char *whole = must_format("%s/%.*s", folder, (int)suite_stem_length(path), path);
    char *plain = must_allocate(strlen(whole) + 2, 1), *end = plain, *rest;
    for (char *part = strtok_r(whole, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        if (!strcmp(part, "..")) {
            while (end > plain && *--end != '/')
                continue;
        } else if (strcmp(part, ".") != 0) {
            *end++ = '/';
            end = stpcpy(end, part);
        }
    }
    *end = '\0';
    free(whole);
    return plain;
}

static void add_line(names *causes, char *line, const char *shared_cause)
{
    bool is_quoted = *line == '"' && strchr(line + 1, '"');
    char *name = line + is_quoted;
    char *end = name + strcspn(name, is_quoted ? "\"" : BLANKS);
    const char *cause = end + is_quoted + strspn(end + is_quoted, BLANKS);
    *end = '\0';
    char *plain = plain_path("", name);
    names_add(causes, plain, *cause ? cause : shared_cause);
    free(plain);
}

static void add_lines(names *causes, char *text)
{
    const char *shared_cause = "";
    for (char *line = text, *next; *line; line = next) {
        next = line + strcspn(line, "\n");
        next += *next == '\n';
        line[strcspn(line, "\r\n")] = '\0';
        line += strspn(line, BLANKS);
        if (!*line)
            shared_cause = "";
        else if (*line == '#')
            shared_cause = line + 1 + strspn(line + 1, BLANKS);
        else
            add_line(causes, line, shared_cause);
    }
}

static const char *find_cause(const names *causes, const char *here, const char *path)
{
    char *plain = plain_path(*path == '/' ? "" : here, path);
    const char *cause = NULL;
    for (const char *end = plain; end && *end && !cause; end = strchr(end + 1, '/'))
        cause = names_find(causes, end);
    free(plain);
    return cause;
}

int suite_expect_failures(test_suite *suite, const char *list_path)
{
    cli_input list;
    if (!cli_read(list_path, GLL_MAX_INPUT_SIZE, &list))
        return CLI_BAD_INPUT;
    if (strlen(list.bytes.data) != list.bytes.size) {
        cli_input_free(&list);
        return cli_error(CLI_BAD_INPUT, "%s holds a zero byte; if it is UTF-16, save it as UTF-8",
                         list.name);
    }
    names causes = {0};
    add_lines(&causes, (char *)cli_skip_byte_order_mark(list.bytes.data));
    cli_input_free(&list);

    char buffer[PATH_MAX];
    const char *here = getcwd(buffer, sizeof buffer) ? buffer : "";
    for (size_t i = 0; i < suite->count; i++) {
        const char *cause = find_cause(&causes, here, suite->tests[i].path);
        suite->tests[i].known_cause = cause ? must_format("%s", cause) : NULL;
    }
    names_free(&causes);
    return CLI_SUCCESS;
}
