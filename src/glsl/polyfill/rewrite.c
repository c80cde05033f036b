/* Rewrites a source as if the driver had extensions that it lacks. */
#include "glsl/polyfill/define.h"
#include "glsl/polyfill/fold.h"
#include "glsl/polyfill/insert.h"
#include "glsl/polyfill/survey.h"

typedef struct source_request {
    const char *source;
    size_t size;
    uint32_t extensions;
    const char *prefix;
    gll_write_fn *write;
    void *context;
} source_request;

typedef struct rewriter {
    util_arena *arena;
    const char *prefix;
    polyfill_survey survey;
    polyfill_folder *folder;
    scan_editor editor;
    bool is_called[POLYFILL_BUILTIN_COUNT];
    bool calls_any;
} rewriter;

/* FNV-1a, so that a source gives the same text each time and the driver's cache still works. */
static const char *prefix_from_bytes(util_arena *arena, const char *bytes, size_t size)
{
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 16777619u;
    return gll_arena_format(arena, "gll%08x_", hash);
}

static const scan_token *replace(rewriter *r, const scan_token *first, const scan_token *last,
                                 const char *text)
{
    gll_scan_replace(&r->editor, first, last, text);
    return last;
}

/* No shader may define a GL_ macro, so each test of one gives way to its outcome. Returns the last
 * token that was dealt with. */
static const scan_token *rewrite_extension_use(rewriter *r, const scan_token *token)
{
    uint32_t named = r->survey.named;
    if (token->kind == SCAN_DIRECTIVE && gll_polyfill_extension(token + 2, named)) {
        if (scan_is(token + 1, "extension"))
            return replace(r, token, gll_scan_directive_end(token), "");
        if (gll_scan_is_any(token + 1, "ifdef ifndef"))
            return replace(r, token + 1, token + 2, scan_is(token + 1, "ifdef") ? "if 1" : "if 0");
    }
    if (token->in_directive && scan_is(token, "defined")) {
        bool is_enclosed = scan_is(token + 1, "(") && scan_is(token + 3, ")");
        if (gll_polyfill_extension(token + 1 + is_enclosed, named))
            return replace(r, token, token + (is_enclosed ? 3 : 1), "1 ");
    }
    return gll_polyfill_extension(token, named) ? replace(r, token, token, "1") : token;
}

static const polyfill_builtin *missing_builtin(const rewriter *r, const scan_token *word)
{
    const polyfill_builtin *builtin =
        word->kind == SCAN_WORD ? gll_polyfill_find(word->text, word->length) : NULL;
    if (!builtin || !(builtin->extension & r->survey.enabled) || scan_is(word - 1, ".") ||
        polyfill_is_in_version(builtin, r->survey.version.number, r->survey.version.es))
        return NULL;
    return builtin;
}

/* Where the shader has functions of the same name, another shader may link to them, so the name
 * stays and the polyfills join them as overloads. One that stands under #if with a built-in's own
 * parameters is a fallback: it is set aside, since no one can tell here whether it is compiled. */
static const scan_token *rewrite_builtin_use(rewriter *r, const scan_token *word,
                                             const polyfill_builtin *builtin)
{
    size_t index = (size_t)(builtin - gll_polyfill_builtins);
    const polyfill_use *use = &r->survey.uses[index];
    bool is_call = scan_is(word + 1, "(");
    if (!is_call && (!word->in_directive || use->has_own_variable))
        return word;
    const scan_token *end = gll_polyfill_fold_call(r->folder, &r->editor, word);
    if (end)
        return end;

    r->is_called[index] = r->calls_any = true;
    if (!use->has_own_function ||
        (is_call && !word->in_directive && gll_scan_is_declared(word) &&
         (gll_polyfill_same_overload(builtin, word) & ~use->own_overloads))) {
        gll_scan_copy_to(&r->editor, word->text);
        util_put(r->editor.out, r->prefix);
    }
    return word;
}

static void put_extension_lines(const rewriter *r, util_text *out)
{
    if (!r->survey.version.es && r->survey.version.number < 330)
        util_put(out, "#extension GL_ARB_shader_bit_encoding : enable\n");
    for (size_t i = 0; i < UTIL_COUNT(gll_polyfill_type_extensions); i++) {
        const polyfill_type_extension *extension = &gll_polyfill_type_extensions[i];
        if (r->survey.extension_types & extension->types)
            gll_text_format(out, "#ifdef %s\n#extension %s : enable\n#define %s%s\n#endif\n",
                            extension->name, extension->name, r->prefix,
                            polyfill_guard((ir_base)util_lowest_bit(extension->types)));
    }
}

static const char *make_definitions(const rewriter *r)
{
    util_text out = {.arena = r->arena};
    gll_text_format(&out, "#ifndef %sDEFINED\n#define %sDEFINED\n", r->prefix, r->prefix);
    put_extension_lines(r, &out);
    for (size_t i = 0; i < POLYFILL_BUILTIN_COUNT; i++) {
        const polyfill_use *use = &r->survey.uses[i];
        polyfill_style style = {
            .prefix = use->has_own_function ? "" : r->prefix,
            .types = IR_TYPES_INT32 | IR_TYPES_FLOAT32 | r->survey.extension_types,
            .guarded_types = r->survey.extension_types,
            .guard_prefix = r->prefix,
            .left_out = use->own_overloads,
        };
        if (r->is_called[i])
            gll_polyfill_define(&out, &gll_polyfill_builtins[i], &style);
    }
    util_put(&out, "#endif\n");
    return gll_text_string(&out);
}

static void check_version(gll_job *job, const polyfill_survey *survey)
{
    if (!survey->enabled || survey->version.number >= (survey->version.es ? 300 : 130))
        return;
    gll_error error = {.size = sizeof error};
    gll_error_set(&error, GLL_ERROR_UNSUPPORTED, "%.*s needs GLSL 1.30 or ES 3.00",
                  (int)survey->enabling_line[2].length, survey->enabling_line[2].text);
    error.line = survey->enabling_line->line;
    gll_fail_with(job, &error);
}

static void rewrite(gll_job *job, void *context)
{
    const source_request *request = context;
    util_text edited = {.arena = job->arena};
    rewriter r = {.arena = job->arena, .editor = {&edited, request->source}};
    r.prefix = request->prefix ? request->prefix
                               : prefix_from_bytes(r.arena, request->source, request->size);
    gll_polyfill_check_prefix(job, r.prefix);
    if (!r.prefix[0])
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "rewriting needs a prefix that is not empty");

    const scan_token *tokens = gll_scan(r.arena, request->source, request->size);
    gll_polyfill_survey(tokens, request->extensions, &r.survey);
    check_version(job, &r.survey);
    r.folder = r.survey.enabled ? gll_polyfill_folder(job, tokens) : NULL;
    scan_for_each (token, tokens) {
        const polyfill_builtin *builtin = missing_builtin(&r, token);
        token =
            builtin ? rewrite_builtin_use(&r, token, builtin) : rewrite_extension_use(&r, token);
    }
    gll_scan_copy_to(&r.editor, request->source + request->size);

    util_text whole = {.arena = job->arena};
    if (r.calls_any)
        gll_polyfill_insert(&whole, edited.bytes, edited.size, make_definitions(&r));
    gll_polyfill_deliver(r.calls_any ? &whole : &edited, request->write, request->context);
}

static void fold(gll_job *job, void *context)
{
    const source_request *request = context;
    util_text edited = {.arena = job->arena};
    scan_editor editor = {&edited, request->source};
    const scan_token *tokens = gll_scan(job->arena, request->source, request->size);
    polyfill_folder *folder = gll_polyfill_folder(job, tokens);
    scan_for_each (token, tokens) {
        const scan_token *end = NULL;
        if (token->kind == SCAN_WORD && gll_polyfill_find(token->text, token->length))
            end = gll_polyfill_fold_call(folder, &editor, token);
        token = end ? end : token;
    }
    gll_scan_copy_to(&editor, request->source + request->size);
    gll_polyfill_deliver(&edited, request->write, request->context);
}

static gll_status run_on_source(util_work_fn *work, source_request request, gll_error *error)
{
    if (!request.source || !request.write)
        return gll_error_set(error, GLL_ERROR_ARGUMENT, "the source or the callback is null");
    if (request.size > GLL_MAX_INPUT_SIZE)
        return gll_error_set(error, GLL_ERROR_LIMIT, "the source is larger than 256 MiB");
    return gll_job_run_once(0, work, &request, error);
}

gll_status gll_polyfill_rewrite(const char *source, size_t size, uint32_t extensions,
                                const char *prefix, gll_write_fn *write, void *context,
                                gll_error *error)
{
    for (uint32_t left = extensions; left; left &= left - 1) {
        if (!gll_polyfill_extension_name(left & -left))
            return gll_error_set(error, GLL_ERROR_ARGUMENT, "there is no extension 0x%x",
                                 left & -left);
    }
    return run_on_source(rewrite,
                         (source_request){source, size, extensions, prefix, write, context}, error);
}

gll_status gll_polyfill_fold(const char *source, size_t size, gll_write_fn *write, void *context,
                             gll_error *error)
{
    return run_on_source(fold, (source_request){source, size, 0, NULL, write, context}, error);
}
