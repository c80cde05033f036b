/* Stages on their way through the tree to SPIR-V or GLSL. */
#ifndef GLL_CLI_PROGRAM_H
#define GLL_CLI_PROGRAM_H

#include "cli/arguments.h"
#include "cli/files.h"
#include "glsl-lower/link.h"

enum { CLI_MOST_STAGES = GLL_STAGE_COMPUTE };

typedef struct cli_program {
    gll_format format;
    size_t count;
    gll_link_stage stages[CLI_MOST_STAGES];
    cli_bytes outputs[CLI_MOST_STAGES];
    cli_bytes reflection; /* with --reflect */
} cli_program;

/* Reads an input of any kind as one more stage. Its name must outlast the program. */
gll_status cli_program_add(cli_program *program, const cli_arguments *arguments,
                           const cli_input *input, gll_error *error);

/* Fills the outputs. With --self-check, GLSL is then compiled. */
gll_status cli_program_write(cli_program *program, const cli_arguments *arguments,
                             gll_error *error);

/* Leaves it without stages. */
void cli_program_free(cli_program *program);

#endif
