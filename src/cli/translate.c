/* The main job: lowers or compiles one input. */
#include "cli/commands.h"

#include "cli/compile.h"
#include "cli/glsl.h"
#include "cli/message.h"
#include "cli/program.h"
#include "pipeline/memory.h"

#include <stdlib.h>

typedef struct translation {
    const cli_arguments *arguments;
    const cli_input *input;
    const cli_bytes *source; /* the input, or the SPIR-V that its GLSL gave */
    gll_format format;
    bool uses_writer; /* for SPIR-V or GLSL */
    cli_stats stats;
    gll_error error;

    /* The result. IR is kept as shaders and printed at the end, since its text can be huge. */
    cli_bytes bytes;
    cli_program program;
    gll_shader **shaders;
    size_t shader_count;
} translation;

static void drop_result(translation *t)
{
    for (size_t i = 0; i < t->shader_count; i++)
        gll_shader_free(t->shaders[i]);
    free(t->shaders);
    t->shaders = NULL;
    t->shader_count = 0;
    t->bytes.size = 0;
    cli_program_free(&t->program);
}

static gll_status read_shaders(translation *t, bool warn)
{
    gll_reader *reader;
    gll_status status = gll_reader_open(t->source->data, t->source->size, &reader, &t->error);
    gll_error missing = {.size = sizeof missing};
    for (size_t i = 0; warn && gll_reader_get_missing(reader, i, &missing); i++)
        cli_warn(t->input, &missing);

    t->shader_count = gll_reader_shader_count(reader);
    t->shaders = must_allocate(t->shader_count, sizeof(gll_shader *));
    for (size_t i = 0; i < t->shader_count && status == GLL_OK; i++)
        status =
            gll_reader_get_shader(reader, i, &t->arguments->options, &t->shaders[i], &t->error);
    gll_reader_free(reader);
    return status;
}

static gll_status print_shaders(translation *t, gll_write_fn *write, void *context)
{
    double start = cli_now_us();
    gll_status status = GLL_OK;
    for (size_t i = 0; i < t->shader_count && status == GLL_OK; i++)
        status = gll_shader_write(t->shaders[i], NULL, GLL_FORMAT_IR, write, context, &t->error);
    if (t->shader_count)
        cli_keep_best(&t->stats.write_us, cli_now_us() - start);
    return status;
}

static bool write_to_stream(void *stream, const void *bytes, size_t size)
{
    return !stream || fwrite(bytes, 1, size, stream) == size;
}

static gll_status lower_to_ir(translation *t, bool is_last_round)
{
    double start = cli_now_us();
    gll_status status = read_shaders(t, is_last_round);
    double read = cli_now_us();
    for (size_t i = 0; i < t->shader_count && status == GLL_OK; i++)
        status = gll_shader_lower(t->shaders[i], &t->arguments->options, &t->error);
    cli_keep_best(&t->stats.read_us, read - start);
    cli_keep_best(&t->stats.lower_us, cli_now_us() - read);
    return status == GLL_OK && !is_last_round ? print_shaders(t, write_to_stream, NULL) : status;
}

static gll_status translate_bytes(translation *t)
{
    if (t->uses_writer) {
        gll_status status = cli_program_add(&t->program, t->arguments, t->input, &t->error);
        return status == GLL_OK ? cli_program_write(&t->program, t->arguments, &t->error) : status;
    }
    return gll_translate(t->source->data, t->source->size, &t->arguments->options, t->format,
                         cli_append, &t->bytes, &t->error);
}

/* The figures are those of code that can be run, without the cost of printing it. */
static gll_status compile_to_code(translation *t)
{
    gll_status status = translate_bytes(t);
    if (status == GLL_OK && (t->arguments->stats || t->arguments->repeat > 1)) {
        /* A log of several shaders fails here, since it has no one set of figures. */
        stage_code code;
        cli_stats stats;
        if (cli_compile(t->arguments, t->source, &code, &stats, NULL) == GLL_OK)
            t->stats = stats;
        gll_program_free(code.program);
    }
    return status;
}

static gll_status produce(translation *t)
{
    if (t->format >= GLL_FORMAT_DAG)
        return compile_to_code(t);
    gll_status status = GLL_OK;
    for (uint32_t left = t->arguments->repeat; left > 0 && status == GLL_OK; left--) {
        drop_result(t);
        double start = cli_now_us();
        status = t->format == GLL_FORMAT_IR ? lower_to_ir(t, left == 1) : translate_bytes(t);
        if (t->format != GLL_FORMAT_IR)
            cli_keep_best(&t->stats.lower_us, cli_now_us() - start);
    }
    return status;
}

static int write_result(translation *t, cli_output *output)
{
    FILE *stream;
    int exit_status = cli_output_open(output, &stream);
    if (exit_status != CLI_SUCCESS)
        return exit_status;
    const cli_bytes *bytes = t->uses_writer ? t->program.outputs : &t->bytes;
    if (bytes->size)
        write_to_stream(stream, bytes->data, bytes->size);
    gll_status status = print_shaders(t, write_to_stream, stream);
    if (status != GLL_OK && status != GLL_ERROR_CALLBACK) /* which closing reports */
        exit_status = cli_report(t->input, &t->error);
    return cli_output_close(output, exit_status);
}

int cli_translate_input(const cli_arguments *arguments, const cli_input *input, cli_route route,
                        cli_output *output, cli_output *reflection)
{
    gll_format format = route.to;
    translation t = {arguments,
                     input,
                     &input->bytes,
                     format,
                     .uses_writer = format == GLL_FORMAT_GLSL ||
                                    (format == GLL_FORMAT_SPIRV && !route.is_patched),
                     .error.size = sizeof t.error,
                     .program.format = format};
    cli_bytes spirv = {0};
    gll_status status = GLL_OK;
    if (route.from == GLL_FORMAT_GLSL && !t.uses_writer) {
        status = cli_glsl_to_spirv(arguments, input, format != GLL_FORMAT_SPIRV, &spirv, &t.error);
        t.source = &spirv;
    }
    if (status == GLL_OK)
        status = produce(&t);

    int exit_status = status == GLL_OK ? write_result(&t, output) : cli_report(input, &t.error);
    if (exit_status == CLI_SUCCESS && reflection)
        exit_status =
            cli_output_write(reflection, t.program.reflection.data, t.program.reflection.size);
    if (exit_status == CLI_SUCCESS && arguments->stats)
        cli_print_stats(input, &t.stats);
    drop_result(&t);
    free(t.bytes.data);
    free(spirv.data);
    return exit_status;
}
