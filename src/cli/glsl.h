/* GLSL in and out. */
#ifndef GLL_CLI_GLSL_H
#define GLL_CLI_GLSL_H

#include "cli/arguments.h"
#include "cli/files.h"
#include "glsl-lower/adapters.h"

/* The stage that a suffix without its dot, or a full name, stands for. */
gll_stage cli_stage_named(const char *name);

/* Compiles GLSL with the command's -D, -I and --stage, or else the stage that the suffix gives.
 * Without the adapters it fails, and says so. */
gll_status cli_glsl_to_spirv(const cli_arguments *arguments, const cli_input *input,
                             bool with_lines, cli_bytes *spirv, gll_error *error);

/* Links several sources of one stage into a module for running. */
gll_status cli_link_glsl(const cli_arguments *arguments, gll_stage stage,
                         const gll_glsl_source *sources, size_t count, cli_bytes *spirv,
                         gll_error *error);

/* Lowers GLSL or SPIR-V to GLSL. */
gll_status cli_write_glsl(const cli_arguments *arguments, const cli_input *input, cli_bytes *glsl,
                          gll_error *error);

#endif
