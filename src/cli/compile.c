/* From IR text or SPIR-V to a program, timed. */
#include "cli/cli.h"

static gll_status compile_once(const cli_arguments *arguments, const cli_bytes *bytes,
                               cli_compiled *compiled, gll_error *error)
{
    gll_shader *shader;
    double start = cli_now_us();
    gll_status status =
        gll_shader_read(bytes->data, bytes->size, &arguments->options, &shader, error);
    cli_keep_best(&compiled->stats.read_us, cli_now_us() - start);
    if (status == GLL_OK)
        status = gll_program_compile(shader, &arguments->options, &compiled->program, error);
    cli_keep_best(&compiled->stats.compile_us, cli_now_us() - start);

    compiled->origin_upper_left = gll_shader_get_layout(shader, "origin_upper_left", NULL);
    compiled->pixel_center_integer = gll_shader_get_layout(shader, "pixel_center_integer", NULL);
    gll_shader_free(shader);
    return status;
}

gll_status cli_compile(const cli_arguments *arguments, const cli_bytes *bytes,
                       cli_compiled *compiled, gll_error *error)
{
    *compiled = (cli_compiled){.stats.program.size = sizeof(gll_program_info)};
    gll_status status = GLL_OK;
    for (uint32_t round = 0; round < arguments->repeat && status == GLL_OK; round++) {
        gll_program_free(compiled->program);
        compiled->program = NULL;
        status = compile_once(arguments, bytes, compiled, error);
    }
    return status == GLL_OK ? gll_program_get_info(compiled->program, &compiled->stats.program)
                            : status;
}
