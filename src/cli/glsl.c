/* GLSL in, through the adapters if the command was built with them. */
#include "cli/glsl.h"

#include "cli/claims.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const NAMES[][3] = {
    {"vert", "vs", "vertex"},   {"tesc", "tcs", "tess_control"}, {"tese", "tes", "tess_evaluation"},
    {"geom", "gs", "geometry"}, {"frag", "fs", "fragment"},      {"comp", "cs", "compute"},
};

const char *cli_stage_suffix(gll_stage stage)
{
    return NAMES[stage - GLL_STAGE_VERTEX][0];
}

gll_stage cli_stage_named(const char *name)
{
    for (size_t stage = 0; stage < sizeof NAMES / sizeof *NAMES; stage++) {
        for (size_t i = 0; i < 3; i++) {
            if (!strcasecmp(name, NAMES[stage][i]))
                return (gll_stage)(GLL_STAGE_VERTEX + stage);
        }
    }
    return GLL_STAGE_UNKNOWN;
}

static gll_status fail(gll_error *error, gll_status status, const char *message)
{
    *error = (gll_error){.size = sizeof *error, .status = status};
    snprintf(error->message, sizeof error->message, "%s", message);
    return status;
}

gll_stage cli_stage_by_suffix(const char *path)
{
    gll_stage stage = GLL_STAGE_UNKNOWN;
    for (const char *dot = cli_file_name(path); (dot = strchr(dot, '.')) != NULL;) {
        char suffix[16];
        dot++;
        snprintf(suffix, sizeof suffix, "%.*s", (int)strcspn(dot, "."), dot);
        stage = cli_stage_named(suffix) ? cli_stage_named(suffix) : stage;
    }
    return stage;
}

#ifdef GLL_WITH_ADAPTERS

static void claim_header(void *context, const char *path)
{
    (void)context;
    claim_input(path);
}

static gll_glsl_input describe_sources(const cli_arguments *arguments, gll_stage stage,
                                       const gll_glsl_source *sources, size_t count)
{
    return (gll_glsl_input){
        .size = sizeof(gll_glsl_input),
        .sources = sources,
        .source_count = count,
        .stage = stage,
        .flags = GLL_GLSL_INCLUDE_ANYWHERE | arguments->glsl_flags,
        .definitions = arguments->defines.items,
        .definition_count = arguments->defines.count,
        .include_folders = arguments->include_folders.items,
        .include_folder_count = arguments->include_folders.count,
        .on_include = claim_header,
    };
}

static gll_status describe(const cli_arguments *arguments, const cli_input *input,
                           gll_glsl_source *source, gll_glsl_input *glsl, gll_error *error)
{
    gll_stage stage = arguments->options.stage;
    *source = (gll_glsl_source){input->bytes.data, input->bytes.size, input->name};
    *glsl =
        describe_sources(arguments, stage ? stage : cli_stage_by_suffix(input->name), source, 1);
    if (glsl->stage == GLL_STAGE_UNKNOWN)
        return fail(error, GLL_ERROR_INVALID,
                    "the stage of this GLSL is unknown: give --stage, or a suffix such as .frag");
    return GLL_OK;
}

gll_status cli_glsl_to_spirv(const cli_arguments *arguments, const cli_input *input,
                             bool with_lines, cli_bytes *spirv, gll_error *error)
{
    gll_glsl_source source;
    gll_glsl_input glsl;
    gll_status status = describe(arguments, input, &source, &glsl, error);
    glsl.flags |= with_lines ? GLL_GLSL_LINES | GLL_GLSL_KEEP_BOOLS : 0;
    if (!with_lines && !(arguments->options.flags & GLL_AUTO_LOCATIONS))
        glsl.flags |= GLL_GLSL_OWN_LOCATIONS;
    return status == GLL_OK ? gll_glsl_to_spirv(&glsl, cli_append, spirv, error) : status;
}

gll_status cli_link_glsl_strictly(const cli_arguments *arguments, const gll_glsl_input *own,
                                  cli_bytes *spirv, gll_error *error)
{
    gll_glsl_input glsl = describe_sources(arguments, own->stage, own->sources, own->source_count);
    glsl.flags |= GLL_GLSL_LINES | GLL_GLSL_KEEP_BOOLS | GLL_GLSL_STRICT;
    glsl.dialect = own->dialect;
    glsl.headers = own->headers;
    glsl.header_count = own->header_count;
    if (own->include_folder_count > 0) {
        glsl.include_folders = own->include_folders;
        glsl.include_folder_count = own->include_folder_count;
    }
    return gll_glsl_to_spirv(&glsl, cli_append, spirv, error);
}

gll_status cli_assemble_spirv(const char *text, size_t size, cli_bytes *spirv, gll_error *error)
{
    return gll_glsl_assemble_spirv(text, size, cli_append, spirv, error);
}

gll_status cli_read_glsl(const cli_arguments *arguments, const cli_input *input, gll_format format,
                         gll_shader **shader, gll_error *error)
{
    gll_glsl_source source;
    gll_glsl_input glsl;
    gll_status status = describe(arguments, input, &source, &glsl, error);
    glsl.flags |= format == GLL_FORMAT_GLSL ? GLL_GLSL_FOR_GLSL : 0;
    return status == GLL_OK ? gll_glsl_read(&glsl, &arguments->options, shader, error) : status;
}

gll_status cli_check_glsl(const cli_bytes *glsl, gll_stage stage, const gll_options *options,
                          gll_error *error)
{
    return gll_glsl_check_output(glsl->data, glsl->size, stage, options, error);
}

#else

static const char NO_ADAPTERS[] =
    "GLSL input needs the adapters, and this glsl-lower was built without";

gll_status cli_glsl_to_spirv(const cli_arguments *arguments, const cli_input *input,
                             bool with_lines, cli_bytes *spirv, gll_error *error)
{
    (void)arguments, (void)input, (void)with_lines, (void)spirv;
    return fail(error, GLL_ERROR_UNSUPPORTED, NO_ADAPTERS);
}

gll_status cli_link_glsl_strictly(const cli_arguments *arguments, const gll_glsl_input *own,
                                  cli_bytes *spirv, gll_error *error)
{
    (void)arguments, (void)own, (void)spirv;
    return fail(error, GLL_ERROR_UNSUPPORTED, NO_ADAPTERS);
}

gll_status cli_assemble_spirv(const char *text, size_t size, cli_bytes *spirv, gll_error *error)
{
    (void)text, (void)size, (void)spirv;
    return fail(error, GLL_ERROR_UNSUPPORTED, NO_ADAPTERS);
}

gll_status cli_read_glsl(const cli_arguments *arguments, const cli_input *input, gll_format format,
                         gll_shader **shader, gll_error *error)
{
    (void)arguments, (void)input, (void)format, (void)shader;
    return fail(error, GLL_ERROR_UNSUPPORTED, NO_ADAPTERS);
}

gll_status cli_check_glsl(const cli_bytes *glsl, gll_stage stage, const gll_options *options,
                          gll_error *error)
{
    (void)glsl, (void)stage, (void)options, (void)error;
    return GLL_OK;
}

#endif
