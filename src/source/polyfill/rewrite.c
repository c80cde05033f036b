/* Rewrites a source as if the driver had extensions that it lacks. */
#include "source/polyfill/rewrite.h"

#include "source/polyfill/fold.h"
#include "source/polyfill/preamble.h"

typedef struct source_request {
    const char *source;
    size_t size;
    uint32_t extensions;
    const char *prefix;
    gll_write_fn *write;
    void *context;
    polyfill_cache *cache;
} source_request;

typedef struct rewriter {
    polyfill_usage usage;
    polyfill_folder *folder;
    scan_editor editor;
    polyfill_preamble preamble;
    polyfill_insertions insertions;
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

/* Where the text at a token will stand in the edited source. */
static size_t edited_offset(rewriter *r, const scan_token *token)
{
    gll_scan_copy_to(&r->editor, token->text);
    return r->editor.out->size;
}

static const scan_token *rewrite_extension_line(rewriter *r, const scan_token *line)
{
    uint32_t switched =
        gll_polyfill_extension(line + 2, r->usage.enabled & ~r->usage.surely_enabled);
    const char *text = "";
    if (switched) {
        r->insertions.last_switch = edited_offset(r, line);
        text = gll_arena_format(r->preamble.arena, "#%s %s",
                                polyfill_line_enables(line) ? "define" : "undef",
                                gll_polyfill_switch(&r->preamble, switched));
    }
    return replace(r, line, gll_scan_directive_end(line), text);
}

/* No shader may define a GL_ macro, so each test of one gives way to its outcome. Returns the last
 * token that was dealt with. */
static const scan_token *rewrite_extension_use(rewriter *r, const scan_token *token)
{
    uint32_t named = r->usage.named;
    if (token->kind == SCAN_DIRECTIVE && gll_polyfill_extension(token + 2, named)) {
        if (scan_is(token + 1, "extension"))
            return rewrite_extension_line(r, token);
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
    if (!builtin || !(builtin->extension & r->usage.enabled) || scan_is(word - 1, ".") ||
        polyfill_is_in_version(builtin, r->usage.version.number, r->usage.version.es))
        return NULL;
    return builtin;
}

static void note_own_function(rewriter *r, const scan_token *name, const polyfill_builtin *builtin)
{
    const polyfill_use *use = &r->usage.uses[builtin - gll_polyfill_builtins];
    uint64_t taken =
        gll_polyfill_taken_overloads(&r->usage, builtin, name) & use->conditional_overloads;
    if (!taken)
        return;
    util_text lines = {.arena = r->preamble.arena};
    for (; taken; taken &= taken - 1)
        gll_text_format(&lines, "#undef %s\n",
                        gll_polyfill_vacancy(&r->preamble, builtin, taken & -taken));
    util_push(lines.arena, &r->insertions.notes,
              (polyfill_note){edited_offset(r, name), gll_text_string(&lines)});
}

static const scan_token *rewrite_builtin_use(rewriter *r, const scan_token *word,
                                             const polyfill_builtin *builtin)
{
    size_t index = (size_t)(builtin - gll_polyfill_builtins);
    const polyfill_use *use = &r->usage.uses[index];
    bool is_call = scan_is(word + 1, "(");
    if (!is_call && (!word->in_directive || use->has_own_variable))
        return word;
    const scan_token *end = gll_polyfill_fold_call(r->folder, &r->editor, word);
    if (end)
        return end;

    r->preamble.is_called[index] = r->calls_any = true;
    if (!polyfill_keeps_name(use)) {
        gll_scan_copy_to(&r->editor, word->text);
        util_put(r->editor.out, r->preamble.prefix);
    } else if (!word->in_directive && gll_scan_is_declared(word)) {
        note_own_function(r, word, builtin);
    }
    return word;
}

static void check_version(gll_job *job, const polyfill_usage *usage)
{
    if (!usage->enabled || usage->version.number >= (usage->version.es ? 300 : 130))
        return;
    gll_error error = {.size = sizeof error};
    gll_error_set(&error, GLL_ERROR_UNSUPPORTED, "%.*s needs GLSL 1.30 or ES 3.00",
                  SCAN_TEXT(usage->enabling_line + 2));
    error.line = usage->enabling_line->line;
    gll_fail_with(job, &error);
}

static void rewrite(gll_job *job, void *context)
{
    const source_request *request = context;
    util_text edited = {.arena = job->arena};
    const char *prefix = request->prefix
                             ? request->prefix
                             : prefix_from_bytes(job->arena, request->source, request->size);
    gll_polyfill_check_prefix(job, prefix);
    if (!prefix[0])
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "rewriting needs a prefix that is not empty");

    rewriter r = {.editor = {&edited, request->source}};
    r.preamble = (polyfill_preamble){job->arena, prefix, &r.usage, .cache = request->cache};
    const scan_token *tokens = gll_scan(job->arena, request->source, request->size);
    gll_polyfill_read_usage(job->arena, tokens, request->extensions, &r.usage);
    check_version(job, &r.usage);
    r.folder = r.usage.enabled ? gll_polyfill_folder(job, tokens) : NULL;
    scan_for_each (token, tokens) {
        const polyfill_builtin *builtin = missing_builtin(&r, token);
        token =
            builtin ? rewrite_builtin_use(&r, token, builtin) : rewrite_extension_use(&r, token);
    }
    gll_scan_copy_to(&r.editor, request->source + request->size);

    if (r.calls_any || gll_polyfill_wrote_bit_cast(r.folder)) {
        r.insertions.definitions = gll_polyfill_preamble(&r.preamble);
        gll_polyfill_insert(&edited, &r.insertions);
        gll_polyfill_put_postamble(&edited, &r.preamble);
    }
    gll_polyfill_deliver(&edited, request->write, request->context);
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

    const char *line = gll_polyfill_bit_cast_line(gll_scan_version(tokens));
    if (*line && gll_polyfill_wrote_bit_cast(folder))
        gll_polyfill_insert(&edited, &(polyfill_insertions){.definitions = line});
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
    return run_on_source(
        rewrite, (source_request){source, size, extensions, prefix, write, context, NULL}, error);
}

gll_status gll_polyfill_rewrite_cached(polyfill_cache *cache, const char *source,
                                       uint32_t extensions, gll_write_fn *write, void *context,
                                       gll_error *error)
{
    source_request request = {source, strlen(source), extensions, NULL, write, context, cache};
    return run_on_source(rewrite, request, error);
}

gll_status gll_polyfill_fold(const char *source, size_t size, gll_write_fn *write, void *context,
                             gll_error *error)
{
    return run_on_source(fold, (source_request){source, size, 0, NULL, write, context, NULL},
                         error);
}
