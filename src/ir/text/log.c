/* Recognises the lines of a Mesa log, and tells a log from GLSL. */
#include "ir/text/log.h"

#include "ir/ir.h"
#include "ir/text.h"

static text_span span_between(const char *start, const char *end)
{
    return (text_span){start, (size_t)(end - start)};
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_alphanumeric(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static text_span take_while(text_span *line, bool (*holds)(char))
{
    text_span taken = {line->start, 0};
    while (taken.length < line->length && holds(taken.start[taken.length]))
        taken.length++;
    *line = (text_span){line->start + taken.length, line->length - taken.length};
    return taken;
}

text_span gll_log_line(const char *at, const char *end)
{
    text_span line = span_between(at, log_line_end(at, end));
    take_while(&line, log_is_blank);
    while (line.length && log_is_blank(line.start[line.length - 1]))
        line.length--;
    return line;
}

const char *gll_log_skip_blanks(const char *at, const char *end)
{
    while (at < end && (log_is_blank(*at) || *at == ';'))
        at = *at == ';' ? log_line_end(at, end) : at + 1;
    return at;
}

const char *gll_log_find(text_span text, const char *word)
{
    const char *end = text.start + text.length;
    for (const char *at = text.start; (at = memchr(at, *word, (size_t)(end - at))); at++) {
        text_span rest = span_between(at, end);
        if (span_take(&rest, word))
            return at;
    }
    return NULL;
}

/* ---- Headers ---- */

/* Each is some words, a stage and more words if `after_stage` is set, a number, and the rest. */
static const struct header_form {
    log_header_kind kind;
    const char *opening, *after_stage, *after_number;
} HEADER_FORMS[] = {
    {LOG_SOURCE, "GLSL source for ", " shader ", ""},
    {LOG_COMPILED_IR, "GLSL IR for shader ", NULL, ""},
    {LOG_LINKED_IR, "GLSL IR for linked ", " program ", ""},
    {LOG_CACHED, "No GLSL IR for shader ", NULL, ""},
    {LOG_FAILED, "GLSL shader ", NULL, " failed to"},
    {LOG_FAILED, "GLSL shader program ", NULL, " failed to"},
    {LOG_OTHER, "GLSL shader ", NULL, " info log"},
    {LOG_OTHER, "GLSL shader program ", NULL, " info log"},
    {LOG_OTHER, "NIR IR for linked ", " program ", ""},
};

/* Text that has been through a web page may have no-break spaces. */
static bool take_words(text_span *line, const char *words)
{
    text_span rest = *line;
    for (const char *at = words; *at; at++) {
        if (!span_take_span(&rest, (text_span){at, 1}) &&
            !(*at == ' ' && span_take(&rest, "\xc2\xa0")))
            return false;
    }
    *line = rest;
    return true;
}

static gll_stage take_stage(text_span *line)
{
    for (gll_stage stage = GLL_STAGE_VERTEX; stage <= GLL_STAGE_COMPUTE; stage++) {
        if (take_words(line, gll_ir_stage_in_words(stage)))
            return stage;
    }
    take_while(line, is_alphanumeric);
    return GLL_STAGE_UNKNOWN;
}

static bool read_header(const struct header_form *form, text_span line, log_header *header)
{
    *header = (log_header){.kind = form->kind, .text = line};
    if (!take_words(&line, form->opening))
        return false;
    if (form->after_stage) {
        header->stage = take_stage(&line);
        if (!take_words(&line, form->after_stage))
            return false;
    }
    header->number = take_while(&line, is_digit);
    return header->number.length && take_words(&line, form->after_number);
}

/* Every byte of a log comes here, so most must fail at once. */
static bool may_start_header(const char *at)
{
    return !memcmp(at, "GLSL", 4) || !memcmp(at, "No", 2) || !memcmp(at, "NIR", 3);
}

log_header gll_log_header(text_span line)
{
    enum { SHORTER_THAN_ANY = 16 };
    for (; line.length > SHORTER_THAN_ANY; line = (text_span){line.start + 1, line.length - 1}) {
        for (size_t i = 0; may_start_header(line.start) && i < UTIL_COUNT(HEADER_FORMS); i++) {
            log_header header;
            if (read_header(&HEADER_FORMS[i], line, &header))
                return header;
        }
    }
    return (log_header){.kind = LOG_NO_HEADER};
}

bool gll_log_starts_item(text_span line)
{
    return span_take(&line, "(declare (") || span_take(&line, "( function ");
}

/* ---- Margins ---- */

/* In GLSL or in IR text. A log that is quoted in a comment is no log. */
static bool starts_comment(text_span line)
{
    return span_take(&line, "//") || span_take(&line, "/*") || span_take(&line, "*") ||
           span_take(&line, ";");
}

/* Takes a margin that has the same punctuation as `model`. Words, numbers and blanks may differ. */
static bool take_margin(text_span *line, text_span model)
{
    while (model.length) {
        take_while(&model, log_is_blank);
        take_while(line, log_is_blank);
        text_span word = take_while(&model, is_alphanumeric);
        if (word.length == 0) {
            if (!span_take_span(line, (text_span){model.start++, 1}))
                return false;
            model.length--;
            continue;
        }
        /* A last letter may touch the line's first word, as that of a terminal's colour does. */
        bool may_touch = model.length == 0 && !is_digit(word.start[word.length - 1]);
        if (!(may_touch && span_take_span(line, word)) && !take_while(line, is_alphanumeric).length)
            return false;
    }
    return true;
}

/* Mesa starts a list with a line that has only "(", and its first item with no indent. So whatever
 * stands ahead of both is the margin:
 *
 *     10:00:01 (
 *     10:00:02 (declare (uniform ) float x)
 */
static text_span find_margin(text_span text)
{
    enum { WIDEST = 200 };
    const char *end = text.start + text.length;
    text_span previous = {text.start, 0};
    for (const char *at = text.start; (at = gll_log_skip_blanks(at, end)) < end;
         at = log_line_end(at, end)) {
        text_span line = gll_log_line(at, end);
        const char *item = gll_log_find(line, "(declare (");
        if (item || (item = gll_log_find(line, "( function "))) {
            text_span margin = gll_log_line(line.start, item);
            bool is_margin = margin.length <= WIDEST && !starts_comment(margin) &&
                             take_margin(&previous, margin);
            take_while(&previous, log_is_blank);
            return is_margin && span_is(previous, "(") ? margin : (text_span){at, 0};
        }
        previous = line;
    }
    return (text_span){end, 0};
}

text_span gll_log_without_margins(util_arena *arena, text_span text)
{
    text_span margin = find_margin(text);
    if (margin.length == 0)
        return text;
    char *copy = util_duplicate(arena, text.start, text.length);
    for (size_t at = 0, end; at < text.length; at = end + 1) {
        text_span rest = span_between(copy + at, log_line_end(copy + at, copy + text.length));
        end = at + rest.length;
        if (take_margin(&rest, margin))
            memset(copy + at, ' ', end - at - rest.length);
    }
    return (text_span){copy, text.length};
}

/* ---- Logs and GLSL ---- */

/* Whether a line has a directive, a declaration or a main function. */
static bool looks_like_glsl(text_span line)
{
    static const char *const OPENINGS[] = {"version", "include",  "define", "extension",
                                           "void ",   "uniform ", "layout", "precision ",
                                           "float ",  "int ",     "vec"};
    if (span_take(&line, "#"))
        take_while(&line, log_is_blank);
    else if (!memchr(line.start, '(', line.length) && !memchr(line.start, ';', line.length))
        return false;
    for (size_t i = 0; i < UTIL_COUNT(OPENINGS); i++) {
        if (span_take(&line, OPENINGS[i]))
            return true;
    }
    for (const char *name; (name = gll_log_find(line, "main"));) {
        line = span_between(name + strlen("main"), line.start + line.length);
        span_take(&line, "Image");
        take_while(&line, log_is_blank);
        if (span_take(&line, "("))
            return true;
    }
    return false;
}

static bool has_header(text_span line)
{
    log_header header = gll_log_header(line);
    if (header.kind == LOG_NO_HEADER || starts_comment(line))
        return false;
    text_span ahead = span_between(line.start, header.text.start);
    return !gll_log_find(ahead, "//") && !gll_log_find(ahead, "/*");
}

bool gll_ir_is_text(const char *text, size_t size)
{
    text_span content = {text, size};
    span_take(&content, LOG_BYTE_ORDER_MARK);
    const char *end = text + size, *at = gll_log_skip_blanks(content.start, end);
    if (at < end && *at == '(')
        return true;

    bool is_glsl = false;
    for (; at < end; at = gll_log_skip_blanks(log_line_end(at, end), end)) {
        text_span line = gll_log_line(at, end);
        if (has_header(line) || gll_log_starts_item(line))
            return true;
        is_glsl = is_glsl || looks_like_glsl(line);
    }
    return !is_glsl || find_margin(content).length > 0;
}
