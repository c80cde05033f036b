/* Texture units and image units. */
#ifndef GLL_CLI_REPLAY_UNITS_H
#define GLL_CLI_REPLAY_UNITS_H

#include "cli/test/replay/texture.h"

typedef struct texture_units {
    texture *bound[SCRIPT_BINDINGS][SCRIPT_TARGET_COUNT];
    texture *latest[SCRIPT_BINDINGS]; /* by which commands name a texture */
    texture *images[SCRIPT_BINDINGS];
    uint32_t active;
    unsigned depth_mode; /* of new textures */
} texture_units;

void units_free(texture_units *units);

/* The texture that was last made on a unit; null after a failure. */
texture *units_latest(const texture_units *units, double unit, gll_error *error);

/* The commands `texture`, `texparameter` and `image texture`. */
bool units_make_texture(texture_units *units, const script_command *command, gll_error *error);
bool units_set_parameter(texture_units *units, const script_command *command, gll_error *error);
bool units_bind_image(texture_units *units, const script_command *command, gll_error *error);

#endif
