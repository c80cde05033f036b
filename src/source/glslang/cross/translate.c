/* The steps from GLSL or SPIR-V to lowered GLSL: patch, write, and compile what was written. */
#include "source/glslang/cross/writer.h"

#include "source/glslang/calls.h"
#include "source/glslang/compile.h"
#include "source/glslang/legacy.h"
#include "util/sized.h"

#include <spirv-tools/libspirv.h>

enum { OLDEST_DESKTOP = 330, OLDEST_ES = 300, FOR_SPIRV = 450 };

static const struct {
    const char *name;
    unsigned version;
    bool es;
} targets[] = {{"webgl2", 300, true}, {"gl330", 330, false}, {"gl410", 410, false}};

typedef struct translation {
    const gll_glsl_input *input; /* null for SPIR-V */
    const void *bytes;
    size_t size;
    gll_options options;
    gll_write_fn *write;
    void *context;
} translation;

static void choose_target(glsl_writer *writer, const gll_options *options)
{
    gll_error error = {.size = sizeof error};
    if (gll_options_check(options, &error) != GLL_OK)
        gll_fail_with(writer->job, &error);
    for (size_t i = 0; options->target && i < UTIL_COUNT(targets); i++) {
        if (strcmp(options->target, targets[i].name) == 0) {
            writer->target = targets[i].name;
            writer->version = targets[i].version;
            writer->es = targets[i].es;
        }
    }
}

static front_module read_glsl(glsl_writer *writer, const gll_glsl_input *input)
{
    UTIL_TAKE_SIZED(writer->job, &writer->input, input);
    writer->input.flags |= GLL_GLSL_LINES | GLL_GLSL_KEEP_BOOLS;
    /* A location that we made up would override the host's glBindAttribLocation. */
    front_module module = gll_front_compile(writer->job, &writer->input, false);
    scan_version *version = &module.language.version;
    version->number = UTIL_MAX(version->number, version->es ? OLDEST_ES : OLDEST_DESKTOP);
    return module;
}

/* SPIRV-Cross trusts its input. */
static void validate_spirv(const spirv_module *module)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    gll_error error = {.size = sizeof error};
    if (spvValidateBinary(context, module->words, spirv_offset(module, module->end), &diagnostic) !=
        SPV_SUCCESS) {
        const char *reason = diagnostic ? diagnostic->error : "";
        gll_error_set(&error, GLL_ERROR_INVALID, "invalid SPIR-V: %.*s", (int)strcspn(reason, "\n"),
                      reason);
    }
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    if (error.status != GLL_OK)
        gll_fail_with(module->job, &error);
}

static bool is_for_vulkan(const uint32_t *words)
{
    switch (spirv_op(words)) {
    case SpvOpExecutionMode: return words[2] == SpvExecutionModeOriginUpperLeft;
    case SpvOpTypePointer: return words[2] == SpvStorageClassPushConstant;
    case SpvOpTypeSampler: return true;
    case SpvOpDecorate:
        return (words[2] == SpvDecorationDescriptorSet && words[3] != 0) ||
               (words[2] == SpvDecorationBuiltIn &&
                (words[3] == SpvBuiltInVertexIndex || words[3] == SpvBuiltInInstanceIndex));
    default: return false;
    }
}

static front_module read_spirv(gll_job *job, const void *bytes, size_t size)
{
    front_module module = {gll_spirv_read(job, bytes, size), .language.version.number = FOR_SPIRV};
    validate_spirv(&module.spirv);
    spirv_for_each_global (words, &module.spirv)
        module.language.vulkan |= is_for_vulkan(words);
    return module;
}

/* GLSL has one entry point, where SPIR-V output would keep them all. */
static gll_options with_one_entry(gll_options options, const spirv_module *module)
{
    unsigned count = 0;
    spirv_for_each_global (words, module)
        count += spirv_op(words) == SpvOpEntryPoint;
    if (count > 1 && !options.entry && options.stage == GLL_STAGE_UNKNOWN)
        options.entry = "main";
    return options;
}

static spirv_module lower(const spirv_module *module, gll_options options)
{
    gll_error error = {.size = sizeof error};
    front_output output = {0};
    gll_translate(module->words, spirv_size(module), &options, GLL_FORMAT_SPIRV, gll_front_gather,
                  &output, &error);
    const char *lowered = gll_front_take_output(module->job, &output, &error);
    return gll_spirv_read(module->job, lowered, output.size);
}

static const char *assemble(glsl_writer *writer, const char *extensions, const char *body)
{
    const char *profile = writer->es ? " es" : writer->compatibility ? " compatibility" : "";
    return gll_arena_format(writer->job->arena, "#version %u%s\n%s%s%s", writer->version, profile,
                            extensions, gll_text_string(&writer->notes), body);
}

/* The status is GLL_OK if a driver for the text's own version would take it. */
static gll_error check(const glsl_writer *writer, const char *text)
{
    text = gll_front_rename_length(writer->job->arena, text);
    glslang_request request = {.task = writer->vulkan ? GLSLANG_COMPILE : GLSLANG_CHECK,
                               .stage = writer->stage,
                               .texts = &text,
                               .text_count = 1,
                               .vulkan = writer->vulkan,
                               .spirv_1_3 = true};
    return gll_front_error(gll_front_run(writer->job, &request));
}

/* glslang's messages start with the word at fault, in quotes. */
static _Noreturn void refuse_output(const glsl_writer *writer, const gll_error *error)
{
    util_arena *arena = writer->job->arena;
    const char *quoted = error->message + (error->message[0] == '\'');
    const char *word = gll_arena_string(arena, quoted, strcspn(quoted, "'"));
    const char *language = writer->target ? writer->target
                                          : gll_arena_format(arena, "GLSL %u%s", writer->version,
                                                             writer->es ? " es" : "");
    for (uint32_t i = 0; i < writer->names.count && !writer->missing_extension; i++) {
        if (strcmp(writer->names.items[i].text, word) == 0)
            gll_writer_refuse(writer, word, "%s cannot keep '%s' as it is named and declared: %s",
                              language, word, error->message);
    }
    if (!writer->missing_extension)
        gll_writer_refuse(writer, word, "%s cannot express this shader: %s", language,
                          error->message);
    gll_writer_refuse(writer, word, "%s lacks %s%s%s", language, writer->missing_extension,
                      error->status == GLL_OK ? "" : ": ", error->message);
}

/* SPIRV-Cross asks for the extensions of types, but not for those of functions. */
static const char *source_extensions(const glsl_writer *writer, const front_language *input)
{
    util_text lines = {.arena = writer->job->arena};
    util_for_each (name, &input->extensions) {
        if (!strstr(*name, "fp64") && !strstr(*name, "int64") && !strstr(*name, "include"))
            gll_text_format(&lines, "#extension %s : enable\n", *name);
    }
    return gll_text_string(&lines);
}

static bool ignore(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

static const char *checked_output(glsl_writer *writer, const front_language *input,
                                  const char *body)
{
    const char *text = assemble(writer, "", body);
    gll_error error = check(writer, text);
    if (error.status == GLL_OK && !writer->missing_extension)
        return text;
    const char *extensions = writer->target ? "" : source_extensions(writer, input);
    if (!extensions[0])
        refuse_output(writer, &error);

    /* glslang has many extensions only as part of a later version, so this text is checked as the
     * input was. */
    text = assemble(writer, extensions, body);
    gll_glsl_source source = {text, strlen(text), NULL};
    gll_glsl_input again = {.size = sizeof again,
                            .sources = &source,
                            .source_count = 1,
                            .stage = writer->stage,
                            .flags = writer->vulkan ? GLL_GLSL_VULKAN : 0};
    if (gll_glsl_to_spirv(&again, ignore, NULL, &error) != GLL_OK)
        refuse_output(writer, &error);
    return text;
}

/* Takes from the input what no target has decided. */
static void choose_language(glsl_writer *writer, const front_language *input)
{
    writer->is_from_vulkan = input->vulkan;
    if (writer->target)
        return;
    writer->version = input->version.number;
    writer->es = input->version.es;
    writer->vulkan = input->vulkan;
    writer->has_nested_arrays = writer->version >= (writer->es ? 310 : 430);
    util_for_each (name, &input->extensions)
        writer->has_nested_arrays |= !strcmp(*name, "GL_ARB_arrays_of_arrays");
}

static void translate(gll_job *job, void *context)
{
    const translation *request = context;
    glsl_writer writer = {.job = job, .notes.arena = job->arena};
    choose_target(&writer, &request->options);
    front_module module = request->input ? read_glsl(&writer, request->input)
                                         : read_spirv(job, request->bytes, request->size);
    choose_language(&writer, &module.language);

    if (writer.target)
        gll_writer_take_uniform_locations(&writer, &module.spirv);
    writer.module = lower(&module.spirv, with_one_entry(request->options, &module.spirv));
    const char *body = gll_writer_restore_names(&writer, gll_writer_cross_compile(&writer));
    const char *text = checked_output(&writer, &module.language, body);
    if (!request->write(request->context, text, strlen(text)))
        gll_fail(job, GLL_ERROR_CALLBACK, GLL_NOWHERE, "the output was refused");
}

static gll_status run(translation request, const gll_options *options, gll_error *error)
{
    if ((!request.input && !request.bytes) || !request.write)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the input or the callback is null");
    if (!UTIL_READ_SIZED(&request.options, options, error))
        return GLL_ERROR_ARGUMENT;
    return gll_job_run_once(request.options.memory_limit, translate, &request, error);
}

gll_status gll_glsl_translate(const gll_glsl_input *input, const gll_options *options,
                              gll_write_fn *write, void *context, gll_error *error)
{
    return run((translation){.input = input, .write = write, .context = context}, options, error);
}

gll_status gll_glsl_from_spirv(const void *bytes, size_t size, const gll_options *options,
                               gll_write_fn *write, void *context, gll_error *error)
{
    return run((translation){.bytes = bytes, .size = size, .write = write, .context = context},
               options, error);
}
