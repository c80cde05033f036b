/* Writes a Make rule as `cc -MF` does, and also escapes the colons and bars that it leaves. */
#include "cli/depfile.h"

#include "cli/claims.h"
#include "cli/message.h"

#include <stdlib.h>
#include <string.h>

int cli_depfile_plan(cli_depfile *depfile, const char *path)
{
    return path ? cli_output_plan(path, "--depfile", &depfile->output) : CLI_SUCCESS;
}

/* Make halves the backslashes before what is escaped with one, and takes others as they stand. */
static void put_path(cli_depfile *depfile, const char *path)
{
    cli_bytes *rule = &depfile->rule;
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        if (strchr(" \t:|", *at))
            cli_append(rule, at - backslashes, backslashes);
        if (strchr(" \t:|#$", *at))
            cli_append(rule, *at == '$' ? "$" : "\\", 1);
        cli_append(rule, at, 1);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
        depfile->is_unspellable |= *at == '\n' || *at == ';';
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
    if (depfile->is_unspellable)
        return cli_error(CLI_BAD_INPUT,
                         "--depfile cannot name a file with ';' or a line break in its path");
    return cli_output_write(depfile->output, depfile->rule.data, depfile->rule.size);
}

int cli_depfile_finish(cli_depfile *depfile, int status)
{
    if (depfile->output && status == CLI_SUCCESS)
        status = write_rule(depfile);
    free(depfile->rule.data);
    return status;
}
