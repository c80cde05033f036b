/* Shadertoy's shaders, which have a mainImage in place of main and declare none of its uniforms. */
#ifndef GLL_CLI_SHADERTOY_H
#define GLL_CLI_SHADERTOY_H

#include "cli/arguments.h"
#include "cli/files.h"

bool shadertoy_detect(const cli_input *input);

/* Lines in the SPIR-V and in the error are the input's own. */
gll_status shadertoy_to_spirv(const cli_arguments *arguments, const cli_input *input,
                              cli_bytes *spirv, gll_error *error);

#endif
