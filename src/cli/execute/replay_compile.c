/* Compiles a .shader_test file's shaders, and stands in for the fixed functions that it lacks. */
#include "cli/execute/replay.h"

#include "glsl-lower/adapters.h"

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

/* A source is named by the line of its heading, which turns its lines into the file's. */
typedef struct stage_sources {
    gll_glsl_source items[SCRIPT_MAX_SHADERS];
    char names[SCRIPT_MAX_SHADERS][16];
    size_t count;
} stage_sources;

static void add_source(stage_sources *sources, const char *text, size_t size, uint32_t line)
{
    char *name = sources->names[sources->count];
    snprintf(name, sizeof *sources->names, "%u", line);
    sources->items[sources->count++] = (gll_glsl_source){text, size, name};
}

static void gather_sources(const script *s, gll_stage kind, stage_sources *sources)
{
    sources->count = 0;
    for (const script_shader *shader = s->shaders; shader < s->shaders + s->shader_count;
         shader++) {
        if (shader->stage == kind && shader->text)
            add_source(sources, shader->text, shader->size, shader->line);
        else if (shader->stage == kind)
            add_source(sources, pass_through, strlen(pass_through), shader->line);
    }
}

static gll_status to_spirv(const gll_glsl_input *input, cli_bytes *spirv, gll_error *error)
{
#ifdef GLL_WITH_ADAPTERS
    return gll_glsl_to_spirv(input, cli_append, spirv, error);
#else
    (void)input;
    (void)spirv;
    snprintf(error->message, sizeof error->message, "this build has no glslang to read GLSL with");
    return error->status = GLL_ERROR_UNSUPPORTED;
#endif
}

static bool compile_stage(replay *r, unsigned index, const stage_sources *sources,
                          const cli_arguments *arguments)
{
    gll_glsl_input input = {
        .size = sizeof input,
        .sources = sources->items,
        .source_count = sources->count,
        .stage = stages[index].stage,
        .flags = GLL_GLSL_LINES | GLL_GLSL_KEEP_BOOLS,
        .definitions = arguments->defines.items,
        .definition_count = arguments->defines.count,
    };
    cli_bytes spirv = {0};
    gll_error *error = r->error;
    bool compiled = to_spirv(&input, &spirv, error) == GLL_OK &&
                    stage_compile(&r->stages[index], &spirv, arguments, error) == GLL_OK;
    free(spirv.data);
    if (!compiled) {
        error->line += (uint32_t)strtoul(*error->file ? error->file : sources->names[0], NULL, 10);
        *error->file = '\0';
    }
    return compiled;
}

bool replay_compile(replay *r, const cli_arguments *arguments)
{
    bool draws = false;
    for (uint32_t i = 0; i < r->script->shader_count; i++)
        draws |= r->script->shaders[i].stage != GLL_STAGE_COMPUTE;

    for (unsigned i = 0; i < REPLAY_STAGES; i++) {
        stage_sources sources;
        gather_sources(r->script, stages[i].stage, &sources);
        if (sources.count == 0 && draws && stages[i].fixed_function)
            add_source(&sources, stages[i].fixed_function, strlen(stages[i].fixed_function), 0);
        if (sources.count > 0 && !compile_stage(r, i, &sources, arguments))
            return false;
    }
    if (draws)
        r->pipeline = pipeline_link(&r->stages[REPLAY_VERTEX], &r->stages[REPLAY_FRAGMENT]);
    return true;
}
