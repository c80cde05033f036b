/* The lines of a Mesa log: its headers, and what other programs put ahead of them. */
#ifndef GLL_IR_TEXT_LOG_H
#define GLL_IR_TEXT_LOG_H

#include "ir/text/syntax.h"

#define LOG_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool log_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline const char *log_line_end(const char *at, const char *end)
{
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline : end;
}

/* The rest of the line at `at`, without the blanks around it. */
text_span gll_log_line(const char *at, const char *end);

/* The next token of IR text, or `end`. */
const char *gll_log_skip_blanks(const char *at, const char *end);

/* Where `word` first stands in `text`, or null. */
const char *gll_log_find(text_span text, const char *word);

typedef enum log_header_kind {
    LOG_NO_HEADER,
    LOG_SOURCE,
    LOG_COMPILED_IR,
    LOG_LINKED_IR,
    LOG_CACHED,
    LOG_FAILED,
    LOG_OTHER, /* of NIR or an info log */
} log_header_kind;

typedef struct log_header {
    log_header_kind kind;
    text_span text; /* from its first word to the end of the line */
    gll_stage stage;
    text_span number;
} log_header;

/* A header may stand anywhere in a line, since the program's own output need not end its last. */
log_header gll_log_header(text_span line);

/* Whether a line starts as Mesa starts the first item of a list. */
bool gll_log_starts_item(text_span line);

/* If a build service or the like has put a margin, such as the time, ahead of each line: a copy
 * with blanks in its place, so that lines and columns stay. Else the text itself. */
text_span gll_log_without_margins(util_arena *arena, text_span text);

#endif
