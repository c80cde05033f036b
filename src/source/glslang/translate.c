/* The steps from GLSL or SPIR-V to lowered GLSL: patch, write, and compile what was written. */
#include "source/glslang/writer.h"

#include "util/sized.h"

#include <spirv-tools/libspirv.h>
#include <stdarg.h>
#include <stdio.h>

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

static void locate(const glsl_writer *writer, const char *word, gll_error *error)
{
    for (size_t i = 0; word && i < writer->input.source_count; i++) {
        const gll_glsl_source *source = &writer->input.sources[i];
        const char *text = source->size ? source->text : "";
        scan_for_each (token, gll_scan(writer->job->arena, text, source->size)) {
            if (scan_is(token, word)) {
                error->line = token->line;
                snprintf(error->file, sizeof error->file, "%s", source->file ? source->file : "");
                return;
            }
        }
    }
}

void gll_writer_refuse(const glsl_writer *writer, const char *word, const char *format, ...)
{
    gll_error error = {.size = sizeof error, .status = GLL_ERROR_UNSUPPORTED};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    locate(writer, word, &error);
    gll_fail_with(writer->job, &error);
}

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
    module.version.number =
        UTIL_MAX(module.version.number, module.version.es ? OLDEST_ES : OLDEST_DESKTOP);
    return module;
}

/* SPIRV-Cross trusts its input. */
static void validate_spirv(gll_job *job, const uint32_t *words, size_t count)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    gll_error error = {.size = sizeof error};
    if (spvValidateBinary(context, words, count, &diagnostic) != SPV_SUCCESS) {
        const char *reason = diagnostic ? diagnostic->error : "";
        gll_error_set(&error, GLL_ERROR_INVALID, "invalid SPIR-V: %.*s", (int)strcspn(reason, "\n"),
                      reason);
    }
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    if (error.status != GLL_OK)
        gll_fail_with(job, &error);
}

static bool is_for_vulkan(const uint32_t *words)
{
    switch (op_of(words)) {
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
    if (size > GLL_MAX_INPUT_SIZE)
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE, "the module is larger than 256 MiB");
    uint32_t *words = util_duplicate(job->arena, bytes, size);
    size_t count = size / sizeof *words;
    if (size % sizeof *words != 0 || count < SPIRV_HEADER_WORDS)
        gll_fail(job, GLL_ERROR_INVALID, GLL_NOWHERE, "the SPIR-V module is cut short");
    bool is_swapped = words[0] != SpvMagicNumber;
    for (size_t i = 0; is_swapped && i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
    validate_spirv(job, words, count);

    front_module module = {.spirv = {words, count}, .version.number = FOR_SPIRV};
    for_each_instruction (instruction, module.spirv)
        module.vulkan |= is_for_vulkan(instruction);
    return module;
}

/* GLSL has one entry point, where SPIR-V output would keep them all. */
static gll_options with_one_entry(gll_options options, spirv_words module)
{
    unsigned count = 0;
    for_each_instruction (words, module)
        count += op_of(words) == SpvOpEntryPoint;
    if (count > 1 && !options.entry && options.stage == GLL_STAGE_UNKNOWN)
        options.entry = "main";
    return options;
}

static void lower(glsl_writer *writer, spirv_words module, const gll_options *options)
{
    gll_error error = {.size = sizeof error};
    front_output output = {0};
    gll_translate(module.words, module.count * sizeof *module.words, options, GLL_FORMAT_SPIRV,
                  gll_front_gather, &output, &error);
    writer->module.words = (const uint32_t *)gll_front_take_output(writer->job, &output, &error);
    writer->module.count = output.size / sizeof *module.words;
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
    char *log;
    size_t size;
    gll_status status = gll_front_run(writer->job, &request, &log, &size);
    return gll_front_read_log(status, status == GLL_OK ? "" : log);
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
static const char *source_extensions(const glsl_writer *writer, const front_module *module)
{
    util_text lines = {.arena = writer->job->arena};
    for (uint32_t i = 0; i < module->extensions.count; i++) {
        const char *name = module->extensions.items[i];
        if (!strstr(name, "fp64") && !strstr(name, "int64") && !strstr(name, "include"))
            gll_text_format(&lines, "#extension %s : enable\n", name);
    }
    return gll_text_string(&lines);
}

static bool ignore(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

static const char *checked_output(glsl_writer *writer, const front_module *module, const char *body)
{
    const char *text = assemble(writer, "", body);
    gll_error error = check(writer, text);
    if (error.status == GLL_OK && !writer->missing_extension)
        return text;
    const char *extensions = writer->target ? "" : source_extensions(writer, module);
    if (!extensions[0])
        refuse_output(writer, &error);

    /* glslang has many extensions only as part of a later version, so this text is checked as the
     * input was. */
    text = assemble(writer, extensions, body);
    gll_glsl_source source = {text, strlen(text), NULL};
    gll_glsl_input input = {.size = sizeof input,
                            .sources = &source,
                            .source_count = 1,
                            .stage = writer->stage,
                            .flags = writer->vulkan ? GLL_GLSL_VULKAN : 0};
    if (gll_glsl_to_spirv(&input, ignore, NULL, &error) != GLL_OK)
        refuse_output(writer, &error);
    return text;
}

/* Takes from the input what no target has decided. */
static void choose_language(glsl_writer *writer, const front_module *module)
{
    writer->is_from_vulkan = module->vulkan;
    if (writer->target)
        return;
    writer->version = module->version.number;
    writer->es = module->version.es;
    writer->vulkan = module->vulkan;
    writer->has_nested_arrays = writer->version >= (writer->es ? 310 : 430);
    for (uint32_t i = 0; i < module->extensions.count; i++)
        writer->has_nested_arrays |=
            !strcmp(module->extensions.items[i], "GL_ARB_arrays_of_arrays");
}

static void translate(gll_job *job, void *context)
{
    const translation *request = context;
    glsl_writer writer = {.job = job, .notes.arena = job->arena};
    choose_target(&writer, &request->options);
    front_module module = request->input ? read_glsl(&writer, request->input)
                                         : read_spirv(job, request->bytes, request->size);
    choose_language(&writer, &module);

    gll_options options = with_one_entry(request->options, module.spirv);
    lower(&writer,
          writer.target ? gll_writer_take_uniform_locations(&writer, module.spirv) : module.spirv,
          &options);
    const char *body = gll_writer_restore_names(&writer, gll_writer_cross_compile(&writer));
    const char *text = checked_output(&writer, &module, body);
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
