/* GLSL's lexical rules. */
#include "source/scan.h"

#include "util/number.h"

enum { FIRST_TOKENS = 1 << 16 }; /* the most that room is made for on a guess */

/* ---- Splitting ---- */

static char peek(const scan_cursor *s, size_t ahead)
{
    if (ahead < (size_t)(s->end - s->at))
        return s->at[ahead];
    return '\0';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_byte(char c)
{
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

/* A line ends with a line feed, a carriage return, or both. */
static void skip_line_break(scan_cursor *s)
{
    s->at += peek(s, 0) == '\r' && peek(s, 1) == '\n' ? 2 : 1;
    s->line++;
}

static bool skip_continuation(scan_cursor *s)
{
    if (*s->at != '\\' || !is_line_break(peek(s, 1)))
        return false;
    s->at++;
    skip_line_break(s);
    return true;
}

static void skip_line_comment(scan_cursor *s)
{
    while (s->at < s->end && !is_line_break(*s->at)) {
        if (!skip_continuation(s))
            s->at++;
    }
}

static void skip_block_comment(scan_cursor *s)
{
    for (s->at += 2; s->at < s->end;) {
        if (*s->at == '*' && peek(s, 1) == '/') {
            s->at += 2;
            return;
        }
        if (is_line_break(*s->at))
            skip_line_break(s);
        else
            s->at++;
    }
}

/* Stops at a token, at the end of the text or at the end of a directive. */
static void skip_space(scan_cursor *s)
{
    while (s->at < s->end) {
        char c = *s->at;
        if (c == ' ' || c == '\t' || c == '\v' || c == '\f') {
            s->at++;
        } else if (is_line_break(c) && !s->in_directive) {
            skip_line_break(s);
            s->line_is_empty = true;
        } else if (c == '/' && peek(s, 1) == '/') {
            skip_line_comment(s);
        } else if (c == '/' && peek(s, 1) == '*') {
            skip_block_comment(s);
        } else if (!skip_continuation(s)) {
            return;
        }
    }
}

static void skip_number(scan_cursor *s)
{
    bool is_hexadecimal = (peek(s, 1) | 0x20) == 'x';
    for (s->at++;; s->at++) {
        char c = peek(s, 0);
        bool signs_exponent = (c == '+' || c == '-') && (s->at[-1] | 0x20) == 'e';
        if (!is_word_byte(c) && c != '.' && !(signs_exponent && !is_hexadecimal))
            return;
    }
}

static void skip_string(scan_cursor *s)
{
    for (s->at++; s->at < s->end && !is_line_break(*s->at);) {
        if (*s->at++ == '"')
            return;
    }
}

static bool is_pair(char first, char second)
{
    if (second == '=')
        return first && strchr("<>=!+-*/%&|^", first);
    return first && first == second && strchr("<>+-&|^#", first);
}

static scan_kind skip_token(scan_cursor *s)
{
    char c = peek(s, 0);
    if (s->at == s->end || is_line_break(c))
        return s->in_directive ? SCAN_NEWLINE : SCAN_END;
    if (is_digit(c) || (c == '.' && is_digit(peek(s, 1)))) {
        skip_number(s);
        return SCAN_NUMBER;
    }
    if (is_word_byte(c)) {
        while (is_word_byte(peek(s, 0)))
            s->at++;
        return SCAN_WORD;
    }
    if (c == '"') {
        skip_string(s);
        return SCAN_STRING;
    }
    if (c == '#' && s->line_is_empty) {
        s->at++;
        return SCAN_DIRECTIVE;
    }
    s->at += is_pair(c, peek(s, 1)) ? 2 : 1;
    return SCAN_SYMBOL;
}

scan_token gll_scan_next(scan_cursor *s)
{
    skip_space(s);
    scan_token token = {.text = s->at, .line = s->line};
    token.kind = skip_token(s);
    token.length = (uint32_t)(s->at - token.text);
    token.in_directive = s->in_directive || token.kind == SCAN_DIRECTIVE;
    s->in_directive = token.in_directive && token.kind != SCAN_NEWLINE;
    s->line_is_empty = false;
    return token;
}

const scan_token *gll_scan(util_arena *arena, const char *text, size_t size)
{
    scan_cursor s = scan_start(text, size);
    UTIL_ARRAY(scan_token) tokens = {0};
    util_reserve(arena, &tokens, UTIL_MIN(size / 4 + 2 * (size_t)SCAN_MARGIN, FIRST_TOKENS));
    for (unsigned i = 0; i < SCAN_MARGIN; i++)
        util_push(arena, &tokens, (scan_token){.text = text, .line = 1});
    for (unsigned ends = 0; ends < SCAN_MARGIN; ends += util_last(&tokens).kind == SCAN_END)
        util_push(arena, &tokens, gll_scan_next(&s));
    return tokens.items + SCAN_MARGIN;
}

const char *gll_scan_join_tokens(util_arena *arena, const char *text, size_t size)
{
    char *joined = util_allocate(arena, size + 1), *out = joined;
    size_t waiting = 0;
    for (scan_cursor s = scan_start(text, size); s.at < s.end;) {
        if (skip_continuation(&s)) {
            waiting++;
            continue;
        }
        for (; waiting > 0 && strchr(" \t\r\n", *s.at); waiting--)
            out = stpcpy(out, "\\\n");
        *out++ = *s.at++;
    }
    return joined;
}

/* ---- What tokens mean ---- */

bool gll_scan_is_word(const char *text)
{
    const char *end = text;
    while (is_word_byte(*end))
        end++;
    return end > text && !*end && !is_digit(*text);
}

bool gll_scan_is_any(const scan_token *token, const char *words)
{
    for (const char *word = words, *at = words; *word; at++) {
        if (*at != ' ' && *at != '\0')
            continue;
        if ((size_t)(at - word) == token->length && memcmp(word, token->text, token->length) == 0)
            return true;
        word = at + (*at == ' ');
    }
    return false;
}

const scan_token *gll_scan_directive_end(const scan_token *token)
{
    while (token->kind != SCAN_NEWLINE)
        token++;
    return token;
}

bool gll_scan_is_declared(const scan_token *word)
{
    const scan_token *before = word - 1;
    if (before->kind != SCAN_WORD)
        return scan_is(before, "]");
    /* A directive's name is no type, and neither is the name of a macro. */
    if (before[-1].kind == SCAN_DIRECTIVE || scan_is_directive(before - 2, "define"))
        return false;
    return !gll_scan_is_any(before, "return else do case invariant precise");
}

unsigned gll_scan_precedence(const scan_token *symbol)
{
    static const char *const levels[] = {"||",    "^^",        "&&",    "|",   "^",    "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (unsigned i = UTIL_COUNT(levels); i > 0 && symbol->kind == SCAN_SYMBOL; i--) {
        if (gll_scan_is_any(symbol, levels[i - 1]))
            return i;
    }
    return 0;
}

/* Drops the last `length` bytes of a number if they are one of `suffixes`. */
static bool take_suffix(scan_token *number, const char *suffixes, uint32_t length)
{
    if (number->length <= length)
        return false;
    scan_token suffix = {.text = number->text + number->length - length, .length = length};
    if (!gll_scan_is_any(&suffix, suffixes))
        return false;
    number->length -= length;
    return true;
}

static scan_number read_float(scan_token digits)
{
    unsigned width = take_suffix(&digits, "lf LF", 2)   ? 64
                     : take_suffix(&digits, "hf HF", 2) ? 16
                                                        : 32;
    if (width == 32)
        take_suffix(&digits, "f F", 1);
    scan_number number = {SCAN_FLOAT, width, .suffix = digits.text + digits.length};
    return gll_parse_float(digits.text, digits.length, width, &number.bits) ? number
                                                                            : (scan_number){0};
}

static scan_number read_integer(scan_token digits, unsigned radix)
{
    static const char values[] = "0123456789abcdef";
    scan_number number = {.width = take_suffix(&digits, "l L", 1) ? 64 : 32};
    number.kind = take_suffix(&digits, "u U", 1) ? SCAN_UNSIGNED : SCAN_SIGNED;
    number.suffix = digits.text + digits.length;
    for (const char *at = digits.text + (radix == 16 ? 2 : 0); at < number.suffix; at++) {
        const char *digit = memchr(values, *at | 0x20, radix);
        if (!digit || __builtin_mul_overflow(number.bits, radix, &number.bits) ||
            __builtin_add_overflow(number.bits, digit - values, &number.bits))
            return (scan_number){0};
    }
    return number;
}

scan_number gll_scan_number(const scan_token *token)
{
    const char *text = token->text;
    if (token->kind != SCAN_NUMBER)
        return (scan_number){0};
    if (token->length > 2 && text[0] == '0' && (text[1] | 0x20) == 'x')
        return read_integer(*token, 16);
    for (uint32_t i = 0; i < token->length; i++) {
        if (strchr(".eE", text[i]))
            return read_float(*token);
    }
    return read_integer(*token, text[0] == '0' ? 8 : 10);
}

scan_version gll_scan_version(const scan_token *first)
{
    if (!scan_is_directive(first, "version"))
        return (scan_version){.number = 110};
    scan_number stated = gll_scan_number(first + 2);
    unsigned number = stated.kind == SCAN_SIGNED && stated.bits <= 999 ? (unsigned)stated.bits : 0;
    return (scan_version){first, number, number == 100 || scan_is(first + 3, "es")};
}

/* ---- Edits ---- */

void gll_scan_copy_to(scan_editor *editor, const char *end)
{
    util_put_bytes(editor->out, editor->copied, (size_t)(end - editor->copied));
    editor->copied = end;
}

void gll_scan_replace(scan_editor *editor, const scan_token *first, const scan_token *last,
                      const char *text)
{
    gll_scan_copy_to(editor, first->text);
    util_put(editor->out, text);
    bool directive_goes_on = last->in_directive && last->kind != SCAN_NEWLINE;
    for (uint32_t line = first->line; line < last->line; line++)
        util_put(editor->out, directive_goes_on ? "\\\n" : "\n");
    editor->copied = last->text + last->length;
}
