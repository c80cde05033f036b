/* Tokens and names. */
#include "ir/text/parser.h"
#include "util/number.h"

static inline bool is_atom_byte(unsigned char c)
{
    const uint64_t DELIMITERS = util_low_mask(' ' + 1) | 1ull << '(' | 1ull << ')' | 1ull << ';';
    return c >= 64 || !(DELIMITERS >> c & 1);
}

static inline text_span atom_at(const char *start, const char *end)
{
    const char *at = start;
    while (at < end && is_atom_byte((unsigned char)*at))
        at++;
    return (text_span){start, (size_t)(at - start)};
}

static const char *after_blank_or_comment(const char *at, const char *end)
{
    const char *newline = *at == ';' ? memchr(at, '\n', (size_t)(end - at)) : at + 1;
    return newline ? newline : end;
}

static bool is_skipped(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == ';';
}

void gll_text_skip_blanks(text_parser *p)
{
    const char *at = p->at;
    while (at < p->end && is_skipped(*at)) {
        if (*at == '\n')
            util_push(p->job->arena, &p->job->source.marks,
                      (util_line_mark){text_location(p, at + 1), ++p->line, NULL});
        at = after_blank_or_comment(at, p->end);
    }
    p->at = at;
}

void gll_text_fail_expected(text_parser *p, const char *wanted)
{
    if (p->at == p->end) {
        const char *last = p->end;
        while (last > p->text && (unsigned char)last[-1] <= ' ')
            last--;
        TEXT_FAIL(p, last, "expected %s, but the text ends: is it cut short, or a ')' missing?",
                  wanted);
    }
    if ((unsigned char)*p->at < ' ')
        TEXT_FAIL(p, p->at, "expected %s, found the control character 0x%02x", wanted, *p->at);
    text_span found = atom_at(p->at, p->end);
    found.length = UTIL_MAX(found.length, 1);
    TEXT_FAIL(p, p->at, "expected %s, found '%.*s'", wanted, SPAN_ARGUMENTS(found));
}

text_span gll_text_atom(text_parser *p, const char *wanted)
{
    text_span atom = atom_at(p->at, p->end);
    if (atom.length == 0)
        gll_text_fail_expected(p, wanted);
    text_advance(p, atom.length);
    return atom;
}

static const char *next_token(const char *at, const char *end)
{
    while (at < end && is_skipped(*at))
        at = after_blank_or_comment(at, end);
    return at;
}

text_span gll_text_token(const char **at, const char *end)
{
    text_span token = atom_at(next_token(*at, end), end);
    token.length = UTIL_MAX(token.length, (size_t)(token.start < end));
    *at = token.start + token.length;
    return token;
}

text_span gll_text_peek_head(const text_parser *p)
{
    return text_at(p, '(') ? atom_at(next_token(p->at + 1, p->end), p->end) : (text_span){p->at, 0};
}

bool gll_text_accept_head(text_parser *p, const char *keyword)
{
    if (!span_is(gll_text_peek_head(p), keyword))
        return false;
    text_expect(p, '(');
    gll_text_atom(p, keyword);
    return true;
}

uint32_t gll_text_number(text_parser *p, text_span digits)
{
    bool negative;
    uint64_t number;
    if (!gll_parse_integer(digits.start, digits.length, &negative, &number) || negative ||
        number > INT32_MAX)
        TEXT_FAIL(p, digits.start, "expected a number from 0 to %d, found '%.*s'", INT32_MAX,
                  SPAN_ARGUMENTS(digits));
    return (uint32_t)number;
}

size_t gll_text_stem_length(text_span spelling)
{
    const char *mark = memchr(spelling.start, '@', spelling.length);
    return mark ? (size_t)(mark - spelling.start) : spelling.length;
}

const char *gll_text_name(text_parser *p, text_span spelling)
{
    size_t length = gll_text_stem_length(spelling);
    char *name = util_allocate(p->b.shader->arena, length + 1), *next = name;
    for (const char *at = spelling.start; at < spelling.start + length; at++) {
        uint64_t byte = (unsigned char)*at;
        if (*at == '%') {
            bool negative;
            if (spelling.start + length - at < 3 ||
                !gll_parse_integer((char[]){'0', 'x', at[1], at[2]}, 4, &negative, &byte))
                TEXT_FAIL(p, at, "in a name, '%%' must be followed by two hexadecimal digits");
            at += 2;
        }
        *next++ = (char)byte;
    }
    return name;
}
