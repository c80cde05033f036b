/* Storage buffers, atomic counters and the buffers of transform feedback. */
#ifndef GLL_CLI_REPLAY_BUFFERS_H
#define GLL_CLI_REPLAY_BUFFERS_H

#include "cli/test/script/command.h"

typedef struct buffer_bindings {
    gll_buffer bound[SCRIPT_BUFFER_COUNT][SCRIPT_BINDINGS];
    gll_buffer gathered[SCRIPT_BINDINGS]; /* where a storage buffer lies while lent to an array */
} buffer_bindings;

void buffers_free(buffer_bindings *b);
void buffers_create(buffer_bindings *b, const script_command *command);

/* As in piglit, the tolerance applies only to the floats of transform feedback. */
bool buffers_fill_or_probe(buffer_bindings *b, const script_command *command, double tolerance,
                           gll_error *error);

/* These two go around each draw and dispatch, with all the stages that it runs. */
bool buffers_lend(buffer_bindings *b, stage *stages, size_t count, gll_error *error);
void buffers_take_back(buffer_bindings *b);

#endif
