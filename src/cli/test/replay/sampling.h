/* Gives a stage the textures and images of the units that its uniforms name. */
#ifndef GLL_CLI_REPLAY_SAMPLING_H
#define GLL_CLI_REPLAY_SAMPLING_H

#include "cli/test/replay/units.h"
#include "cli/test/replay/variants.h"

/* Compiles the stage again if its textures are now read in another way. */
bool sampling_prepare(variants *v, gll_stage kind, const texture_units *units, gll_error *error);

/* These two go around each draw and dispatch. */
void sampling_lend(variants *v, gll_stage kind, const texture_units *units);
void sampling_take_back(variants *v, gll_stage kind, const texture_units *units);

#endif
