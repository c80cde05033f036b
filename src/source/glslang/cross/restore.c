/* Puts the real names in place of the placeholders in SPIRV-Cross's text. */
#include "source/glslang/cross/writer.h"

#include <stdlib.h>

typedef struct restorer {
    glsl_writer *writer;
    util_arena *arena;
    scan_editor editor;
    util_map words;   /* every word of the text, and every name that comes back */
    util_map globals; /* the names that come back at global scope */
    util_map clashes; /* for a word that the text declares and a global needs: its new spelling */
} restorer;

/* The name whose placeholder starts at `text`, or null. */
static const writer_name *name_at(const restorer *r, const char *text, const char **end)
{
    if (strncmp(text, WRITER_PLACEHOLDER, strlen(WRITER_PLACEHOLDER)) != 0)
        return NULL;
    char *after = NULL;
    unsigned long index = strtoul(text + strlen(WRITER_PLACEHOLDER), &after, 10);
    *end = after + 1;
    return *after == WRITER_PLACEHOLDER_END && index < r->writer->names.count
               ? &r->writer->names.items[index]
               : NULL;
}

static bool is_placeholder(const restorer *r, const scan_token *token, writer_name_kind kind)
{
    const char *end = NULL;
    const writer_name *name = token->kind == SCAN_WORD ? name_at(r, token->text, &end) : NULL;
    return name && name->kind == kind && end == token->text + token->length;
}

/* SPIRV-Cross also makes longer words out of names. */
static const char *without_placeholders(const restorer *r, const scan_token *word)
{
    util_text out = {.arena = r->arena};
    for (const char *at = word->text; at < word->text + word->length;) {
        const char *end = NULL;
        const writer_name *name = name_at(r, at, &end);
        util_put_bytes(&out, name ? name->text : at, name ? strlen(name->text) : 1);
        at = name ? end : at + 1;
    }
    return gll_text_string(&out);
}

static bool has_placeholder(const scan_token *word)
{
    size_t length = strlen(WRITER_PLACEHOLDER);
    for (size_t i = 0; i + length < word->length; i++) {
        if (memcmp(word->text + i, WRITER_PLACEHOLDER, length) == 0)
            return true;
    }
    return false;
}

static void add(restorer *r, util_map *map, const char *text, size_t length, const void *value)
{
    *gll_map_entry(r->arena, map, text, length) = (void *)value;
}

/* A local that has a global's name would hide it, so the local gives way. */
static void find_clashes(restorer *r, const scan_token *tokens)
{
    util_for_each (name, &r->writer->names) {
        add(r, &r->words, name->text, strlen(name->text), name);
        if (name->kind == WRITER_GLOBAL || name->kind == WRITER_COUNTER)
            add(r, &r->globals, name->text, strlen(name->text), name);
    }
    scan_for_each (token, tokens)
        add(r, &r->words, token->text, token->length, token);
    scan_for_each (token, tokens) {
        if (token->kind != SCAN_WORD || !scan_find(&r->globals, token) ||
            !gll_scan_is_declared(token) || scan_find(&r->clashes, token))
            continue;
        const char *joint = token->text[token->length - 1] == '_' ? "" : "_";
        const char *spelling = NULL;
        for (unsigned n = 1; !spelling || gll_map_find(&r->words, spelling, strlen(spelling)); n++)
            spelling = gll_arena_format(r->arena, "%.*s%s%u", SCAN_TEXT(token), joint, n);
        add(r, &r->words, spelling, strlen(spelling), token);
        add(r, &r->clashes, token->text, token->length, spelling);
    }
}

/* If a global declaration of something built in starts at `first`, returns its semicolon. Those
 * that set an interpolation or an array's size are legal, and needed. */
static const scan_token *built_in_declaration(const restorer *r, const scan_token *first)
{
    if (!gll_scan_is_any(first, "struct uniform in out") || first->text[-1] != '\n')
        return NULL;
    const scan_token *last = first;
    while (last->kind != SCAN_END && !gll_scan_is_any(last, "; { ["))
        last++;
    if (!is_placeholder(r, last - 1, WRITER_BUILT_IN) ||
        (scan_is(last, "[") && first->text[0] != 'u'))
        return NULL;
    while (scan_is(first, "struct") && last->kind != SCAN_END && !scan_is(last, "}"))
        last++;
    while (last->kind != SCAN_END && !scan_is(last, ";"))
        last++;
    return last->kind == SCAN_END ? NULL : last;
}

/* Removes the tokens with the line break after them, if there is one. */
static const scan_token *remove_tokens(restorer *r, const scan_token *first, const scan_token *last)
{
    gll_scan_copy_to(&r->editor, first->text);
    r->editor.copied = last->text + last->length;
    r->editor.copied += *r->editor.copied == '\n';
    return last;
}

/* Returns the last token that was dealt with. */
static const scan_token *restore_token(restorer *r, const scan_token *token, bool in_layout)
{
    glsl_writer *writer = r->writer;
    if (writer->target && scan_is_directive(token, "extension")) {
        if (!writer->missing_extension)
            writer->missing_extension = gll_arena_string(r->arena, token[2].text, token[2].length);
        return remove_tokens(r, token, gll_scan_directive_end(token));
    }
    if (token->kind != SCAN_WORD)
        return token;
    const scan_token *end = built_in_declaration(r, token);
    if (end)
        return remove_tokens(r, token, end);
    if (is_placeholder(r, token, WRITER_ANONYMOUS) && scan_is(token + 1, "."))
        return remove_tokens(r, token, token + 1);
    if (is_placeholder(r, token, WRITER_ANONYMOUS) && scan_is(token - 1, "}")) {
        gll_scan_replace(&r->editor, token - 1, token, "}");
        return token;
    }

    const char *spelling = NULL;
    if (has_placeholder(token))
        spelling = without_placeholders(r, token);
    else if (scan_is(token, "uint") && is_placeholder(r, token + 1, WRITER_COUNTER))
        spelling = "uniform atomic_uint";
    else if (writer->has_volatile && scan_is(token, "coherent"))
        spelling = "coherent volatile";
    else if (!in_layout && !scan_is(token - 1, "."))
        spelling = scan_find(&r->clashes, token);
    if (spelling)
        gll_scan_replace(&r->editor, token, token, spelling);
    return token;
}

const char *gll_writer_restore_names(glsl_writer *writer, const char *text)
{
    util_arena *arena = writer->job->arena;
    util_text out = {.arena = arena};
    text += strcspn(text, "\n");
    restorer r = {.writer = writer, .arena = arena, .editor = {&out, text + 1}};
    const scan_token *tokens = gll_scan(arena, text, strlen(text));
    find_clashes(&r, tokens);

    bool in_layout = false;
    scan_for_each (token, tokens) {
        in_layout = scan_is(token, "layout") || (in_layout && !scan_is(token, ")"));
        token = restore_token(&r, token, in_layout);
    }
    gll_scan_copy_to(&r.editor, text + strlen(text));
    return gll_text_string(&out);
}
