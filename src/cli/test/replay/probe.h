/* Probes of pixels: which ones they will look at, and whether they find what they expect. */
#ifndef GLL_CLI_REPLAY_PROBE_H
#define GLL_CLI_REPLAY_PROBE_H

#include "cli/test/replay/targets.h"

bool probe_pixels(plane p, const script_command *command, const double tolerance[4],
                  gll_error *error);

/* Marks, in a byte for each pixel, those that the commands probe. Returns false, and marks nothing,
 * if they may probe all. */
bool probe_mark_pixels(plane p, const script_command *first, const script_command *end,
                       uint8_t *marks);

#endif
