/* From GLSL to a tree, and from GLSL or SPIR-V to GLSL, by way of the core. */
#include "source/glslang/calls.h"
#include "source/glslang/compile.h"
#include "source/glslang/legacy.h"
#include "util/sized.h"

static bool is_gl_target(const char *name)
{
    gll_target_info target = {.size = sizeof target};
    for (size_t i = 0; name && gll_get_target(i, &target); i++) {
        if (strcmp(target.name, name) == 0)
            return target.kind == GLL_TARGET_GLSL;
    }
    return false;
}

/* ---- Reading ---- */

typedef struct reading {
    gll_glsl_input input;
    gll_options options;
    gll_shader *shader;
} reading;

static bool is_es(const gll_options *options)
{
    if (options->target)
        return strcmp(options->target, "webgl2") == 0;
    return options->glsl_version && strstr(options->glsl_version, "es");
}

static void compile_and_import(gll_job *job, void *context)
{
    reading *r = context;
    front_settings settings = {.is_for_es = is_es(&r->options)};
    front_module module = gll_front_compile(job, &r->input, settings);
    r->options.dialect = front_dialect(&module.language);

    gll_error error = {.size = sizeof error};
    if (gll_shader_read(module.spirv.words, spirv_size(&module.spirv), &r->options, &r->shader,
                        &error) != GLL_OK)
        gll_fail_with(job, &error);
}

/* The core can move a shader for OpenGL to Vulkan, so one that needs OpenGL's rules keeps them. */
static void read_for_environment(gll_job *job, void *context)
{
    reading *r = context, as_vulkan = *r;
    as_vulkan.input.flags |= GLL_GLSL_VULKAN;
    const char *environment = r->options.target_env;
    if (environment && strncmp(environment, "vulkan", strlen("vulkan")) == 0 &&
        gll_job_run(job, compile_and_import, &as_vulkan, NULL) == GLL_OK)
        *r = as_vulkan;
    else
        compile_and_import(job, r);
}

gll_status gll_glsl_read(const gll_glsl_input *input, const gll_options *options,
                         gll_shader **shader, gll_error *error)
{
    if (shader)
        *shader = NULL;
    if (!input || !shader)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the input or the result is null");
    reading r = {0};
    if (!UTIL_READ_SIZED(&r.input, input, error) || !UTIL_READ_SIZED(&r.options, options, error))
        return GLL_ERROR_ARGUMENT;
    r.input.flags |= GLL_GLSL_LINES;
    gll_status status = gll_job_run_once(r.options.memory_limit, read_for_environment, &r, error);
    *shader = r.shader;
    return status;
}

/* ---- Checking ---- */

typedef struct checking {
    gll_glsl_source source;
    gll_stage stage;
    gll_options options;
} checking;

static gll_error compile_by_own_version(gll_job *job, const char *text, gll_stage stage,
                                        bool vulkan)
{
    text = gll_front_rename_mistaken(job->arena, text);
    glslang_request request = {.task = GLSLANG_CHECK,
                               .stage = stage,
                               .texts = &text,
                               .text_count = 1,
                               .vulkan = vulkan,
                               .spirv_1_3 = true};
    return gll_front_error(gll_front_run(job, &request));
}

static void compile_as_input(gll_job *job, void *context)
{
    const checking *c = context;
    gll_glsl_input input = {sizeof input, &c->source, 1, c->stage, .flags = GLL_GLSL_FOR_GLSL};
    gll_front_compile(job, &input, (front_settings){0});
}

/* With no target the text may be Vulkan's. It may also ask for an extension that glslang has only
 * as part of a later version, and is then taken as an input would be. */
static void check(gll_job *job, void *context)
{
    const checking *c = context;
    const char *text = gll_arena_string(job->arena, c->source.text, c->source.size);
    gll_error cause = compile_by_own_version(job, text, c->stage, false);
    if (cause.status == GLL_OK)
        return;
    if (!is_gl_target(c->options.target) &&
        (compile_by_own_version(job, text, c->stage, true).status == GLL_OK ||
         (strstr(text, "#extension") &&
          gll_job_run(job, compile_as_input, context, &cause) == GLL_OK)))
        return;
    gll_fail(job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "line %u of the output does not compile: %s",
             cause.line, cause.message);
}

gll_status gll_glsl_check_output(const char *text, size_t size, gll_stage stage,
                                 const gll_options *options, gll_error *error)
{
    if (!text || stage < GLL_STAGE_VERTEX || stage > GLL_STAGE_COMPUTE)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the text is null, or has no stage");
    checking c = {{text, size, NULL}, .stage = stage};
    if (!UTIL_READ_SIZED(&c.options, options, error))
        return GLL_ERROR_ARGUMENT;
    return gll_job_run_once(c.options.memory_limit, check, &c, error);
}

/* ---- Translating ---- */

typedef struct translation {
    gll_shader *shader;
    gll_options options;
    gll_write_fn *write;
    void *context;
} translation;

static void write_whole(gll_job *job, void *context)
{
    const translation *t = context;
    gll_error error = {.size = sizeof error};
    front_output output = {0};
    gll_shader_write(t->shader, &t->options, GLL_FORMAT_GLSL, gll_front_gather, &output, &error);
    const char *text = gll_front_take_output(job, &output, &error);
    if (t->options.flags & GLL_SELF_CHECK)
        check(job, &(checking){{text, output.size, NULL}, gll_shader_stage(t->shader), t->options});
    if (!t->write(t->context, text, output.size))
        gll_fail(job, GLL_ERROR_CALLBACK, GLL_NOWHERE, "the output was refused");
}

static gll_status begin(translation *t, const void *input, const gll_options *options,
                        gll_error *error)
{
    if (!input || !t->write)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the input or the callback is null");
    if (!UTIL_READ_SIZED(&t->options, options, error))
        return GLL_ERROR_ARGUMENT;
    t->options.flags |= t->options.target ? 0 : GLL_KEEP_CONSTANT_IDS;
    return gll_options_check(options, error);
}

static gll_status finish(translation *t, gll_status status, gll_error *error)
{
    if (status == GLL_OK)
        status = gll_job_run_once(t->options.memory_limit, write_whole, t, error);
    gll_shader_free(t->shader);
    return status;
}

gll_status gll_glsl_translate(const gll_glsl_input *input, const gll_options *options,
                              gll_write_fn *write, void *context, gll_error *error)
{
    translation t = {.write = write, .context = context};
    gll_status status = begin(&t, input, options, error);
    if (status != GLL_OK)
        return status;
    gll_glsl_input own;
    if (!UTIL_READ_SIZED(&own, input, error))
        return GLL_ERROR_ARGUMENT;
    own.flags |= GLL_GLSL_FOR_GLSL;
    return finish(&t, gll_glsl_read(&own, &t.options, &t.shader, error), error);
}

gll_status gll_glsl_from_spirv(const void *bytes, size_t size, const gll_options *options,
                               gll_write_fn *write, void *context, gll_error *error)
{
    translation t = {.write = write, .context = context};
    gll_status status = begin(&t, bytes, options, error);
    if (status != GLL_OK)
        return status;
    if (gll_detect_format(bytes, size) != GLL_FORMAT_SPIRV)
        return gll_error_set(error, GLL_ERROR_INVALID, "the input is not SPIR-V");
    return finish(&t, gll_shader_read(bytes, size, &t.options, &t.shader, error), error);
}
