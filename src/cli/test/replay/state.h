/* The OpenGL state that a .shader_test file's commands work on, and those commands. */
#ifndef GLL_CLI_REPLAY_STATE_H
#define GLL_CLI_REPLAY_STATE_H

#include "cli/arguments.h"
#include "cli/stats.h"
#include "cli/test/script/script.h"

enum { REPLAY_VERTEX, REPLAY_FRAGMENT, REPLAY_COMPUTE, REPLAY_STAGES };

/* The state that commands change. */
typedef struct replay {
    const script *script;
    const cli_arguments *arguments;
    const char *path;
    const script_command *command; /* in hand, or null ahead of the first */
    gll_error *error;

    stage stages[REPLAY_STAGES];
    pipeline *pipeline;                   /* null without a vertex and a fragment stage */
    uint32_t *image_units[REPLAY_STAGES]; /* by slot */

    surface window;
    surface textures[SCRIPT_BINDINGS];
    surface *target;
    uint8_t *wanted; /* the window's pixels that will be probed before it is next cleared */
    bool is_wanted_stale;
    bool draws_all;

    gll_buffer counters;
    gll_buffer storage[SCRIPT_BINDINGS];
    gll_buffer gathered[SCRIPT_BINDINGS]; /* where each lies while it is lent to an array */
    double clear_colour[4];
    double vertex_colour[4];
    double tolerance[4];
} replay;

/* Sets the error, at the command in hand, and returns false. */
__attribute__((format(printf, 3, 4))) bool replay_fail(replay *r, gll_status status,
                                                       const char *format, ...);

/* compile.c */
bool replay_compile(replay *r, cli_stats *stats);

/* run.c */
bool replay_draw_rect(replay *r);
bool replay_draw_arrays(replay *r);
bool replay_compute(replay *r);

/* uniform.c */
bool replay_reset_uniforms(replay *r);
bool replay_set_uniform(replay *r);
bool replay_set_ortho(replay *r);

/* probe.c */
void replay_find_wanted(replay *r);
bool replay_probe_colour(replay *r);
bool replay_probe_counter(replay *r);
bool replay_probe_storage(replay *r);

/* images.c. Images and buffers are lent to a stage around each draw and dispatch. */
bool replay_create_texture(replay *r);
bool replay_lend_images(replay *r, unsigned index);
void replay_take_back_images(replay *r, unsigned index);

/* buffers.c. The arrays of every stage that is to run are lent first. */
bool replay_create_counters(replay *r);
bool replay_create_storage(replay *r);
bool replay_fill_storage(replay *r);
bool replay_lend_block_arrays(replay *r, unsigned index);
bool replay_lend_other_buffers(replay *r, unsigned index);
void replay_take_back_buffers(replay *r);

#endif
