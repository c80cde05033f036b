/* The steps from GLSL to SPIR-V. */
#include "glsl/adapters/front_end.h"

#include "glsl-lower/polyfill.h"
#include "util/sized.h"

#include <stdio.h>

static void check_input(gll_job *job, const gll_glsl_input *input)
{
    bool is_whole = input->sources && input->source_count > 0 &&
                    (input->definitions || input->definition_count == 0) &&
                    (input->include_folders || input->include_folder_count == 0);
    for (size_t i = 0; is_whole && i < input->source_count; i++)
        is_whole = input->sources[i].text || input->sources[i].size == 0;
    for (size_t i = 0; is_whole && i < input->definition_count; i++)
        is_whole = input->definitions[i];
    for (size_t i = 0; is_whole && i < input->include_folder_count; i++)
        is_whole = input->include_folders[i];
    if (!is_whole)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the GLSL input has no source, or a null");
    if (input->stage < GLL_STAGE_VERTEX || input->stage > GLL_STAGE_COMPUTE)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "GLSL needs a stage");
    if (input->flags & ~(uint32_t)(GLL_GLSL_LINES | GLL_GLSL_VULKAN | GLL_GLSL_KEEP_BOOLS))
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "gll_glsl_input.flags has a bit that this release does not know");
}

static void write_definition(gll_job *job, util_text *preamble, const char *definition)
{
    size_t name_length = strcspn(definition, "=");
    const scan_token *name = gll_scan(job->arena, definition, name_length);
    bool is_name = name->kind == SCAN_WORD && (name[1].kind == SCAN_END || scan_is(name + 1, "("));
    if (!is_name || strpbrk(definition, "\r\n") || definition[strlen(definition) - 1] == '\\')
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "a definition is NAME or NAME=VALUE on one line, not '%s'", definition);
    /* As in other compilers, the last definition of a name holds. */
    gll_text_format(preamble, "#undef %.*s\n#define %.*s %s\n", (int)name->length, name->text,
                    (int)name_length, definition,
                    definition[name_length] ? definition + name_length + 1 : "1");
}

static const char *make_preamble(const front_end *front)
{
    util_text preamble = {.arena = front->job->arena};
    gll_front_define_extensions(&preamble);
    for (size_t i = 0; i < front->input.definition_count; i++)
        write_definition(front->job, &preamble, front->input.definitions[i]);
    return gll_text_string(&preamble);
}

/* Takes the place from the log, and the reason too unless a header could not be included. */
static _Noreturn void fail_with_log(front_end *front, gll_status status, const char *log)
{
    const gll_error *include_failure = &front->include_failure;
    if (include_failure->line > 0)
        gll_fail_with(front->job, include_failure);

    gll_error error = gll_front_read_log(status, log);
    const char *path = gll_front_path(front, error.file, strlen(error.file));
    snprintf(error.file, sizeof error.file, "%s", path);
    if (include_failure->status != GLL_OK && strstr(error.message, "#include")) {
        error.status = include_failure->status;
        memcpy(error.message, include_failure->message, sizeof error.message);
    }
    gll_fail_with(front->job, &error);
}

static const char *with_header(const front_end *front, const char *declarations,
                               const front_file *file, const char *body)
{
    return gll_arena_format(front->job->arena,
                            "#version %s\n#extension GL_GOOGLE_include_directive : enable\n"
                            "%s#line 1 \"%s\"\n%s",
                            front->version.es ? "320 es" : "460", declarations, file->contents.name,
                            body);
}

/* Preprocessing costs nearly as much as compiling, and many shaders can do without. */
static bool needs_preprocessing(const front_end *front, const char *text, const scan_token *tokens)
{
    scan_for_each (token, tokens) {
        if (token->kind == SCAN_DIRECTIVE && !gll_scan_is_any(token + 1, "extension pragma line"))
            return true;
    }
    return front->input.definition_count > 0 || strchr(text, '\\');
}

static const char *preprocess(front_end *front, const front_file *file)
{
    const char *text = with_header(front, "", file, file->contents.text);
    glslang_request request = front->request;
    request.task = GLSLANG_PREPROCESS;
    request.texts = &text;
    request.preamble = make_preamble(front);

    util_for_each (header, &front->files)
        (*header)->once = false;
    char *output;
    size_t size;
    gll_status status = gll_front_run(front->job, &request, &output, &size);
    if (status != GLL_OK)
        fail_with_log(front, status, output);
    return output + strcspn(output, "\n"); /* past our own #version */
}

static bool is_vulkan_only(const scan_token *word, scan_version version)
{
    if (version.number < 140)
        return false;
    if (scan_starts_with(word, "gl_"))
        return gll_scan_is_any(word, "gl_VertexIndex gl_InstanceIndex gl_ViewIndex");
    if (scan_is(word, "uniform")) {
        const scan_token *type = word + 1 + gll_scan_is_any(word + 1, "lowp mediump highp");
        return !scan_is(type + 1, "{") &&
               gll_scan_is_any(type, "sampler samplerShadow texture1D texture2D texture3D "
                                     "textureCube texture2DArray itexture2D utexture2D");
    }
    if (!scan_is(word, "layout") || !scan_is(word + 1, "("))
        return false;
    for (word += 2; word->kind != SCAN_END && !gll_scan_is_any(word, ") layout"); word++) {
        if (gll_scan_is_any(word, "set push_constant input_attachment_index buffer_reference"))
            return true;
    }
    return false;
}

static void choose_rules(front_end *front, const scan_token *tokens)
{
    scan_for_each (token, tokens) {
        if (token->kind == SCAN_WORD && is_vulkan_only(token, front->version))
            front->request.vulkan = true;
        if (token->in_directive && scan_starts_with(token, "GL_KHR_shader_subgroup"))
            front->request.spirv_1_3 = true;
    }
}

static const char *prepare_source(front_end *front, const gll_glsl_source *source)
{
    util_arena *arena = front->job->arena;
    const front_file *file = gll_front_add_file(front, source, false);
    const char *text = file->contents.text;
    const scan_token *tokens = gll_scan(arena, text, strlen(text));
    if (needs_preprocessing(front, text, tokens)) {
        text = preprocess(front, file);
        tokens = gll_scan(arena, text, strlen(text));
    }
    choose_rules(front, tokens);

    util_text declarations = {.arena = arena};
    util_text body = {.arena = arena};
    gll_front_modernize(front, text, tokens, &declarations, &body);
    return with_header(front, gll_text_string(&declarations), file, gll_text_string(&body));
}

/* Copies an instruction that ends in a string at word `first`, with the user's own name there. */
static void restore_string(const front_end *front, util_text *out, const uint32_t *words,
                           unsigned first)
{
    util_arena *arena = front->job->arena;
    SpvOp op = op_of(words);
    char *given = gll_arena_format(arena, "%s", (const char *)(words + first));
    gll_front_restore_names(given);
    const char *name = op == SpvOpString ? gll_front_path(front, given, strlen(given)) : given;

    size_t length = strnlen(name, (size_t)UINT16_MAX);
    size_t count = first + length / 4 + 1;
    uint32_t *restored = UTIL_NEW_ARRAY(arena, uint32_t, count);
    memcpy(restored, words, first * sizeof *words);
    memcpy(restored + first, name, length);
    restored[0] = first_word(op, count);
    util_put_bytes(out, restored, count * sizeof *words);
}

static spirv_words restore_names(const front_end *front, spirv_words module)
{
    util_text out = {.arena = front->job->arena};
    util_put_bytes(&out, module.words, SPIRV_HEADER_WORDS * sizeof *module.words);
    for_each_instruction (words, module) {
        SpvOp op = op_of(words);
        if (op == SpvOpName || op == SpvOpString || op == SpvOpMemberName)
            restore_string(front, &out, words, op == SpvOpMemberName ? 3 : 2);
        else
            util_put_bytes(&out, words, length_of(words) * sizeof *words);
    }
    return (spirv_words){(const uint32_t *)out.bytes, out.size / sizeof *module.words};
}

/* GLSL allows any built-in in a constant expression, but glslang evaluates only the older ones. */
static bool fold_calls(gll_job *job, const char **texts, size_t count)
{
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        gll_error error = {.size = sizeof error};
        front_output output = {0};
        gll_polyfill_fold(texts[i], strlen(texts[i]), gll_front_gather, &output, &error);
        const char *folded = gll_front_take_output(job, &output, &error);
        changed |= strcmp(folded, texts[i]) != 0;
        texts[i] = folded;
    }
    return changed;
}

front_module gll_front_compile(gll_job *job, const gll_glsl_input *input, bool assign_locations)
{
    front_end front = {.job = job, .include_failure.size = sizeof(gll_error)};
    UTIL_TAKE_SIZED(job, &front.input, input);
    check_input(job, &front.input);

    size_t count = front.input.source_count;
    const char **texts = UTIL_NEW_ARRAY(job->arena, const char *, count);
    front.request = (glslang_request){.task = GLSLANG_COMPILE,
                                      .stage = front.input.stage,
                                      .texts = texts,
                                      .text_count = count,
                                      .vulkan = front.input.flags & GLL_GLSL_VULKAN,
                                      .emit_lines = front.input.flags & GLL_GLSL_LINES,
                                      .assign_locations = assign_locations,
                                      .include = gll_front_include,
                                      .context = &front};
    for (size_t i = 0; i < count; i++)
        texts[i] = prepare_source(&front, &front.input.sources[i]);

    char *output;
    size_t size;
    gll_status status = gll_front_run(job, &front.request, &output, &size);
    if (status == GLL_ERROR_INVALID && fold_calls(job, texts, count))
        status = gll_front_run(job, &front.request, &output, &size);
    if (status != GLL_OK)
        fail_with_log(&front, status, output);
    spirv_words module = {(const uint32_t *)output, size / sizeof *module.words};
    if (!(front.input.flags & GLL_GLSL_KEEP_BOOLS))
        module = gll_front_store_bools(job->arena, module);
    return (front_module){restore_names(&front, module), front.version, front.request.vulkan,
                          front.extensions};
}

typedef struct spirv_request {
    const gll_glsl_input *input;
    gll_write_fn *write;
    void *context;
} spirv_request;

static void write_spirv(gll_job *job, void *context)
{
    const spirv_request *request = context;
    spirv_words module = gll_front_compile(job, request->input, true).spirv;
    if (!request->write(request->context, module.words, module.count * sizeof *module.words))
        gll_fail(job, GLL_ERROR_CALLBACK, GLL_NOWHERE, "the output was refused");
}

gll_status gll_glsl_to_spirv(const gll_glsl_input *input, gll_write_fn *write, void *context,
                             gll_error *error)
{
    if (!input || !write)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the input or the callback is null");
    spirv_request request = {input, write, context};
    return gll_job_run_once(0, write_spirv, &request, error);
}
