/* The textures that the command `texture` makes. */
#ifndef GLL_CLI_REPLAY_PATTERNS_H
#define GLL_CLI_REPLAY_PATTERNS_H

#include "cli/test/replay/texture.h"

/* Also gives the unit that the command names. Null after a failure. */
texture *pattern_make(const script_command *command, uint32_t *unit, gll_error *error);

#endif
