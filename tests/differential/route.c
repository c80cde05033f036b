/* The steps that a shader can take on its way to a fresh read. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for popen and fileno */
#include "route.h"

#include "glsl-lower/adapters.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct traveller {
    gll_job *job;
    util_text shader; /* IR text at first, then SPIR-V */
    gll_options options;
} traveller;

static bool gather(void *text, const void *bytes, size_t size)
{
    util_put_bytes(text, bytes, size);
    return true;
}

static void check(const traveller *t, gll_status status, const gll_error *error, const char *who)
{
    if (status != GLL_OK)
        gll_fail(t->job, status, GLL_NOWHERE, "%s: %s", who, error->message);
}

/* From the tree, so SPIR-V is not merely patched. */
static gll_stage write_as(traveller *t, gll_format format)
{
    gll_error error = {.size = sizeof error};
    gll_shader *shader;
    check(t, gll_shader_read(t->shader.bytes, t->shader.size, NULL, &shader, &error), &error,
          "reading");
    gll_stage stage = gll_shader_stage(shader);
    t->shader = (util_text){.arena = t->job->arena};
    gll_status status = gll_shader_write(shader, &t->options, format, gather, &t->shader, &error);
    gll_shader_free(shader);
    check(t, status, &error, "writing");
    t->options.passes = NULL;
    return stage;
}

static void through_spirv(traveller *t)
{
    write_as(t, GLL_FORMAT_SPIRV);
}

#ifdef GLL_HAS_ADAPTERS
static void through_glsl(traveller *t)
{
    gll_stage stage = write_as(t, GLL_FORMAT_GLSL);
    gll_glsl_source source = {t->shader.bytes, t->shader.size, NULL};
    gll_glsl_input input = {sizeof input, &source, 1, stage, .flags = GLL_GLSL_KEEP_BOOLS};
    gll_error error = {.size = sizeof error};
    t->shader = (util_text){.arena = t->job->arena};
    check(t, gll_glsl_to_spirv(&input, gather, &t->shader, &error), &error, "glslang");
}

static bool ignore(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

/* Its first compile for OpenGL and for Vulkan is slow, and each child process would repeat that. */
static bool start_glslang(void)
{
    static const char *const SHADERS[] = {
        "#version 450\nvoid main() {}",
        "#version 450\nlayout(set = 1, binding = 0) uniform sampler s; void main() {}"};
    bool works = true;
    for (size_t i = 0; i < UTIL_COUNT(SHADERS); i++) {
        gll_glsl_source source = {SHADERS[i], strlen(SHADERS[i]), NULL};
        gll_glsl_input input = {sizeof input, &source, 1, .stage = GLL_STAGE_COMPUTE};
        works &= gll_glsl_to_spirv(&input, ignore, NULL, NULL) == GLL_OK;
    }
    return works;
}
#endif

/* Gives what the tool prints for the module on its standard input. */
static util_text run_tool(const traveller *t, const char *command)
{
    FILE *input = tmpfile();
    if (!input || fwrite(t->shader.bytes, 1, t->shader.size, input) != t->shader.size ||
        fflush(input) != 0)
        gll_fail(t->job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "cannot write a temporary file");
    const char *line =
        gll_arena_format(t->job->arena, "%s </dev/fd/%d 2>&1", command, fileno(input));
    FILE *output = popen(line, "r");
    util_text printed = {.arena = t->job->arena};
    char piece[4096];
    for (size_t size; output && (size = fread(piece, 1, sizeof piece, output)) > 0;)
        util_put_bytes(&printed, piece, size);
    bool succeeded = output && pclose(output) == 0;
    fclose(input);
    if (!succeeded)
        gll_fail(t->job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "%s: %s", command,
                 gll_text_string(&printed));
    return printed;
}

/* A random shader's arrays have strides that only the scalar layout allows. */
static void validate(traveller *t)
{
    run_tool(t, "spirv-val --scalar-block-layout -");
}

static void optimise(traveller *t)
{
    t->shader = run_tool(t, "spirv-opt --skip-validation -O - -o -");
}

static bool has_tools(void)
{
    return system("(spirv-val --version && spirv-opt --version) >/dev/null 2>&1") == 0;
}

typedef struct route_step {
    const char *name;
    void (*take)(traveller *t);
    bool (*start)(void); /* false if its tool is missing */
    bool is_relaxed;
} route_step;

static const route_step STEPS[] = {
    {"spirv", through_spirv, NULL, false},
#ifdef GLL_HAS_ADAPTERS
    {"glsl", through_glsl, start_glslang, false},
#endif
    {"val", validate, has_tools, false},
    {"opt", optimise, has_tools, true},
};

/* Moves past the first step. Null for an unknown one. */
static const route_step *next_step(const char **route)
{
    const char *name = *route;
    size_t length = strcspn(name, ",");
    *route += length + (name[length] == ',');
    for (const route_step *step = STEPS; step < STEPS + UTIL_COUNT(STEPS); step++) {
        if (strlen(step->name) == length && !strncmp(step->name, name, length))
            return step;
    }
    return NULL;
}

route_state route_check(const char *route)
{
    while (*route) {
        const route_step *step = next_step(&route);
        if (!step)
            return ROUTE_UNKNOWN_STEP;
        if (step->start && !step->start())
            return ROUTE_LACKS_TOOL;
    }
    return ROUTE_READY;
}

bool route_is_relaxed(const char *route)
{
    bool is_relaxed = false;
    while (*route)
        is_relaxed |= next_step(&route)->is_relaxed;
    return is_relaxed;
}

util_text route_follow(gll_job *job, const char *route, const char *text,
                       const gll_options *options)
{
    traveller t = {job, {.arena = job->arena}, {sizeof t.options, .passes = options->passes}};
    util_put(&t.shader, text);
    while (*route)
        next_step(&route)->take(&t);
    return t.shader;
}
