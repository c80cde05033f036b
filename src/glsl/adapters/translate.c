/* The steps from GLSL or SPIR-V to lowered GLSL: patch, write, and compile what was written. */
#include "glsl/adapters/back_end.h"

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

static void locate(const back_end *back, const char *word, gll_error *error)
{
    for (size_t i = 0; word && i < back->input.source_count; i++) {
        const gll_glsl_source *source = &back->input.sources[i];
        const char *text = source->size ? source->text : "";
        scan_for_each (token, gll_scan(back->job->arena, text, source->size)) {
            if (scan_is(token, word)) {
                error->line = token->line;
                snprintf(error->file, sizeof error->file, "%s", source->file ? source->file : "");
                return;
            }
        }
    }
}

void gll_back_refuse(const back_end *back, const char *word, const char *format, ...)
{
    gll_error error = {.size = sizeof error, .status = GLL_ERROR_UNSUPPORTED};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    locate(back, word, &error);
    gll_fail_with(back->job, &error);
}

static void choose_target(back_end *back, const gll_options *options)
{
    gll_error error = {.size = sizeof error};
    if (gll_options_check(options, &error) != GLL_OK)
        gll_fail_with(back->job, &error);
    for (size_t i = 0; options->target && i < UTIL_COUNT(targets); i++) {
        if (strcmp(options->target, targets[i].name) == 0) {
            back->target = targets[i].name;
            back->version = targets[i].version;
            back->es = targets[i].es;
        }
    }
}

static front_module read_glsl(back_end *back, const gll_glsl_input *input)
{
    gll_sized_read(&back->input, sizeof back->input, input);
    back->input.flags |= GLL_GLSL_LINES | GLL_GLSL_KEEP_BOOLS;
    /* A location that we made up would override the host's glBindAttribLocation. */
    front_module module = gll_front_compile(back->job, &back->input, false);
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

static void lower(back_end *back, spirv_words module, const gll_options *options)
{
    gll_error error = {.size = sizeof error};
    front_output output = {0};
    gll_translate(module.words, module.count * sizeof *module.words, options, GLL_FORMAT_SPIRV,
                  gll_front_gather, &output, &error);
    back->module.words = (const uint32_t *)gll_front_take_output(back->job, &output, &error);
    back->module.count = output.size / sizeof *module.words;
}

static const char *assemble(back_end *back, unsigned version, const char *extensions,
                            const char *body)
{
    const char *profile = back->es ? " es" : back->compatibility ? " compatibility" : "";
    return gll_arena_format(back->job->arena, "#version %u%s\n%s%s%s", version, profile, extensions,
                            gll_text_string(&back->notes), body);
}

/* The status is GLL_OK if a driver for the text's own version would take it. */
static gll_error check(const back_end *back, const char *text)
{
    glslang_request request = {.task = back->vulkan ? GLSLANG_COMPILE : GLSLANG_CHECK,
                               .stage = back->stage,
                               .texts = &text,
                               .text_count = 1,
                               .preamble = "",
                               .vulkan = back->vulkan,
                               .spirv_1_3 = true};
    char *log;
    size_t size;
    gll_status status = gll_front_run(back->job, &request, &log, &size);
    return gll_front_read_log(status, status == GLL_OK ? "" : log);
}

/* glslang's messages start with the word at fault, in quotes. */
static _Noreturn void refuse_output(const back_end *back, const gll_error *error)
{
    util_arena *arena = back->job->arena;
    const char *quoted = error->message + (error->message[0] == '\'');
    const char *word = gll_arena_string(arena, quoted, strcspn(quoted, "'"));
    const char *language =
        back->target ? back->target
                     : gll_arena_format(arena, "GLSL %u%s", back->version, back->es ? " es" : "");
    if (!back->missing_extension)
        gll_back_refuse(back, word, "%s cannot express this shader: %s", language, error->message);
    gll_back_refuse(back, word, "%s lacks %s%s%s", language, back->missing_extension,
                    error->status == GLL_OK ? "" : ": ", error->message);
}

/* SPIRV-Cross asks for the extensions of types, but not for those of functions. */
static const char *source_extensions(const back_end *back, const front_module *module)
{
    util_text lines = {.arena = back->job->arena};
    for (uint32_t i = 0; i < module->extensions.count; i++) {
        const char *name = module->extensions.items[i];
        if (!strstr(name, "fp64") && !strstr(name, "int64") && !strstr(name, "include"))
            gll_text_format(&lines, "#extension %s : enable\n", name);
    }
    return gll_text_string(&lines);
}

static const char *checked_output(back_end *back, const front_module *module, const char *body)
{
    const char *text = assemble(back, back->version, "", body);
    gll_error error = check(back, text);
    if (error.status == GLL_OK && !back->missing_extension)
        return text;

    /* glslang knows the functions of many extensions only as part of a later version. */
    const char *extensions = back->target ? "" : source_extensions(back, module);
    if (extensions[0] &&
        check(back, assemble(back, back->es ? 320 : 460, extensions, body)).status == GLL_OK)
        return assemble(back, back->version, extensions, body);
    refuse_output(back, &error);
}

static void translate(gll_job *job, void *context)
{
    const translation *request = context;
    back_end back = {.job = job, .notes.arena = job->arena};
    choose_target(&back, &request->options);
    front_module module = request->input ? read_glsl(&back, request->input)
                                         : read_spirv(job, request->bytes, request->size);
    if (!back.target) {
        back.version = module.version.number;
        back.es = module.version.es;
        back.vulkan = module.vulkan;
    }

    lower(&back, module.spirv, &request->options);
    const char *body = gll_back_restore_names(&back, gll_back_cross_compile(&back));
    const char *text = checked_output(&back, &module, body);
    if (!request->write(request->context, text, strlen(text)))
        gll_fail(job, GLL_ERROR_CALLBACK, GLL_NOWHERE, "the output was refused");
}

static gll_status run(translation request, const gll_options *options, gll_error *error)
{
    if ((!request.input && !request.bytes) || !request.write)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the input or the callback is null");
    gll_sized_read(&request.options, sizeof request.options, options);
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
