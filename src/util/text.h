/* Output, text or binary, streamed to a callback or gathered in an arena. */
#ifndef GLL_UTIL_TEXT_H
#define GLL_UTIL_TEXT_H

#include "glsl-lower/base.h"
#include "util/arena.h"

/* `(util_text){.arena = arena}` gathers all in `bytes`. With `write` set too, it streams. */
typedef struct util_text {
    util_arena *arena;
    gll_write_fn *write;
    void *context;
    char *bytes;
    size_t size;
    size_t capacity;
    size_t flushed; /* how much has gone to `write` */
} util_text;

static inline bool util_starts_with(const char *text, const char *prefix)
{
    return (*text == *prefix || !*prefix) && !strncmp(text, prefix, strlen(prefix));
}

void gll_text_make_room(util_text *text, size_t size);

static inline void util_put_bytes(util_text *text, const void *bytes, size_t size)
{
    if (size >= text->capacity - text->size)
        gll_text_make_room(text, size);
    if (size)
        memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
}

/* Puts the first `count` of `size` bytes. With a constant size, that is quicker than a copy of a
 * varying one. */
static inline void util_put_first(util_text *text, const void *bytes, size_t size, size_t count)
{
    util_put_bytes(text, bytes, size);
    text->size -= size - count;
}

static inline void util_put(util_text *text, const char *string)
{
    util_put_bytes(text, string, strlen(string));
}

static inline void util_put_char(util_text *text, char c)
{
    util_put_bytes(text, &c, 1);
}

void gll_text_unsigned(util_text *text, uint64_t value);
void gll_text_signed(util_text *text, int64_t value);

/* Not for floats, which printf writes by the locale: see number.h. */
__attribute__((format(printf, 2, 3))) void gll_text_format(util_text *text, const char *format,
                                                           ...);

/* Hands the rest of a stream to its callback. */
void gll_text_flush(util_text *text);

/* What has been gathered, terminated. */
const char *gll_text_string(util_text *text);

#endif
