/* The steps from GLSL to SPIR-V.
 *
 * glslang makes SPIR-V only from recent core GLSL, and puts no limit on its work. So each source is
 * preprocessed here, measured, has its old words replaced, and its constants and calls resolved.
 * What glslang makes of that is then mended.
 */
#include "source/glslang/compile.h"

#include "glsl-lower/polyfill.h"
#include "source/glslang/arguments.h"
#include "source/glslang/calls.h"
#include "source/glslang/legacy.h"
#include "source/glslang/link/declarations.h"
#include "source/glslang/link/link.h"
#include "source/glslang/measure/measure.h"
#include "source/glslang/mend/mend.h"
#include "source/glslang/preprocess/preprocess.h"
#include "util/sized.h"

#include <stdio.h>

static void check_input(gll_job *job, const gll_glsl_input *input)
{
    bool is_whole = input->sources && input->source_count > 0 &&
                    (input->definitions || input->definition_count == 0) &&
                    (input->include_folders || input->include_folder_count == 0);
    for (size_t i = 0; is_whole && i < input->source_count; i++)
        is_whole = input->sources[i].text || input->sources[i].size == 0;
    for (size_t i = 0; is_whole && i < input->header_count; i++)
        is_whole = input->headers && input->headers[i].file &&
                   (input->headers[i].text || input->headers[i].size == 0);
    for (size_t i = 0; is_whole && i < input->definition_count; i++)
        is_whole = input->definitions[i];
    for (size_t i = 0; is_whole && i < input->include_folder_count; i++)
        is_whole = input->include_folders[i];
    if (!is_whole)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the GLSL input has no source, or a null");
    if (input->stage < GLL_STAGE_VERTEX || input->stage > GLL_STAGE_COMPUTE)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "GLSL needs a stage");
    if (input->flags & ~(uint32_t)(GLL_GLSL_LINES | GLL_GLSL_VULKAN | GLL_GLSL_KEEP_BOOLS |
                                   GLL_GLSL_INCLUDE_ANYWHERE | GLL_GLSL_UNLINKED |
                                   GLL_GLSL_SHADERTOY | GLL_GLSL_OWN_LOCATIONS | GLL_GLSL_FOR_GLSL |
                                   GLL_GLSL_STRICT | GLL_GLSL_SEPARABLE))
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "gll_glsl_input.flags has a bit that this release does not know");
}

typedef struct compilation {
    front_files files;
    front_language language;
    glslang_request request;

    /* For each source. */
    const front_file **sources;
    const scan_token **preprocessed;
    const char **code; /* what glslang gets after the lines that state the version */
    resolve_rules *rules;

    uint32_t fragment_modes;
    util_map qualifiers;
    util_map bool_members;
    util_map globals;
    util_map lines;
    bool is_for_es;
    bool needs_vulkan;
    bool has_precise;
    unsigned lookups;
} compilation;

static const front_file *read_source(front_files *files, size_t index)
{
    const gll_glsl_source *source = &files->input->sources[index];
    files->position.path = gll_front_add_path(files, source->file);
    return gll_front_read(files, source->size ? source->text : "", source->size);
}

/* No driver's host would know of the uniforms that stand in for them. */
static bool replaces_subroutines(const gll_glsl_input *input)
{
    return input->flags & GLL_GLSL_KEEP_BOOLS && input->source_count == 1;
}

/* A rewrite gives null if it changes nothing. */
static void follow_rewrite(util_arena *arena, const char *rewritten, const char **text,
                           const scan_token **tokens)
{
    if (!rewritten)
        return;
    *text = rewritten;
    *tokens = gll_scan(arena, rewritten, strlen(rewritten));
}

/* glslang crashes on a member or an instance that has the name of a built-in block. */
static void check_block_names(front_files *files, const scan_token *tokens)
{
    scan_for_each (token, tokens) {
        if (token->in_directive ||
            !(scan_starts_with(token, "gl_Per") || scan_starts_with(token, "gl_MeshPer")) ||
            scan_is(front_after(token), "{"))
            continue;
        gll_front_go_to(files, token);
        gll_front_fail(files, GLL_ERROR_INVALID, "'%.*s' can only name a block", SCAN_TEXT(token));
    }
}

static void prepare_unit(compilation *c, uint32_t index)
{
    util_arena *arena = c->files.job->arena;
    const front_file *source = c->sources[index];
    scan_version version = c->language.version = gll_scan_version(source->tokens);
    const char *text = gll_front_preprocess(&c->files, &c->language, source, index);
    const scan_token *tokens = c->preprocessed[index] = gll_scan(arena, text, strlen(text));
    check_block_names(&c->files, tokens);
    gll_front_check_nesting(&c->files, tokens);
    gll_front_check_counts(&c->files, tokens);
    gll_front_check_aggregates(&c->files, tokens, &c->bool_members);
    if (c->request.emit_lines)
        gll_mend_find_lines(&c->files, tokens, &c->lines);

    c->lookups |= gll_mend_find_lookups(tokens);
    c->needs_vulkan |= gll_front_needs_vulkan(arena, version, tokens);
    c->rules[index] = gll_front_rules(&c->language);
    scan_for_each (token, tokens) {
        c->has_precise |= scan_is(token, "precise");
        c->request.spirv_1_3 |=
            token->in_directive && scan_starts_with(token, "GL_KHR_shader_subgroup");
    }

    follow_rewrite(arena, gll_front_split_per_vertex(arena, text, tokens), &text, &tokens);
    if (replaces_subroutines(c->files.input))
        follow_rewrite(arena, gll_front_replace_subroutines(&c->files, text, tokens), &text,
                       &tokens);
    if (c->files.input->flags & (GLL_GLSL_STRICT | GLL_GLSL_FOR_GLSL))
        gll_mend_find_qualifiers(arena, tokens, &c->qualifiers);
    text = gll_front_modernize(arena, c->files.input->stage, version, text, tokens);
    if (c->files.input->flags & GLL_GLSL_FOR_GLSL)
        text = gll_front_leave_limits(arena, text, c->is_for_es || version.es);
    c->code[index] = text;
}

static void prepare_units(gll_job *job, void *context)
{
    (void)job;
    compilation *c = context;
    c->language.extensions.count = 0;
    c->globals = c->lines = c->qualifiers = (util_map){0};
    for (uint32_t i = 0; i < c->files.input->source_count; i++)
        prepare_unit(c, i);
    if (c->files.input->source_count > 1 && c->files.input->stage == GLL_STAGE_FRAGMENT)
        c->fragment_modes = gll_front_take_fragment_modes(&c->files, c->code);
}

/* The rules define a macro, and what the macros leave decides the rules. A shader is Vulkan's if it
 * shows so without that macro, or if only with it can it be preprocessed, and then shows so. */
static void prepare_by_own_rules(compilation *c)
{
    gll_job *job = c->files.job;
    gll_error error = {.size = sizeof error};
    gll_job_run(job, prepare_units, c, &error);
    if (!c->language.vulkan && (c->needs_vulkan || error.status == GLL_ERROR_INVALID)) {
        c->language.vulkan = true;
        gll_error second = {.size = sizeof second};
        gll_job_run(job, prepare_units, c, &second);
        if (c->needs_vulkan)
            error = second;
    }
    if (error.status != GLL_OK)
        gll_fail_with(job, &error);
}

static front_outcome run_glslang(compilation *c, const char *const *code)
{
    util_arena *arena = c->files.job->arena;
    const char **texts = UTIL_NEW_ARRAY(arena, const char *, c->files.input->source_count);
    for (size_t i = 0; i < c->files.input->source_count; i++)
        texts[i] =
            UTIL_JOIN(arena, gll_front_version_lines(gll_scan_version(c->sources[i]->tokens)),
                      gll_front_resolve(&c->files, code[i], c->rules[i], &c->globals));
    c->request.texts = texts;
    c->request.vulkan = c->language.vulkan;
    return gll_front_run(c->files.job, &c->request);
}

static bool failed_with(front_outcome outcome, const char *cause)
{
    return strstr(gll_front_error(outcome).message, cause);
}

/* GLSL allows any built-in in a constant expression, but glslang evaluates only the older ones. */
static bool fold_calls(compilation *c)
{
    bool changed = false;
    for (const char **code = c->code; code < c->code + c->files.input->source_count; code++) {
        gll_error error = {.size = sizeof error};
        front_output output = {0};
        gll_polyfill_fold(*code, strlen(*code), gll_front_gather, &output, &error);
        const char *folded = gll_front_take_output(c->files.job, &output, &error);
        folded = gll_front_spell_bits(c->files.job->arena, folded);
        changed |= strcmp(folded, *code) != 0;
        *code = folded;
    }
    return changed;
}

/* For sources that have failed apart, perhaps only because one did not know the size of a
 * primitive, a patch or a work group. What fails only with that size is a link error. */
static front_outcome run_with_shared_size(compilation *c, front_outcome apart)
{
    bool lacked_size = failed_with(apart, "Not all array sizes match");
    const char **code = gll_front_share_size(&c->files, c->code);
    if (!code && lacked_size)
        gll_front_fail_link(&c->files, NULL, "no shader specifies an input layout primitive");
    if (!code)
        return apart;
    front_outcome shared = run_glslang(c, code);
    if (shared.status == GLL_OK) {
        c->code = code;
        return shared;
    }
    if (shared.status == GLL_ERROR_INVALID &&
        (lacked_size || failed_with(shared, "'derivative_group_")))
        gll_front_fail_link(&c->files, NULL, gll_front_error(shared).message);
    return apart;
}

/* Each way to help glslang is tried only once it has failed. */
static front_outcome run_with_help(compilation *c)
{
    front_outcome outcome = run_glslang(c, c->code);
    if (outcome.status == GLL_ERROR_INVALID && fold_calls(c))
        outcome = run_glslang(c, c->code);
    if (failed_with(outcome, "'length': array must be declared with a size") &&
        gll_front_size_by_use(c->files.job->arena, c->code, c->files.input->source_count))
        outcome = run_glslang(c, c->code);
    if (outcome.status == GLL_ERROR_INVALID && c->files.input->source_count > 1)
        outcome = run_with_shared_size(c, outcome);
    return outcome;
}

/* For sources that have compiled. */
static void check_link(compilation *c)
{
    util_arena *arena = c->files.job->arena;
    size_t count = c->files.input->source_count;
    gll_front_check_declared(&c->files, c->language.version, c->preprocessed);
    const char **code = count > 1 ? gll_front_repeat_initializers(arena, c->code, count) : NULL;
    front_outcome outcome = code ? run_glslang(c, code) : (front_outcome){.status = GLL_OK};
    if (failed_with(outcome, "Initializers must match") || failed_with(outcome, "be constant"))
        gll_front_fail_link(&c->files, NULL,
                            gll_arena_format(arena,
                                             "several shaders initialise a global, and not with "
                                             "one constant (%s)",
                                             gll_front_error(outcome).message));
}

static _Noreturn void fail_with_log(const compilation *c, front_outcome outcome)
{
    gll_error error = gll_front_error(outcome);
    const char *name = gll_arena_format(c->files.job->arena, "%s", error.file);
    snprintf(error.file, sizeof error.file, "%s", gll_front_path(&c->files, name));
    gll_fail_with(c->files.job, &error);
}

static bool has_vulkan_memory_model(const spirv_module *module)
{
    spirv_for_each_global (at, module) {
        if (spirv_op(at) == SpvOpMemoryModel)
            return at[2] == SpvMemoryModelVulkan;
    }
    return false;
}

static spirv_module read_outcome(const compilation *c, front_outcome outcome)
{
    if (outcome.status != GLL_OK)
        fail_with_log(c, outcome);
    return gll_mend_read(&c->files, (const uint32_t *)outcome.output,
                         outcome.size / sizeof(uint32_t));
}

/* For sources that have compiled to this module. */
static spirv_module with_ordered_arguments(compilation *c, spirv_module module)
{
    const char **code = NULL;
    if (gll_front_converts_arguments(&module))
        code = gll_front_order_arguments(module.arena, c->code, c->files.input->source_count);
    return code ? read_outcome(c, run_glslang(c, code)) : module;
}

/* Likewise. */
static spirv_module with_fullest_globals(compilation *c, spirv_module module)
{
    size_t count = c->files.input->source_count;
    const char **code =
        count > 1 ? gll_front_mention_fullest(c->files.job->arena, c->code, count) : NULL;
    if (!code)
        return module;
    c->code = code;
    return read_outcome(c, run_glslang(c, code));
}

/* Starts again if the outcome shows that the shader needs Vulkan's rules, or a newer SPIR-V. */
static spirv_module compile(compilation *c)
{
    for (;;) {
        prepare_by_own_rules(c);
        front_outcome outcome = run_with_help(c);
        if (!c->language.vulkan &&
            failed_with(outcome, "only allowed when using GLSL for Vulkan")) {
            c->language.vulkan = true;
            continue;
        }
        spirv_module module = read_outcome(c, outcome);
        if (c->request.spirv_1_3 || !has_vulkan_memory_model(&module))
            return with_ordered_arguments(c, with_fullest_globals(c, module));
        c->request.spirv_1_3 = true;
    }
}

static void mend_interface(compilation *c, spirv_module *module, bool assigns_locations)
{
    if (c->files.input->flags & GLL_GLSL_OWN_LOCATIONS)
        gll_mend_check_own_locations(module, &c->files, &c->globals);
    if (assigns_locations) {
        gll_mend_assign_locations(module, c->files.input, &c->globals, c->language.vulkan);
        gll_mend_assign_bindings(module, &c->globals, c->language.vulkan);
    } else {
        gll_mend_keep_stated_bindings(module, &c->globals, c->language.vulkan);
        gll_mend_order(module, &c->globals);
    }
}

typedef struct attempt {
    gll_glsl_input input;
    front_settings settings;
    front_module result;
    const void *kept_words;
    size_t kept_size;
} attempt;

static void compile_and_mend(gll_job *job, void *context)
{
    attempt *a = context;
    uint32_t flags = a->input.flags;
    size_t count = a->input.source_count;
    compilation c = {
        .files = {.job = job, .input = &a->input},
        .language.vulkan = flags & GLL_GLSL_VULKAN,
        .request = {.task = GLSLANG_COMPILE,
                    .stage = a->input.stage,
                    .text_count = count,
                    .emit_lines = flags & GLL_GLSL_LINES},
        .is_for_es = a->settings.is_for_es,
        .sources = UTIL_NEW_ARRAY(job->arena, const front_file *, count),
        .preprocessed = UTIL_NEW_ARRAY(job->arena, const scan_token *, count),
        .code = UTIL_NEW_ARRAY(job->arena, const char *, count),
        .rules = UTIL_NEW_ARRAY(job->arena, resolve_rules, count),
    };
    for (size_t i = 0; i < count; i++)
        c.sources[i] = read_source(&c.files, i);

    spirv_module module = compile(&c);
    check_link(&c);
    if (a->settings.assigns_locations && !(flags & GLL_GLSL_KEEP_BOOLS))
        gll_mend_bool_uniforms(&module);
    gll_mend_types(&module, &c.bool_members);
    mend_interface(&c, &module, a->settings.assigns_locations);
    if (c.fragment_modes)
        gll_mend_modes(&module, c.fragment_modes);
    if (c.has_precise)
        gll_mend_precise(&module);
    if (c.lookups == MEND_OLD_SHADOWS && flags & GLL_GLSL_KEEP_BOOLS)
        gll_mend_shadows(&module);
    if (c.qualifiers.count > 0 || (flags & GLL_GLSL_STRICT && c.bool_members.count > 0))
        gll_mend_qualifiers(&module, &c.qualifiers, &c.bool_members);
    if (c.request.emit_lines)
        gll_mend_lines(&module, &c.files, &c.lines);
    a->result = (front_module){module, c.language};
    if (a->input.dialect)
        *a->input.dialect = front_dialect(&c.language);
}

/* A module lies in the scratch arena, which a run of its own takes with it. */
static void compile_and_keep_words(gll_job *job, void *context)
{
    compile_and_mend(job, context);
    attempt *a = context;
    a->kept_size = spirv_size(&a->result.spirv);
    a->kept_words = util_duplicate(job->arena, a->result.spirv.words, a->kept_size);
}

static front_module kept_module(gll_job *job, const attempt *a)
{
    return (front_module){gll_spirv_read(job, a->kept_words, a->kept_size), a->result.language};
}

/* The site speaks GLSL ES 3.00, but shaders in its style often use what desktop GLSL adds. A
 * channel of the wrong type shows as a mismatch of types, and only such an error calls for other
 * guesses. If all fail, the error is that of the one that got furthest. */
static front_module compile_shadertoy(gll_job *job, attempt a, const front_file *file,
                                      bool may_have_main)
{
    static const char *const versions[] = {"#version 300 es\n", "#version 460\n"};
    gll_error as_it_is = {.size = sizeof as_it_is};
    if (may_have_main && gll_job_run(job, compile_and_keep_words, &a, &as_it_is) == GLL_OK)
        return kept_module(job, &a);
    gll_error furthest = as_it_is;
    gll_glsl_source source = *a.input.sources;
    a.input.sources = &source;
    for (size_t i = 0; i < UTIL_COUNT(versions); i++) {
        for (unsigned guess = 0;
             (source.text = gll_front_complete_shadertoy(job->arena, file, versions[i], guess));
             guess++) {
            source.size = strlen(source.text);
            gll_error error = {.size = sizeof error};
            if (gll_job_run(job, compile_and_keep_words, &a, &error) == GLL_OK)
                return kept_module(job, &a);
            if (may_have_main && strstr(error.message, "'main'"))
                gll_fail_with(job, &as_it_is);
            if (error.line > furthest.line || (error.line == furthest.line && guess == 0))
                furthest = error;
            if (guess == 0 && !strstr(error.message, "no matching overloaded function") &&
                !strstr(error.message, "cannot convert"))
                break;
        }
    }
    gll_fail_with(job, &furthest);
}

front_module gll_front_compile(gll_job *job, const gll_glsl_input *given, front_settings settings)
{
    attempt a = {.settings = settings};
    UTIL_TAKE_SIZED(job, &a.input, given);
    check_input(job, &a.input);
    a.settings.assigns_locations &= !(a.input.flags & GLL_GLSL_STRICT);
    if (a.input.flags & GLL_GLSL_SHADERTOY && a.input.source_count == 1) {
        const front_file *source = read_source(&(front_files){.job = job, .input = &a.input}, 0);
        front_shadertoy verdict = gll_front_detect_shadertoy(source->tokens);
        if (verdict != SHADERTOY_NO)
            return compile_shadertoy(job, a, source, verdict == SHADERTOY_PERHAPS);
    }
    compile_and_mend(job, &a);
    return a.result;
}

typedef struct spirv_request {
    const gll_glsl_input *input;
    gll_write_fn *write;
    void *context;
} spirv_request;

static void write_spirv(gll_job *job, void *context)
{
    const spirv_request *request = context;
    front_settings settings = {.assigns_locations = true};
    spirv_module module = gll_front_compile(job, request->input, settings).spirv;
    if (!request->write(request->context, module.words, spirv_size(&module)))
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
