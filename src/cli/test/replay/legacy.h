/* The state that old GLSL reads through built-in uniforms. */
#ifndef GLL_CLI_REPLAY_LEGACY_H
#define GLL_CLI_REPLAY_LEGACY_H

#include "cli/test/script/command.h"

/* The model-view and texture matrices are always the identity. */
typedef struct legacy_state {
    double projection[16];
    double inverse_projection[16];
    double lights[SCRIPT_LEGACY_UNITS][SCRIPT_LIGHT_COUNT][4];
} legacy_state;

void legacy_reset(legacy_state *l);
void legacy_set_light(legacy_state *l, const script_command *command);

/* The commands `ortho`, which without numbers counts the pixels of this size, and `frustum`. */
bool legacy_project(legacy_state *l, const script_command *command, uint32_t width, uint32_t height,
                    gll_error *error);

/* Sets a stage's built-in uniforms. Fails if it has one that is not supported. */
bool legacy_supply(const legacy_state *l, const draw_state *draw, stage *s, gll_error *error);

#endif
