/* Plays a parsed .shader_test file, as piglit's shader_runner would on an OpenGL driver. */
#ifndef GLL_CLI_REPLAY_H
#define GLL_CLI_REPLAY_H

#include "cli/arguments.h"
#include "cli/stats.h"
#include "cli/test/script/script.h"

/* Lines in the error are the file's own, and #include looks beside `path`. The times of compiling
 * are added to `stats`. If a command fails, and `picture` is not null, it takes what has been
 * drawn. */
gll_status replay_script(const script *s, const char *path, const cli_arguments *arguments,
                         cli_stats *stats, gll_error *error, surface *picture);

#endif
