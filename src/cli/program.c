/* Reads inputs of any kind as the stages of a program, and writes those for a driver. */
#include "cli/program.h"

#include "cli/glsl.h"

#include <stdio.h>
#include <stdlib.h>

/* Text that states no stage may have one in its name, as GLSL does. */
static gll_status read_bytes(const cli_arguments *arguments, const cli_input *input,
                             gll_shader **shader, gll_error *error)
{
    gll_options options = arguments->options;
    const cli_bytes *bytes = &input->bytes;
    gll_status status = gll_shader_read(bytes->data, bytes->size, &options, shader, error);
    if (status != GLL_OK || gll_shader_stage(*shader) != GLL_STAGE_UNKNOWN)
        return status;
    options.stage = cli_stage_by_suffix(input->name);
    if (options.stage == GLL_STAGE_UNKNOWN)
        return status;
    gll_shader_free(*shader);
    return gll_shader_read(bytes->data, bytes->size, &options, shader, error);
}

gll_status cli_program_add(cli_program *program, const cli_arguments *arguments,
                           const cli_input *input, gll_error *error)
{
    gll_shader *shader;
    gll_status status = gll_detect_format(input->bytes.data, input->bytes.size) == GLL_FORMAT_GLSL
                            ? cli_read_glsl(arguments, input, program->format, &shader, error)
                            : read_bytes(arguments, input, &shader, error);
    if (status != GLL_OK)
        return status;
    size_t index = program->count++;
    program->stages[index] = (gll_link_stage){shader, input->name, &program->outputs[index]};
    return GLL_OK;
}

static gll_status check_outputs(const cli_program *program, const gll_options *options,
                                gll_error *error)
{
    for (size_t i = 0; i < program->count; i++) {
        const gll_link_stage *stage = &program->stages[i];
        gll_stage kind = gll_shader_stage(stage->shader);
        if (cli_check_glsl(&program->outputs[i], kind ? kind : GLL_STAGE_COMPUTE, options, error)) {
            snprintf(error->file, sizeof error->file, "%s", stage->file);
            return error->status;
        }
    }
    return GLL_OK;
}

gll_status cli_program_write(cli_program *program, const cli_arguments *arguments, gll_error *error)
{
    gll_link_request request = {
        .size = sizeof request,
        .stages = program->stages,
        .stage_count = program->count,
        .format = program->format,
        .write = cli_append,
        .write_reflection = arguments->reflection ? cli_append : NULL,
        .reflection_context = &program->reflection,
    };
    const gll_options *options = &arguments->options;
    gll_status status = gll_link(&request, options, error);
    if (status == GLL_OK && program->format == GLL_FORMAT_GLSL && options->flags & GLL_SELF_CHECK)
        return check_outputs(program, options, error);
    return status;
}

void cli_program_free(cli_program *program)
{
    for (size_t i = 0; i < program->count; i++) {
        gll_shader_free((gll_shader *)program->stages[i].shader);
        free(program->outputs[i].data);
    }
    free(program->reflection.data);
    *program = (cli_program){.format = program->format};
}
