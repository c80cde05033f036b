/* An OpenGL context: the state that a test's commands change, and the commands that run shaders. */
#ifndef GLL_CLI_REPLAY_CONTEXT_H
#define GLL_CLI_REPLAY_CONTEXT_H

#include "cli/test/replay/attributes.h"
#include "cli/test/replay/buffers.h"
#include "cli/test/replay/legacy.h"
#include "cli/test/replay/targets.h"
#include "cli/test/replay/uniform.h"

typedef struct context {
    const script *script;
    variants variants;
    uniform_address address;
    texture_units units;
    buffer_bindings buffers;
    targets targets;
    legacy_state legacy;
    attributes attributes;
    draw_state draw;
    feedback captured; /* by the latest `xfb draw` */
    bool has_captured;
} context;

/* Gives all but the variants their first state. */
void context_open(context *c, const script *s);
void context_free(context *c);

/* The verbs from SCRIPT_ENABLE to SCRIPT_INNER_LEVELS. */
bool context_set_draw_state(context *c, const script_command *command, gll_error *error);

/* `wanted` is as in draw_state. */
bool context_draw(context *c, const script_command *command, const uint8_t *wanted,
                  gll_error *error);
bool context_compute(context *c, const script_command *command, gll_error *error);

#endif
