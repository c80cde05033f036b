/* Writes a Make rule as `cc -MF` does. */
#include "cli/depfile.h"

#include "cli/claims.h"
#include "cli/message.h"

#include <stdlib.h>
#include <string.h>

int cli_depfile_plan(cli_depfile *depfile, const char *path)
{
    return path ? cli_output_plan(path, "--depfile", &depfile->output) : CLI_SUCCESS;
}

/* Make halves the backslashes before a blank, and takes any others as they stand. */
static void put_path(cli_depfile *depfile, const char *path)
{
    cli_bytes *rule = &depfile->rule;
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        if (*at == ' ' || *at == '\t')
            cli_append(rule, at - backslashes, backslashes);
        if (strchr(" \t#$", *at))
            cli_append(rule, *at == '$' ? "$" : "\\", 1);
        cli_append(rule, at, 1);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
        depfile->has_line_break |= *at == '\n';
    }
}

void cli_depfile_add_target(cli_depfile *depfile, const char *path)
{
    if (!depfile->output)
        return;
    cli_append(&depfile->rule, " ", depfile->rule.size > 0);
    put_path(depfile, path);
}

static int write_rule(cli_depfile *depfile)
{
    size_t count;
    const char *const *paths = claimed_inputs(&count);
    cli_append(&depfile->rule, ":", 1);
    for (size_t i = 0; i < count; i++) {
        const char *gap = i == 0 ? " " : " \\\n ";
        cli_append(&depfile->rule, gap, strlen(gap));
        put_path(depfile, paths[i]);
    }
    cli_append(&depfile->rule, "\n", 1);
    if (depfile->has_line_break)
        return cli_error(CLI_BAD_INPUT,
                         "--depfile cannot name a file with a line break in its path");
    return cli_output_write(depfile->output, depfile->rule.data, depfile->rule.size);
}

int cli_depfile_finish(cli_depfile *depfile, int status)
{
    if (depfile->output && status == CLI_SUCCESS)
        status = write_rule(depfile);
    free(depfile->rule.data);
    return status;
}
