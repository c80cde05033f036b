/* The steps from GLSL to SPIR-V. */
#include "source/glslang/front_end.h"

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
    if (input->flags & ~(uint32_t)(GLL_GLSL_LINES | GLL_GLSL_VULKAN | GLL_GLSL_KEEP_BOOLS |
                                   GLL_GLSL_INCLUDE_ANYWHERE | GLL_GLSL_UNLINKED))
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "gll_glsl_input.flags has a bit that this release does not know");
}

/* One source on its way to glslang. */
typedef struct unit {
    const front_file *file;
    scan_version version;
    const char *code; /* what follows the lines that state the version */
} unit;

typedef struct compilation {
    front_end front;
    unit *units;
    bool *has_older_overloading; /* for each unit */
    bool needs_vulkan;
    bool has_precise;
} compilation;

static void read_sources(compilation *c)
{
    front_end *front = &c->front;
    const gll_glsl_input *input = &front->input;
    c->units = UTIL_NEW_ARRAY(front->job->arena, unit, input->source_count);
    c->has_older_overloading = UTIL_NEW_ARRAY(front->job->arena, bool, input->source_count);
    for (size_t i = 0; i < input->source_count; i++) {
        const gll_glsl_source *source = &input->sources[i];
        front->place.path = gll_front_add_path(front, source->file);
        c->units[i].file = gll_front_read(front, source->size ? source->text : "", source->size);
        c->units[i].version = gll_scan_version(c->units[i].file->tokens);
    }
}

static void prepare_unit(compilation *c, uint32_t index)
{
    front_end *front = &c->front;
    util_arena *arena = front->job->arena;
    unit *u = &c->units[index];
    front->version = u->version;
    const char *text = gll_front_preprocess(front, u->file, index);
    const scan_token *tokens = gll_scan(arena, text, strlen(text));
    gll_front_check_nesting(front, tokens);
    gll_front_check_counts(front, tokens);
    gll_front_read_aggregates(front, tokens);

    c->needs_vulkan |= gll_front_needs_vulkan(front, tokens);
    c->has_older_overloading[index] = gll_front_has_older_overloading(front);
    scan_for_each (token, tokens) {
        c->has_precise |= scan_is(token, "precise");
        front->request.spirv_1_3 |=
            token->in_directive && scan_starts_with(token, "GL_KHR_shader_subgroup");
    }

    util_text declarations = {.arena = arena};
    util_text body = {.arena = arena};
    gll_front_modernize(front, text, tokens, &declarations, &body);
    u->code =
        gll_arena_format(arena, "%s%s", gll_text_string(&declarations), gll_text_string(&body));
}

static void prepare_units(gll_job *job, void *context)
{
    (void)job;
    compilation *c = context;
    c->front.extensions.count = 0;
    for (uint32_t i = 0; i < c->front.input.source_count; i++)
        prepare_unit(c, i);
}

/* The rules define a macro, and what the macros leave decides the rules. A shader is Vulkan's if it
 * shows so without that macro, or if only with it can it be preprocessed, and then shows so. */
static void prepare_by_own_rules(compilation *c)
{
    gll_job *job = c->front.job;
    glslang_request *request = &c->front.request;
    gll_error error = {.size = sizeof error};
    gll_job_run(job, prepare_units, c, &error);
    if (!request->vulkan && (c->needs_vulkan || error.status == GLL_ERROR_INVALID)) {
        request->vulkan = true;
        gll_error second = {.size = sizeof second};
        gll_job_run(job, prepare_units, c, &second);
        if (c->needs_vulkan)
            error = second;
    }
    if (error.status != GLL_OK)
        gll_fail_with(job, &error);
}

typedef struct outcome {
    gll_status status;
    char *output; /* the module, or the log */
    size_t size;
} outcome;

static outcome run_glslang(compilation *c, const bool *has_older_overloading)
{
    front_end *front = &c->front;
    const char **texts = UTIL_NEW_ARRAY(front->job->arena, const char *, front->input.source_count);
    for (size_t i = 0; i < front->input.source_count; i++)
        texts[i] = gll_arena_format(front->job->arena, "%s%s",
                                    gll_front_version_lines(c->units[i].version), c->units[i].code);
    glslang_request request = front->request;
    request.texts = texts;
    request.has_older_overloading = has_older_overloading;
    request.text_count = front->input.source_count;
    outcome result;
    result.status = gll_front_run(front->job, &request, &result.output, &result.size);
    return result;
}

static bool failed_with(outcome result, const char *cause)
{
    return result.status != GLL_OK &&
           strstr(gll_front_read_log(result.status, result.output).message, cause);
}

/* A source gets the newest rules for overloads only if it has no meaning by its own. */
static outcome run_by_nearest_rules(compilation *c)
{
    outcome own = run_glslang(c, c->has_older_overloading);
    if (!failed_with(own, "no matching overloaded function"))
        return own;
    outcome newest = run_glslang(c, NULL);
    return failed_with(newest, "ambiguous best function") ? own : newest;
}

/* GLSL allows any built-in in a constant expression, but glslang evaluates only the older ones. */
static bool fold_calls(compilation *c)
{
    bool changed = false;
    for (unit *u = c->units; u < c->units + c->front.input.source_count; u++) {
        gll_error error = {.size = sizeof error};
        front_output output = {0};
        gll_polyfill_fold(u->code, strlen(u->code), gll_front_gather, &output, &error);
        const char *folded = gll_front_take_output(c->front.job, &output, &error);
        changed |= strcmp(folded, u->code) != 0;
        u->code = folded;
    }
    return changed;
}

static _Noreturn void fail_with_log(const compilation *c, outcome result)
{
    gll_error error = gll_front_read_log(result.status, result.output);
    const char *name = gll_arena_format(c->front.job->arena, "%s", error.file);
    snprintf(error.file, sizeof error.file, "%s", gll_front_path(&c->front, name));
    gll_fail_with(c->front.job, &error);
}

static spirv_words compile(compilation *c)
{
    outcome result;
    do {
        prepare_by_own_rules(c);
        result = run_by_nearest_rules(c);
        if (result.status == GLL_ERROR_INVALID && fold_calls(c))
            result = run_by_nearest_rules(c);
    } while (gll_front_widen_rules(&c->front.request, result.status, result.output, result.size));
    if (result.status != GLL_OK)
        fail_with_log(c, result);
    return (spirv_words){(const uint32_t *)result.output, result.size / sizeof(uint32_t)};
}

/* Copies an instruction that ends in a string at word `first`, with the user's own name there. */
static void restore_string(const front_end *front, util_text *out, const uint32_t *words,
                           unsigned first)
{
    util_arena *arena = front->job->arena;
    SpvOp op = op_of(words);
    char *given = gll_arena_format(arena, "%s", (const char *)(words + first));
    gll_front_restore_names(given);
    const char *name = op == SpvOpString ? gll_front_path(front, given) : given;

    size_t length = strnlen(name, (size_t)UINT16_MAX);
    size_t count = first + length / 4 + 1;
    uint32_t *restored = UTIL_NEW_ARRAY(arena, uint32_t, count);
    memcpy(restored, words, first * sizeof *words);
    memcpy(restored + first, name, length);
    restored[0] = first_word(op, count);
    put_words(out, restored, count);
}

static spirv_words restore_names(const front_end *front, spirv_words module)
{
    util_text out = {.arena = front->job->arena};
    put_words(&out, module.words, SPIRV_HEADER_WORDS);
    for_each_instruction (words, module) {
        SpvOp op = op_of(words);
        if (op == SpvOpName || op == SpvOpString || op == SpvOpMemberName)
            restore_string(front, &out, words, op == SpvOpMemberName ? 3 : 2);
        else
            put_words(&out, words, length_of(words));
    }
    return words_of(&out);
}

front_module gll_front_compile(gll_job *job, const gll_glsl_input *input, bool assign_locations)
{
    compilation c = {.front.job = job};
    front_end *front = &c.front;
    UTIL_TAKE_SIZED(job, &front->input, input);
    check_input(job, &front->input);
    front->request = (glslang_request){.task = GLSLANG_COMPILE,
                                       .stage = front->input.stage,
                                       .vulkan = front->input.flags & GLL_GLSL_VULKAN,
                                       .emit_lines = front->input.flags & GLL_GLSL_LINES,
                                       .assign_locations = assign_locations,
                                       .skips_varyings = front->input.flags & GLL_GLSL_UNLINKED};
    read_sources(&c);

    spirv_words module = restore_names(front, compile(&c));
    if (!(front->input.flags & GLL_GLSL_KEEP_BOOLS))
        module = gll_front_store_bools(job->arena, module);
    module = gll_front_mend_types(job->arena, module, &front->bool_members);
    if (c.has_precise)
        module = gll_front_mark_precise(job->arena, module);
    return (front_module){module, front->version, front->request.vulkan, front->extensions};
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
