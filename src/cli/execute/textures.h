/* --texture and --sampler. */
#ifndef GLL_CLI_TEXTURES_H
#define GLL_CLI_TEXTURES_H

#include "cli/compile.h"

/* As cli_compile_input, with the samplers built into the code and the textures in their buffers. */
int textures_compile_input(const cli_arguments *arguments, const cli_input *input, stage *s,
                           cli_stats *stats);

#endif
