/* Buffered output. */
#include "util/text.h"

#include "util/job.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 256, STREAM_CAPACITY = 32 << 10 };

void gll_text_flush(util_text *text)
{
    if (!text->write || text->size == 0)
        return;
    if (!text->write(text->context, text->bytes, text->size))
        gll_fail(text->arena->job, GLL_ERROR_CALLBACK, GLL_NOWHERE, "the output was refused");
    text->flushed += text->size;
    text->size = 0;
}

/* Leaves room for `size` bytes and a terminator. */
void gll_text_make_room(util_text *text, size_t size)
{
    if (text->capacity >= STREAM_CAPACITY)
        gll_text_flush(text);
    if (size < text->capacity - text->size)
        return;
    size_t capacity = UTIL_MAX(text->size + size + 1, UTIL_MAX(text->capacity * 2, FIRST_CAPACITY));
    text->bytes = gll_arena_grow(text->arena, text->bytes, text->capacity, capacity);
    text->capacity = capacity;
}

void gll_text_unsigned(util_text *text, uint64_t value)
{
    enum { MOST_DIGITS = 20 };
    char digits[2 * MOST_DIGITS] = {0};
    size_t first = MOST_DIGITS;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    util_put_first(text, digits + first, MOST_DIGITS, MOST_DIGITS - first);
}

void gll_text_signed(util_text *text, int64_t value)
{
    if (value < 0)
        util_put_char(text, '-');
    gll_text_unsigned(text, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void gll_text_format(util_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    gll_text_make_room(text, size);
    va_start(arguments, format);
    vsnprintf(text->bytes + text->size, size + 1, format, arguments);
    va_end(arguments);
    text->size += size;
}

const char *gll_text_string(util_text *text)
{
    gll_text_make_room(text, 0);
    text->bytes[text->size] = '\0';
    return text->bytes;
}
