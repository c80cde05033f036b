/* --depfile: a Make rule that has the outputs depend on every file that was read. */
#ifndef GLL_CLI_DEPFILE_H
#define GLL_CLI_DEPFILE_H

#include "cli/files.h"
#include "cli/output.h"

typedef struct cli_depfile {
    cli_output *output; /* null if none is wanted, and then the calls do nothing */
    cli_bytes rule;
    bool is_unspellable; /* Make would take the rest of some path for a rule or a command */
} cli_depfile;

/* `path` may be null. Returns the exit status. */
int cli_depfile_plan(cli_depfile *depfile, const char *path);

void cli_depfile_add_target(cli_depfile *depfile, const char *path);

/* Writes the rule if the work's `status` is success, and frees it. Returns the exit status. */
int cli_depfile_finish(cli_depfile *depfile, int status);

#endif
