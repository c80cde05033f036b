/* GLSL source as tokens, without preprocessing, and edits that leave the rest of it as it is. */
#ifndef GLL_SOURCE_SCAN_H
#define GLL_SOURCE_SCAN_H

#include "util/job.h"
#include "util/map.h"
#include "util/text.h"

typedef enum scan_kind {
    SCAN_END,
    SCAN_WORD,
    SCAN_NUMBER,
    SCAN_STRING,    /* with its quotes */
    SCAN_SYMBOL,    /* any other byte, or an operator of two */
    SCAN_DIRECTIVE, /* the # that starts one */
    SCAN_NEWLINE,   /* the empty token that ends one */
} scan_kind;

typedef struct scan_token {
    const char *text;
    uint32_t length;
    uint32_t line; /* from 1, whatever #line says */
    scan_kind kind;
    bool in_directive;
} scan_token;

/* Gives one token at a time, for a reader that never looks around. */
typedef struct scan_cursor {
    const char *at;
    const char *end;
    uint32_t line;
    bool in_directive;
    bool line_is_empty;
} scan_cursor;

static inline scan_cursor scan_start(const char *text, size_t size)
{
    return (scan_cursor){text, text + size, .line = 1, .line_is_empty = true};
}

scan_token gll_scan_next(scan_cursor *s);

/* How many SCAN_END tokens stand on each side, so that looking around needs no check. */
enum { SCAN_MARGIN = 4 };

/* Returns the first token. Any bytes will do. */
const scan_token *gll_scan(util_arena *arena, const char *text, size_t size);

/* A copy of the text in which no line continuation splits a token, and lines still count:
 *
 *     flo\           becomes    float\
 *     at x;                      x;
 */
const char *gll_scan_join_tokens(util_arena *arena, const char *text, size_t size);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define scan_for_each(token, first)                                                                \
    for (const scan_token *token = first; token->kind != SCAN_END; token++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool scan_is(const scan_token *token, const char *text)
{
    return token->length > 0 && token->text[0] == text[0] && strlen(text) == token->length &&
           memcmp(token->text, text, token->length) == 0;
}

static inline bool scan_starts_with(const scan_token *token, const char *prefix)
{
    return token->length >= strlen(prefix) && memcmp(token->text, prefix, strlen(prefix)) == 0;
}

static inline bool scan_is_directive(const scan_token *token, const char *name)
{
    return token->kind == SCAN_DIRECTIVE && scan_is(token + 1, name);
}

/* For the name in a #define. */
static inline bool scan_has_parameters(const scan_token *name)
{
    return scan_is(name + 1, "(") && name[1].text == name->text + name->length;
}

/* For maps whose keys are the tokens' texts. */
#define scan_find(map, token) gll_map_find(map, (token)->text, (token)->length)
#define scan_entry(arena, map, token) gll_map_entry(arena, map, (token)->text, (token)->length)

/* The arguments for "%.*s". */
#define SCAN_TEXT(token) (int)(token)->length, (token)->text

/* Whether all of a string is one word. */
bool gll_scan_is_word(const char *text);

/* Whether the token is one of `words`, which have a space between each two. */
bool gll_scan_is_any(const scan_token *token, const char *words);

/* The SCAN_NEWLINE of the directive that a token is in. */
const scan_token *gll_scan_directive_end(const scan_token *token);

/* Whether a word stands where only a declaration can put it: straight after a type. */
bool gll_scan_is_declared(const scan_token *word);

/* How tightly a binary operator binds: 1 for `||`, and 0 for what is no such operator. */
unsigned gll_scan_precedence(const scan_token *symbol);

typedef struct scan_number {
    enum { SCAN_NO_NUMBER, SCAN_SIGNED, SCAN_UNSIGNED, SCAN_FLOAT } kind;
    unsigned width;
    uint64_t bits; /* a float is rounded to its width, but an integer may be too large for it */
    const char *suffix;
} scan_number;

/* The value of a literal. All zeros for any other token, and for an integer past 64 bits. */
scan_number gll_scan_number(const scan_token *token);

typedef struct scan_version {
    const scan_token *directive; /* null if the source has none */
    unsigned number;             /* 110 if it has none, 0 if it is no number */
    bool es;
} scan_version;

scan_version gll_scan_version(const scan_token *first);

/* Whether #line gives the number of the next line, and not that of its own. */
static inline bool scan_numbers_next_line(scan_version version)
{
    return version.es || version.number >= 330;
}

/* Copies a source to `out` with changes, which must come in the order of the text. */
typedef struct scan_editor {
    util_text *out;
    const char *copied; /* up to here; starts at the source's first byte */
} scan_editor;

void gll_scan_copy_to(scan_editor *editor, const char *end);

/* Puts `text` in place of the tokens from `first` to `last`, and keeps their line breaks. */
void gll_scan_replace(scan_editor *editor, const scan_token *first, const scan_token *last,
                      const char *text);

#endif
