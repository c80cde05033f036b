/* Compiles a .shader_test file's shaders, and stands in for the fixed functions that it lacks. */
#include "cli/compile.h"
#include "cli/glsl.h"
#include "cli/program.h"
#include "cli/test/replay/state.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

static const char pass_through[] = "#version 130\n"
                                   "in vec4 piglit_vertex;\n"
                                   "void main() { gl_Position = piglit_vertex; }\n";

static const struct {
    gll_stage stage;
    const char *fixed_function;
} stages[REPLAY_STAGES] = {
    [REPLAY_VERTEX] = {GLL_STAGE_VERTEX,
                       "void main() {\n"
                       "    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;\n"
                       "    gl_FrontColor = gl_Color;\n"
                       "}\n"},
    [REPLAY_FRAGMENT] = {GLL_STAGE_FRAGMENT, "void main() { gl_FragColor = gl_Color; }\n"},
    [REPLAY_COMPUTE] = {GLL_STAGE_COMPUTE, NULL},
};

/* A source is named "PATH:LINE" after its heading. That puts it in the test's folder, for #include,
 * and tells which section an error is in. */
typedef struct stage_sources {
    const char *path;
    gll_glsl_source items[SCRIPT_MAX_SHADERS];
    uint32_t lines[SCRIPT_MAX_SHADERS];
    size_t count;
    cli_bytes written; /* with --via-writer */
} stage_sources;

static void add_source(stage_sources *sources, const char *text, size_t size, uint32_t line)
{
    sources->lines[sources->count] = line;
    sources->items[sources->count++] =
        (gll_glsl_source){text, size, must_format("%s:%u", sources->path, line)};
}

static void gather_sources(const script *s, gll_stage kind, stage_sources *sources)
{
    for (const script_shader *shader = s->shaders; shader < s->shaders + s->shader_count;
         shader++) {
        if (shader->stage == kind && shader->text)
            add_source(sources, shader->text, shader->size, shader->line);
        else if (shader->stage == kind)
            add_source(sources, pass_through, strlen(pass_through), shader->line);
    }
}

/* Gives the error a line of the test. A line of an included file goes into the message. */
static void locate_error(replay *r, const stage_sources *sources)
{
    gll_error cause = *r->error;
    for (size_t i = 0; i < sources->count; i++) {
        if (!*cause.file || !strncmp(cause.file, sources->items[i].file, sizeof cause.file - 1)) {
            r->error->line += sources->lines[i];
            *r->error->file = '\0';
            return;
        }
    }
    replay_fail(r, cause.status, "%s:%u: %s", cause.file, cause.line, cause.message);
    r->error->line = sources->lines[0];
}

/* --via-writer: lowers the stages from `first` to `last` as one program, and keeps each output. */
static bool write_stages(replay *r, stage_sources *sources, unsigned first, unsigned last)
{
    cli_arguments arguments = *r->arguments;
    arguments.options.target = NULL;
    cli_program program = {.format = arguments.via_writer};
    gll_status status = GLL_OK;
    unsigned in_hand = first;
    for (unsigned i = first; i <= last && status == GLL_OK; i++) {
        if (sources[i].count == 0)
            continue;
        in_hand = i;
        gll_shader *shader;
        status = cli_read_glsl_sources(&arguments, stages[i].stage, sources[i].items,
                                       sources[i].count, &shader, r->error);
        if (status == GLL_OK)
            program.stages[program.count++] =
                (gll_link_stage){shader, sources[i].items->file, &program.outputs[i - first]};
    }
    if (status == GLL_OK && program.count > 0)
        status = cli_program_write(&program, &arguments, r->error);
    for (size_t i = 0; i < program.count; i++)
        cli_append(&sources[first + i].written, program.outputs[i].data, program.outputs[i].size);
    cli_program_free(&program);
    if (status != GLL_OK)
        locate_error(r, &sources[in_hand]);
    return status == GLL_OK;
}

static gll_status get_module(replay *r, unsigned index, const stage_sources *sources,
                             cli_bytes *spirv)
{
    const cli_bytes *written = &sources->written;
    if (r->arguments->via_writer == GLL_FORMAT_SPIRV) {
        cli_append(spirv, written->data, written->size);
        return GLL_OK;
    }
    gll_glsl_source output = {written->data, written->size, "the written GLSL"};
    return cli_link_glsl(r->arguments, stages[index].stage,
                         written->data ? &output : sources->items,
                         written->data ? 1 : sources->count, spirv, r->error);
}

static bool compile_stage(replay *r, unsigned index, const stage_sources *sources, cli_stats *total)
{
    cli_arguments arguments = *r->arguments;
    if (arguments.via_writer)
        arguments.options.passes = NULL;
    if (index == REPLAY_FRAGMENT)
        arguments.options.tiles = &fragment_tiles;
    cli_bytes spirv = {0};
    cli_stats stats = {0};
    gll_status status = get_module(r, index, sources, &spirv);
    if (status == GLL_OK)
        status = cli_compile_stage(&arguments, &spirv, &r->stages[index], &stats, r->error);
    free(spirv.data);
    if (status != GLL_OK) {
        locate_error(r, sources);
        return false;
    }
    total->read_us += stats.read_us;
    total->compile_us += stats.compile_us;
    total->program.target = stats.program.target;
    return true;
}

static bool compile_stages(replay *r, bool draws, cli_stats *stats)
{
    stage_sources sources[REPLAY_STAGES];
    for (unsigned i = 0; i < REPLAY_STAGES; i++) {
        sources[i] = (stage_sources){.path = r->path};
        gather_sources(r->script, stages[i].stage, &sources[i]);
        if (sources[i].count == 0 && draws && stages[i].fixed_function)
            add_source(&sources[i], stages[i].fixed_function, strlen(stages[i].fixed_function), 0);
    }
    bool is_compiled =
        !r->arguments->via_writer || (write_stages(r, sources, REPLAY_VERTEX, REPLAY_FRAGMENT) &&
                                      write_stages(r, sources, REPLAY_COMPUTE, REPLAY_COMPUTE));
    for (unsigned i = 0; i < REPLAY_STAGES; i++) {
        if (is_compiled && sources[i].count > 0)
            is_compiled = compile_stage(r, i, &sources[i], stats);
        while (sources[i].count > 0)
            free((void *)sources[i].items[--sources[i].count].file);
        free(sources[i].written.data);
    }
    return is_compiled;
}

bool replay_compile(replay *r, cli_stats *stats)
{
    bool draws = false;
    for (uint32_t i = 0; i < r->script->shader_count; i++)
        draws |= r->script->shaders[i].stage != GLL_STAGE_COMPUTE;
    if (!compile_stages(r, draws, stats))
        return false;
    if (!draws)
        return true;
    const gll_variable *unmatched;
    r->pipeline =
        pipeline_link((stage *[PIPELINE_STAGES]){[PIPELINE_VERTEX] = &r->stages[REPLAY_VERTEX],
                                                 [PIPELINE_FRAGMENT] = &r->stages[REPLAY_FRAGMENT]},
                      &unmatched);
    return !unmatched ||
           replay_fail(r, GLL_ERROR_INVALID,
                       "the vertex shader has no output that matches the fragment shader's '%s'",
                       unmatched->name);
}
