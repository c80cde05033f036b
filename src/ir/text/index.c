/* Finds the shaders in IR text or a Mesa log, line by line, and passes over the rest. */
#include "ir/text.h"
#include "ir/text/syntax.h"
#include "util/map.h"
#include "util/number.h"

#include <stdio.h>

typedef struct scanner {
    gll_job *job;
    const char *text;
    const char *end;
    const char *line_start;
    uint32_t line;
    bool in_source;    /* among GLSL lines, which may look like anything */
    bool is_log;       /* a header has been seen */
    ir_text_unit next; /* what the last header said about the list that follows */
    util_map stages;   /* a shader's stage by its number, from its source's header */
    ir_text_index found;
} scanner;

static const uint64_t NOT_ASCII = 0x8080808080808080u;
static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static const char *line_end(const char *at, const char *end)
{
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline : end;
}

static const char *skip_blanks_and_comments(const char *at, const char *end)
{
    while (at < end && (is_blank(*at) || *at == ';'))
        at = *at == ';' ? line_end(at, end) : at + 1;
    return at;
}

static text_span trimmed_line(const char *at, const char *end)
{
    end = line_end(at, end);
    while (at < end && is_blank(*at))
        at++;
    while (end > at && is_blank(end[-1]))
        end--;
    return (text_span){at, (size_t)(end - at)};
}

/* Moves the line count up to `at`. */
static void advance(scanner *s, const char *at)
{
    for (const char *newline; (newline = line_end(s->line_start, at)) < at; s->line++)
        s->line_start = newline + 1;
}

static _Noreturn void fail_at(scanner *s, const char *at, const char *message)
{
    advance(s, at);
    gll_error error = {
        sizeof error, GLL_ERROR_INVALID, s->line, (uint32_t)(at - s->line_start) + 1, "", ""};
    snprintf(error.message, sizeof error.message, "%s", message);
    gll_fail_with(s->job, &error);
}

static void check_encoding(scanner *s)
{
    for (const char *at = s->text; at < s->end;) {
        uint64_t eight = UINT64_MAX;
        if (s->end - at >= 8)
            memcpy(&eight, at, 8);
        size_t length = eight & NOT_ASCII ? gll_utf8_length(at, s->end - at) : 8;
        if (length == 0)
            fail_at(s, at,
                    gll_arena_format(s->job->scratch,
                                     "the byte 0x%02x is not UTF-8; save the file as UTF-8",
                                     (unsigned char)*at));
        at += length;
    }
    const char *carriage_return = memchr(s->text, '\r', (size_t)(s->end - s->text));
    if (carriage_return && carriage_return + 1 < s->end && line_end(s->text, s->end) == s->end)
        fail_at(s, carriage_return, "lines end in CR alone; save the file with LF or CRLF");
    const char *zero = memchr(s->text, 0, (size_t)(s->end - s->text));
    if (zero)
        fail_at(s, zero, "a zero byte has no place in text; save the file as UTF-8");
}

/* ---- Mesa's headers ---- */

static gll_stage take_stage(text_span *line)
{
    static const char *const IN_LOGS[] = {
        "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment",
        "compute"};
    for (size_t i = 0; i < UTIL_COUNT(IN_LOGS); i++) {
        if (span_take(line, IN_LOGS[i]))
            return (gll_stage)(GLL_STAGE_VERTEX + i);
    }
    return GLL_STAGE_UNKNOWN;
}

static text_span take_digits(text_span *line)
{
    while (line->length && (*line->start < '0' || *line->start > '9'))
        *line = (text_span){line->start + 1, line->length - 1};
    text_span digits = {line->start, 0};
    while (line->length && *line->start >= '0' && *line->start <= '9') {
        *line = (text_span){line->start + 1, line->length - 1};
        digits.length++;
    }
    return digits;
}

static void expect_list(scanner *s, const char *origin, gll_stage stage, text_span digits)
{
    bool negative;
    uint64_t number = 0;
    gll_parse_integer(digits.start, digits.length, &negative, &number);
    s->next = (ir_text_unit){.stage = stage, .origin = origin, .origin_number = (uint32_t)number};
}

/* The first line of the info log that follows a failure's header and mentions an error. */
static text_span first_complaint(const scanner *s)
{
    const char *at = s->line_start;
    for (int lines = 0; lines < 100 && (at = line_end(at, s->end)) < s->end; lines++) {
        text_span line = trimmed_line(++at, s->end), rest = line;
        for (; rest.length; rest = (text_span){rest.start + 1, rest.length - 1}) {
            if (span_take(&rest, "error:"))
                return line;
        }
        if (span_take(&line, "GLSL source") || span_take(&line, "GLSL IR"))
            break;
    }
    return (text_span){"", 0};
}

static void note_missing(scanner *s, text_span header, text_span cause)
{
    enum { MOST_NOTES = 10000 };
    if (s->found.missing.count == MOST_NOTES)
        return;
    gll_error note = {sizeof note, GLL_ERROR_INVALID, s->line, 1, "", ""};
    header.length -= header.start[header.length - 1] == '.';
    snprintf(note.message, sizeof note.message, "%.*s%s%.*s", SPAN_ARGUMENTS(header),
             cause.length ? ": " : "", (int)UTIL_MIN(cause.length, 300), cause.start);
    util_push(s->job->arena, &s->found.missing, note);
}

static bool read_header(scanner *s, text_span header)
{
    text_span line = header;
    bool is_source = span_take(&line, "GLSL source for ");
    if (is_source) {
        gll_stage stage = take_stage(&line);
        text_span digits = take_digits(&line);
        *gll_map_slot(s->job->scratch, &s->stages, digits.start, digits.length) =
            util_duplicate(s->job->scratch, &stage, sizeof stage);
    } else if (span_take(&line, "GLSL IR for linked ")) {
        gll_stage stage = take_stage(&line);
        expect_list(s, "program", stage, take_digits(&line));
    } else if (span_take(&line, "GLSL IR for shader ")) {
        text_span digits = take_digits(&line);
        const gll_stage *stage = gll_map_find(&s->stages, digits.start, digits.length);
        expect_list(s, "shader", stage ? *stage : GLL_STAGE_UNKNOWN, digits);
    } else if (span_take(&line, "No GLSL IR for shader ")) {
        note_missing(s, header, (text_span){"", 0});
    } else if (span_take(&line, "GLSL shader ")) {
        take_digits(&line);
        if (span_take(&line, " failed to"))
            note_missing(s, header, first_complaint(s));
    } else if (!span_take(&line, "NIR IR for ")) {
        return false;
    }
    s->in_source = is_source;
    s->is_log = true;
    return true;
}

/* ---- Lists ---- */

/* Whether a parenthesis opens a declaration, a function or the like. */
static bool opens_item(const char *open, const char *end)
{
    static const char *const OTHERS[] = {"structure", "subroutine", "stage",
                                         "workgroup", "origin",     NULL};
    text_span word = {skip_blanks_and_comments(open + 1, end), 0};
    while (word.start + word.length < end && word.start[word.length] >= '-')
        word.length++;
    return gll_ir_find_name(gll_ir_statement_names, word) >= 0 ||
           gll_ir_find_name(OTHERS, word) >= 0;
}

static bool opens_list(const char *open, const char *end)
{
    const char *next = skip_blanks_and_comments(open + 1, end);
    return next == end || *next == '(' || *next == ')';
}

/* How many of a word's bytes equal `byte`. All must be ASCII. */
static unsigned count_bytes(uint64_t word, char byte)
{
    const uint64_t ONES = 0x0101010101010101u;
    uint64_t differs = (word ^ (ONES * (uint64_t)byte)) + ONES * 0x7f;
    return (unsigned)((~differs >> 7 & ONES) * ONES >> 56);
}

/* Just past the matching parenthesis, or the end of the text if there is none. */
static const char *list_end(const char *at, const char *end)
{
    for (size_t depth = 0; at < end; at++) {
        /* Eight bytes at a time, while they can neither close the list nor start a comment. */
        for (uint64_t word; end - at > 8; at += 8) {
            memcpy(&word, at, 8);
            unsigned closed = count_bytes(word, ')');
            if (word & NOT_ASCII || closed >= depth || count_bytes(word, ';'))
                break;
            depth += count_bytes(word, '(') - (size_t)closed;
        }
        depth += (size_t)((*at == '(') - (*at == ')'));
        if (depth == 0)
            return at + 1;
        if (*at == ';')
            at = line_end(at, end) - 1;
    }
    return end;
}

static const char *add_unit(scanner *s, const char *start, bool is_bare)
{
    const char *end = is_bare ? s->end : list_end(start, s->end);
    ir_text_unit unit = s->next;
    unit.start = (size_t)(start - s->text);
    unit.end = (size_t)(end - s->text);
    unit.line_start = (size_t)(s->line_start - s->text);
    unit.line = s->line;
    unit.is_bare = is_bare;
    util_push(s->job->arena, &s->found.units, unit);
    s->next = (ir_text_unit){0};
    return end;
}

/* Handles what starts at `at`, and returns where it ends. */
static const char *scan_piece(scanner *s, const char *at)
{
    text_span line = trimmed_line(at, s->end);
    bool follows_list = s->found.units.count > 0;
    if (read_header(s, line) || s->in_source)
        return line_end(at, s->end);
    if (*at == '(' && (s->next.origin || opens_list(at, s->end)))
        return add_unit(s, at, false);

    bool is_item = *at == '(' && opens_item(at, s->end);
    if (is_item && !follows_list && !s->is_log)
        return add_unit(s, at, true);
    if (is_item || (*at == ')' && follows_list))
        fail_at(s, at, "this stands outside the shader's list: is there a ')' too many above?");
    return line_end(at, s->end);
}

static _Noreturn void fail_no_shader(scanner *s)
{
    const char *first = skip_blanks_and_comments(s->text, s->end);
    gll_error error = {sizeof error, GLL_ERROR_INVALID, 1, 1, "", ""};
    if (s->found.missing.count)
        error = s->found.missing.items[0];
    const char *detail =
        s->found.missing.count ? gll_arena_format(s->job->scratch, " (%s)", error.message) : "";
    snprintf(error.message, sizeof error.message,
             "%s%.350s; to dump IR, run the program with MESA_GLSL=dump MESA_DEBUG=1 "
             "MESA_SHADER_CACHE_DISABLE=true",
             first == s->end ? "the input is empty" : "no GLSL IR found", detail);
    gll_fail_with(s->job, &error);
}

ir_text_index gll_ir_index_text(gll_job *job, const char *text, size_t size)
{
    text_span content = {text, size};
    span_take(&content, BYTE_ORDER_MARK);
    scanner s = {
        .job = job, .text = text, .end = text + size, .line_start = content.start, .line = 1};
    check_encoding(&s);

    const char *first = skip_blanks_and_comments(content.start, s.end);
    for (const char *at = first; at < s.end; at = skip_blanks_and_comments(at, s.end)) {
        advance(&s, at);
        at = scan_piece(&s, at);
    }
    if (s.found.units.count > 0)
        return s.found;
    if (first == s.end || *first != '(' || s.is_log)
        fail_no_shader(&s);

    /* It starts as IR does, so the parser has the better message. */
    s.line_start = content.start;
    s.line = 1;
    advance(&s, first);
    add_unit(&s, first, true);
    return s.found;
}

/* Whether a line has a directive, a declaration or a main function. */
static bool looks_like_glsl(text_span line)
{
    static const char *const OPENINGS[] = {"version", "include",  "define", "extension",
                                           "void ",   "uniform ", "layout", "precision ",
                                           "float ",  "int ",     "vec"};
    if (span_take(&line, "#"))
        line = trimmed_line(line.start, line.start + line.length);
    else if (!memchr(line.start, '(', line.length) && !memchr(line.start, ';', line.length))
        return false;
    for (size_t i = 0; i < UTIL_COUNT(OPENINGS); i++) {
        if (span_take(&line, OPENINGS[i]))
            return true;
    }
    for (; line.length; line = (text_span){line.start + 1, line.length - 1}) {
        text_span rest = line;
        if (span_take(&rest, "main")) {
            span_take(&rest, "Image");
            rest = trimmed_line(rest.start, rest.start + UTIL_MIN(rest.length, 80));
            if (span_take(&rest, "("))
                return true;
        }
    }
    return false;
}

bool gll_ir_is_text(const char *text, size_t size)
{
    text_span content = {text, size};
    span_take(&content, BYTE_ORDER_MARK);
    const char *end = text + size, *at = skip_blanks_and_comments(content.start, end);
    if (at < end && *at == '(')
        return true;

    bool is_glsl = false;
    for (; at < end; at = skip_blanks_and_comments(line_end(at, end), end)) {
        text_span line = trimmed_line(at, end);
        if (span_take(&line, "GLSL source for ") || span_take(&line, "GLSL IR for ") ||
            span_take(&line, "(declare (") || span_take(&line, "( function "))
            return true;
        is_glsl = is_glsl || looks_like_glsl(line);
    }
    return !is_glsl;
}
