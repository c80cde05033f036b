/* Turns a command that draws into a draw call, with arrays for the vertex stage's inputs. */
#ifndef GLL_CLI_REPLAY_ATTRIBUTES_H
#define GLL_CLI_REPLAY_ATTRIBUTES_H

#include "cli/test/replay/variants.h"

/* Colour, normal, texture coordinates, and then up to two for each column or for a rectangle. */
enum { ATTRIBUTES_MOST_ARRAYS = 2 + SCRIPT_LEGACY_UNITS + 2 * SCRIPT_MAX_COLUMNS };

typedef struct attributes {
    /* The values that hold where no array does. */
    double colour[4];
    double coordinates[SCRIPT_LEGACY_UNITS][4];

    /* What the latest call points to. */
    float corners[4][4]; /* x, y, s and t */
    vertex_array arrays[ATTRIBUTES_MOST_ARRAYS];
} attributes;

void attributes_reset(attributes *a);
bool attributes_make_call(attributes *a, const script *s, const script_command *command,
                          const variants *v, draw_call *call, gll_error *error);

#endif
