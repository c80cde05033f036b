/* A log's IR gives no layouts, but its sources show which storage blocks are not plain std430. They
 * are not preprocessed, so this only ever casts doubt, and supplies nothing. */
#include "ir/text/log.h"

/* What has been met since the last declaration ended. */
typedef struct declaration {
    log_doubt doubt;
    bool is_buffer;
    bool is_open; /* its members have begun */
    bool is_in_parentheses;
} declaration;

static bool is_in_word(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Takes a word, a comment or else one byte. */
static text_span take_token(text_span *source)
{
    const char *start = source->start, *end = start + source->length, *at = start + 1;
    if (span_take(source, "//")) {
        at = log_line_end(at, end);
    } else if (span_take(source, "/*")) {
        at = gll_log_find(*source, "*/");
        at = at ? at + 2 : end;
    }
    while (is_in_word(*start) && at < end && is_in_word(*at))
        at++;
    *source = (text_span){at, (size_t)(end - at)};
    return (text_span){start, (size_t)(at - start)};
}

static log_doubt after_layout_word(log_doubt doubt, text_span word)
{
    /* Mesa drops the unused members of a packed block. */
    if (span_is(word, "offset") || span_is(word, "packed") || doubt == LOG_ANY_OFFSET)
        return LOG_ANY_OFFSET;
    if (span_is(word, "std140") || span_is(word, "shared"))
        return LOG_PADDED_ARRAYS;
    return span_is(word, "std430") ? LOG_NO_DOUBT : doubt;
}

void gll_log_note_doubts(util_arena *arena, util_map *doubts, text_span source)
{
    log_doubt by_default = LOG_PADDED_ARRAYS;
    declaration d = {.doubt = by_default};
    while (source.length) {
        text_span token = take_token(&source);
        char first = *token.start;
        if (first == '}' || (first == ';' && !d.is_open)) {
            by_default = d.is_buffer && !d.is_open ? d.doubt : by_default;
            d = (declaration){.doubt = by_default};
        } else if (first == '(' || first == ')') {
            d.is_in_parentheses = first == '(';
        } else if (d.is_in_parentheses) {
            d.doubt = after_layout_word(d.doubt, token);
        } else if (!d.is_open) {
            d.is_buffer |= span_is(token, "buffer");
            d.is_open = d.is_buffer && first == '{';
        } else if (is_in_word(first) && d.doubt > log_doubt_of(doubts, token)) {
            *gll_map_slot(arena, doubts, token.start, token.length) =
                util_duplicate(arena, &d.doubt, sizeof d.doubt);
        }
    }
}
