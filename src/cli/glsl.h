/* GLSL in. */
#ifndef GLL_CLI_GLSL_H
#define GLL_CLI_GLSL_H

#include "cli/arguments.h"
#include "cli/files.h"
#include "glsl-lower/adapters.h"

/* The stage that a suffix without its dot, or a full name, stands for. */
gll_stage cli_stage_named(const char *name);
const char *cli_stage_suffix(gll_stage stage);

/* The last suffix that names a stage, so that "blur.frag.glsl" has one too. */
gll_stage cli_stage_by_suffix(const char *path);

/* Compiles GLSL with the command's -D, -I and --stage, or else the stage that the suffix gives.
 * Without the adapters it fails, and says so. */
gll_status cli_glsl_to_spirv(const cli_arguments *arguments, const cli_input *input,
                             bool with_lines, cli_bytes *spirv, gll_error *error);

/* Links the sources of one stage into a module for running, with GLL_GLSL_STRICT. `own` gives them
 * and their stage, and perhaps a dialect, headers, and include folders in place of the command's.
 */
gll_status cli_link_glsl_strictly(const cli_arguments *arguments, const gll_glsl_input *own,
                                  cli_bytes *spirv, gll_error *error);

gll_status cli_assemble_spirv(const char *text, size_t size, cli_bytes *spirv, gll_error *error);

/* Compiles GLSL to a shader that will be written as `format`. */
gll_status cli_read_glsl(const cli_arguments *arguments, const cli_input *input, gll_format format,
                         gll_shader **shader, gll_error *error);

/* Compiles GLSL that was written with these options. Without the adapters, all passes. */
gll_status cli_check_glsl(const cli_bytes *glsl, gll_stage stage, const gll_options *options,
                          gll_error *error);

#endif
