/* Framebuffers: what is drawn to, and what is read from. */
#ifndef GLL_CLI_REPLAY_TARGETS_H
#define GLL_CLI_REPLAY_TARGETS_H

#include "cli/test/replay/units.h"

/* One layer of a level, or all of its layers, in each of some textures. */
typedef struct attachments {
    texture *colours[GLL_MAX_COLOURS];
    uint32_t level;
    uint32_t layer;
    bool is_layered;
} attachments;

/* One layer, to be read. */
typedef struct plane {
    const texel_format *format;
    uint32_t width;
    uint32_t height;
    char *texels;
} plane;

typedef struct targets {
    texture *window;
    texture *depth; /* the window's; null until it is first used */
    attachments drawn;
    attachments read;
    bool tests_depth;
    gll_compare depth_test;

    /* As in piglit, `clear` clears only what has been given a value. */
    bool clears_colour;
    bool clears_depth;
    double clear_colour[4];
    double clear_depth;
} targets;

void targets_open(targets *t, uint32_t width, uint32_t height);
void targets_free(targets *t);

/* The commands `fb`, `blit`, and `clear` with or without a value. */
bool targets_bind(targets *t, const texture_units *units, const script_command *command,
                  gll_error *error);
bool targets_blit(targets *t, const script_command *command, gll_error *error);
void targets_clear(targets *t, const script_command *command);

/* What a draw paints, and what its fragment stage is to be compiled for. */
framebuffer targets_describe(targets *t, gll_tile_state *tiles);

plane targets_plane(const attachments *a);
plane targets_depth_plane(targets *t);

#endif
