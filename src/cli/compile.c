/* From an input to a program, timed. */
#include "cli/compile.h"

#include "cli/glsl.h"
#include "cli/message.h"
#include "cli/options.h"

#include <stdlib.h>

static gll_status compile_once(const gll_options *options, const cli_bytes *bytes, stage_code *code,
                               cli_stats *stats, gll_error *error)
{
    gll_shader *shader;
    double start = cli_now_us();
    gll_status status = gll_shader_read(bytes->data, bytes->size, options, &shader, error);
    cli_keep_best(&stats->read_us, cli_now_us() - start);
    if (status == GLL_OK)
        status = gll_program_compile(shader, options, &code->program, error);
    cli_keep_best(&stats->compile_us, cli_now_us() - start);
    gll_shader_free(shader);
    return status;
}

gll_status cli_compile(const cli_arguments *arguments, const cli_bytes *bytes, stage_code *code,
                       cli_stats *stats, gll_error *error)
{
    *stats = (cli_stats){.program.size = sizeof stats->program};
    *code = (stage_code){.is_simulated = arguments->target_kind == GLL_TARGET_AMDGPU,
                         .loop_budget = arguments->loop_budget};
    gll_status status = GLL_OK;
    for (uint32_t round = 0; round < arguments->repeat && status == GLL_OK; round++) {
        gll_program_free(code->program);
        code->program = NULL;
        status = compile_once(&arguments->options, bytes, code, stats, error);
    }
    return status == GLL_OK ? gll_program_get_info(code->program, &stats->program) : status;
}

/* Applies the passes to the SPIR-V itself, so that the target gets the patched module. */
static gll_status patch_and_compile(const cli_arguments *arguments, const cli_bytes *spirv,
                                    stage_code *code, cli_stats *stats, gll_error *error)
{
    gll_options patching = arguments->options;
    cli_arguments compiling = *arguments;
    patching.target = compiling.options.passes = NULL;

    cli_bytes patched = {0};
    gll_status status = gll_translate(spirv->data, spirv->size, &patching, GLL_FORMAT_SPIRV,
                                      cli_append, &patched, error);
    if (status == GLL_OK)
        status = cli_compile(&compiling, &patched, code, stats, error);
    free(patched.data);
    return status;
}

gll_status cli_compile_stage(const cli_arguments *arguments, const cli_bytes *bytes, stage *s,
                             cli_stats *stats, gll_error *error)
{
    stage_code code;
    gll_status status = arguments->via_spirv
                            ? patch_and_compile(arguments, bytes, &code, stats, error)
                            : cli_compile(arguments, bytes, &code, stats, error);
    if (status == GLL_OK)
        stage_open(s, code);
    return status;
}

int cli_compile_input(const cli_arguments *arguments, const cli_input *input, stage *s,
                      cli_stats *stats)
{
    cli_route route = {gll_detect_format(input->bytes.data, input->bytes.size),
                       .to = GLL_FORMAT_OBJECT};
    int exit_status = cli_check_options(arguments, &route, 1);
    if (exit_status != CLI_SUCCESS)
        return exit_status;

    gll_error error = {.size = sizeof error};
    cli_bytes spirv = {0};
    bool is_glsl = route.from == GLL_FORMAT_GLSL;
    gll_status status =
        is_glsl ? cli_glsl_to_spirv(arguments, input, true, &spirv, &error) : GLL_OK;
    if (status == GLL_OK)
        status = cli_compile_stage(arguments, is_glsl ? &spirv : &input->bytes, s, stats, &error);
    free(spirv.data);
    return status == GLL_OK ? CLI_SUCCESS : cli_report(input, &error);
}
