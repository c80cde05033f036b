/* From any input to a program, timed. */
#include "cli/cli.h"

#include <stdlib.h>

gll_status cli_compile_bytes(const cli_arguments *arguments, const cli_bytes *bytes,
                             gll_program **program, cli_stats *stats, gll_error *error)
{
    gll_status status = GLL_OK;
    *program = NULL;
    for (uint32_t round = 0; round < arguments->repeat && status == GLL_OK; round++) {
        gll_program_free(*program);
        *program = NULL;

        gll_shader *shader;
        double start = cli_now_us();
        status = gll_shader_read(bytes->data, bytes->size, &arguments->options, &shader, error);
        cli_keep_best(&stats->read_us, cli_now_us() - start);
        if (status == GLL_OK)
            status = gll_program_compile(shader, &arguments->options, program, error);
        cli_keep_best(&stats->compile_us, cli_now_us() - start);
        gll_shader_free(shader);
    }
    stats->program.size = sizeof stats->program;
    return status == GLL_OK ? gll_program_get_info(*program, &stats->program) : status;
}

int cli_compile(const cli_arguments *arguments, const cli_input *input, gll_program **program,
                cli_stats *stats)
{
    gll_error error = {.size = sizeof error};
    cli_bytes spirv = {0};
    bool is_glsl = gll_detect_format(input->bytes.data, input->bytes.size) == GLL_FORMAT_GLSL;
    *program = NULL;
    gll_status status =
        is_glsl ? cli_glsl_to_spirv(arguments, input, true, &spirv, &error) : GLL_OK;
    if (status == GLL_OK)
        status =
            cli_compile_bytes(arguments, is_glsl ? &spirv : &input->bytes, program, stats, &error);
    free(spirv.data);
    return status == GLL_OK ? CLI_SUCCESS : cli_report(input, &error);
}
