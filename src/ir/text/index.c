/* Finds the shaders in IR text or a Mesa log, line by line, and passes over the rest. */
#include "ir/text.h"
#include "ir/text/log.h"
#include "util/map.h"
#include "util/number.h"

#include <stdio.h>

typedef struct scanner {
    gll_job *job;
    const char *text;
    const char *end;
    const char *counted; /* lines are counted up to here */
    const char *line_start;
    uint32_t line;
    bool in_source;     /* among GLSL lines, which may look like anything */
    bool is_log;        /* a header has been seen */
    bool is_after_list; /* with nothing between */
    log_header header;  /* of the list that is to come; else zero */
    uint32_t header_line;
    util_map stages;       /* a shader's stage by its number, from its source's header */
    const char *source;    /* where the latest one starts */
    uint32_t ended_source; /* that the last header ended, as a unit has it */
    ir_text_index found;
} scanner;

static const uint64_t NOT_ASCII = 0x8080808080808080u;

/* Moves the line count up to `at`. */
static void advance(scanner *s, const char *at)
{
    for (; (s->counted = log_line_end(s->counted, at)) < at; s->line++)
        s->line_start = ++s->counted;
}

static _Noreturn void fail_at(scanner *s, const char *at, const char *message)
{
    advance(s, at);
    gll_error error = {
        sizeof error, GLL_ERROR_INVALID, s->line, (uint32_t)(at - s->line_start) + 1, "", ""};
    snprintf(error.message, sizeof error.message, "%s", message);
    gll_fail_with(s->job, &error);
}

/* Only for lists: echoed sources and the program's output are in any encoding. */
static void check_encoding(scanner *s, const char *at, const char *end)
{
    while (at < end) {
        uint64_t eight = UINT64_MAX;
        if (end - at >= 8)
            memcpy(&eight, at, 8);
        size_t length = eight & NOT_ASCII ? gll_utf8_length(at, end - at) : 8;
        if (length == 0)
            fail_at(s, at,
                    gll_arena_format(s->job->scratch,
                                     "the byte 0x%02x is not UTF-8; save the file as UTF-8",
                                     (unsigned char)*at));
        at += length;
    }
}

/* Refuses what could hide a list. */
static void check_lines(scanner *s)
{
    const char *carriage_return = memchr(s->text, '\r', (size_t)(s->end - s->text));
    if (carriage_return && carriage_return + 1 < s->end && log_line_end(s->text, s->end) == s->end)
        fail_at(s, carriage_return, "lines end in CR alone; save the file with LF or CRLF");
    const char *zero = memchr(s->text, 0, (size_t)(s->end - s->text));
    if (zero)
        fail_at(s, zero, "a zero byte has no place in text; save the file as UTF-8");
}

/* ---- Mesa's headers ---- */

/* The first line of the info log that follows a failure's header and mentions an error. */
static text_span first_complaint(const scanner *s, const char *at)
{
    while ((at = log_line_end(at, s->end)) < s->end) {
        text_span line = gll_log_line(++at, s->end);
        log_header_kind kind = gll_log_header(line).kind;
        if (kind != LOG_NO_HEADER && kind != LOG_OTHER)
            break;
        if (gll_log_find(line, "error:"))
            return line;
    }
    return (text_span){"", 0};
}

static void note_missing(scanner *s, uint32_t line, text_span header, text_span cause)
{
    enum { MOST_NOTES = 10000 };
    if (s->found.missing.count == MOST_NOTES)
        return;
    gll_error note = {sizeof note, GLL_ERROR_INVALID, line, 1, "", ""};
    header.length -= strchr(".:", header.start[header.length - 1]) != NULL;
    snprintf(note.message, sizeof note.message, "%.*s%s%.*s", SPAN_ARGUMENTS(header),
             cause.length ? ": " : "", (int)UTIL_MIN(cause.length, 300), cause.start);
    util_push(s->job->arena, &s->found.missing, note);
}

static void stop_awaiting_list(scanner *s)
{
    static const char CAUSE[] = "no list follows; is the log cut short?";
    if (s->header.kind != LOG_NO_HEADER)
        note_missing(s, s->header_line, s->header.text, (text_span){CAUSE, sizeof CAUSE - 1});
    s->header = (log_header){0};
}

static void end_source(scanner *s, const char *end)
{
    text_span source = {s->source, (size_t)(end - s->source)};
    if (!gll_log_find(source, "buffer"))
        return;
    s->ended_source = IR_FIRST_SOURCE + s->found.sources.count;
    util_push(s->job->arena, &s->found.sources, (ir_text_source){source.start, source.length});
}

static void follow_header(scanner *s, log_header header)
{
    stop_awaiting_list(s);
    s->ended_source = IR_NO_SOURCE;
    if (s->in_source)
        end_source(s, header.text.start);
    if (header.kind == LOG_SOURCE) {
        s->source = header.text.start + header.text.length;
        *gll_map_entry(s->job->scratch, &s->stages, header.number.start, header.number.length) =
            util_duplicate(s->job->scratch, &header.stage, sizeof header.stage);
    } else if (header.kind == LOG_COMPILED_IR || header.kind == LOG_LINKED_IR) {
        s->header = header;
        s->header_line = s->line;
    } else if (header.kind == LOG_CACHED) {
        note_missing(s, s->line, header.text, (text_span){"", 0});
    } else if (header.kind == LOG_FAILED) {
        note_missing(s, s->line, header.text, first_complaint(s, header.text.start));
    }
    s->in_source = header.kind == LOG_SOURCE;
    s->is_log = true;
}

/* What the last header says of the list that follows it. */
static ir_text_unit take_header(scanner *s)
{
    log_header header = s->header;
    s->header = (log_header){0};
    if (header.kind == LOG_NO_HEADER)
        return (ir_text_unit){0};
    bool negative;
    uint64_t number = 0;
    gll_parse_integer(header.number.start, header.number.length, &negative, &number);
    if (header.kind == LOG_LINKED_IR)
        return (ir_text_unit){.stage = header.stage,
                              .origin = "program",
                              .origin_number = (uint32_t)number,
                              .source = s->found.sources.count ? IR_ANY_SOURCE : IR_NO_SOURCE};
    const gll_stage *stage = gll_map_find(&s->stages, header.number.start, header.number.length);
    return (ir_text_unit){.stage = stage ? *stage : GLL_STAGE_UNKNOWN,
                          .origin = "shader",
                          .origin_number = (uint32_t)number,
                          .source = s->ended_source};
}

/* ---- Lists ---- */

/* Whether a parenthesis opens a declaration, a function or the like. */
static bool opens_item(const char *open, const char *end)
{
    static const char *const OTHERS[] = {"structure", "subroutine", "stage", "workgroup",
                                         "layout",    "origin",     NULL};
    text_span word = {gll_log_skip_blanks(open + 1, end), 0};
    while (word.start + word.length < end && (signed char)word.start[word.length] >= '-')
        word.length++;
    return gll_ir_find_name(gll_ir_statement_names, word) >= 0 ||
           gll_ir_find_name(OTHERS, word) >= 0;
}

/* Where a log announces none, other lines may start with parentheses too. */
static bool opens_list(const scanner *s, const char *open)
{
    const char *next = gll_log_skip_blanks(open + 1, s->end);
    if (s->is_log && s->header.kind == LOG_NO_HEADER)
        return next < s->end && *next == '(' && opens_item(next, s->end);
    return next == s->end || *next == '(' || *next == ')';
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
            at = log_line_end(at, end) - 1;
    }
    return end;
}

static const char *add_unit(scanner *s, const char *start, bool is_bare)
{
    const char *end = is_bare ? s->end : list_end(start, s->end);
    ir_text_unit unit = take_header(s);
    unit.start = (size_t)(start - s->text);
    unit.end = (size_t)(end - s->text);
    unit.line_start = (size_t)(s->line_start - s->text);
    unit.line = s->line;
    unit.is_bare = is_bare;
    util_push(s->job->arena, &s->found.units, unit);
    check_encoding(s, start, end);
    s->is_after_list = true;
    return end;
}

static text_span next_line(const scanner *s, const char *line_end)
{
    return gll_log_line(gll_log_skip_blanks(line_end, s->end), s->end);
}

static const char *scan_line(scanner *s, const char *at)
{
    text_span line = gll_log_line(at, s->end);
    const char *end = line.start + line.length;
    log_header header = gll_log_header(line);
    s->is_after_list = false;

    /* A source may quote a header in a comment. */
    if (header.kind != LOG_NO_HEADER &&
        (!s->in_source || header.text.start == at || span_is(next_line(s, end), "(")))
        follow_header(s, header);
    /* Where there are no headers, the program's output stands ahead of the list itself. */
    else if (!s->in_source && end[-1] == '(' && gll_log_starts_item(next_line(s, end)))
        return add_unit(s, end - 1, false);
    return end;
}

/* Handles what starts at `at`, and returns where it ends. */
static const char *scan_piece(scanner *s, const char *at)
{
    if (s->in_source)
        return scan_line(s, at);
    if (*at == '(' && opens_list(s, at))
        return add_unit(s, at, false);

    bool is_item = *at == '(' && opens_item(at, s->end);
    if (is_item && s->found.units.count == 0 && !s->is_log)
        return add_unit(s, at, true);
    if (is_item || (*at == ')' && s->is_after_list))
        fail_at(s, at, "this stands outside the shader's list: is there a ')' too many above?");
    return scan_line(s, at);
}

static _Noreturn void fail_no_shader(scanner *s)
{
    const char *escape = memchr(s->text, '\033', (size_t)(s->end - s->text));
    if (escape && s->is_log && s->found.missing.count == 0)
        fail_at(s, escape, "no GLSL IR found; save the log without a terminal's colour codes");
    const char *first = gll_log_skip_blanks(s->text, s->end);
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
    span_take(&content, LOG_BYTE_ORDER_MARK);
    content = gll_log_without_margins(job->arena, content);
    const scanner start = {.job = job,
                           .text = content.start,
                           .end = content.start + content.length,
                           .counted = content.start,
                           .line_start = content.start,
                           .line = 1,
                           .found.text = content.start};
    scanner s = start;
    check_lines(&s);

    const char *first = gll_log_skip_blanks(s.text, s.end);
    for (const char *at = first; at < s.end; at = gll_log_skip_blanks(at, s.end)) {
        advance(&s, at);
        at = scan_piece(&s, at);
    }
    stop_awaiting_list(&s);
    if (s.found.units.count > 0)
        return s.found;
    if (first == s.end || *first != '(' || s.is_log)
        fail_no_shader(&s);

    /* It starts as IR does, so the parser has the better message. */
    s = start;
    advance(&s, first);
    add_unit(&s, first, true);
    return s.found;
}
