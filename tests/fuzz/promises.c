/* What must hold of every call, and of the text that it writes. */
#include "fuzz.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool fuzz_append(void *bytes, const void *data, size_t size)
{
    fuzz_bytes *to = bytes;
    if (to->size >= FUZZ_MEMORY_LIMIT)
        return false;
    if (to->size + size >= to->capacity) {
        to->capacity = 2 * to->size + size + 1;
        to->data = realloc(to->data, to->capacity);
    }
    memcpy(to->data + to->size, data, size);
    to->size += size;
    to->data[to->size] = '\0';
    return true;
}

void fuzz_require(bool holds, const char *promise, const gll_error *error)
{
    if (holds)
        return;
    fprintf(stderr, "Broken promise: %s\n", promise);
    if (error)
        fprintf(stderr, "%u:%u: %s\n", error->line, error->column, error->message);
    abort();
}

bool fuzz_succeeded(gll_status status, const gll_error *error)
{
    fuzz_require(status != GLL_ERROR_INTERNAL, "a self-check failed", error);
    fuzz_require(status == GLL_OK || (error->status == status && *error->message),
                 "an error has no cause", error);
    return status == GLL_OK;
}

/* The C library judges. */
bool fuzz_is_utf8(fuzz_bytes text)
{
    static locale_t utf8;
    utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    bool is_valid = strlen(text.data) == text.size && mbstowcs(NULL, text.data, 0) != (size_t)-1;
    uselocale(before);
    return is_valid;
}

/* ---- JSON, by RFC 8259. Each function moves past what it accepts. ---- */

static bool take(const char **at, const char *word)
{
    *at += strspn(*at, " \t\r\n");
    bool is_there = strncmp(*at, word, strlen(word)) == 0;
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

static bool take_string(const char **at)
{
    if (!take(at, "\""))
        return false;
    for (; **at != '"'; ++*at) {
        if ((unsigned char)**at < ' ')
            return false;
        if (**at != '\\')
            continue;
        char escape = *++*at;
        if (escape == 'u' ? strspn(*at + 1, "0123456789abcdefABCDEF") < 4
                          : !escape || !strchr("\"\\/bfnrt", escape))
            return false;
    }
    return take(at, "\"");
}

static bool take_number(const char **at)
{
    take(at, "-");
    char *end;
    strtod(*at, &end);
    bool is_number = **at >= '0' && **at <= '9';
    *at = end;
    return is_number;
}

static bool take_value(const char **at)
{
    bool is_object = take(at, "{");
    if (!is_object && !take(at, "["))
        return **at == '"'
                   ? take_string(at)
                   : take(at, "true") || take(at, "false") || take(at, "null") || take_number(at);
    const char *end = is_object ? "}" : "]";
    if (take(at, end))
        return true;
    do {
        if ((is_object && !(take_string(at) && take(at, ":"))) || !take_value(at))
            return false;
    } while (take(at, ","));
    return take(at, end);
}

bool fuzz_is_json(fuzz_bytes text)
{
    const char *at = text.data;
    return at && fuzz_is_utf8(text) && take_value(&at) && take(&at, "") && !*at;
}
