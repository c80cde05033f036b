/* Checks and copies structs that start with their size. */
#include "util/sized.h"

#include "util/bits.h"

#include <stdarg.h>
#include <stdio.h>

/* No release will pass this, so a larger size is a field that was never set. */
enum { LARGEST_SIZE = 4096 };

static size_t size_of(const void *sized)
{
    return *(const size_t *)sized;
}

bool gll_sized_is_valid(util_sized kind, const void *theirs)
{
    if (!theirs)
        return true;
    size_t size = size_of(theirs);
    return size == util_align_up(kind.released_end, sizeof size) ||
           (size >= kind.size && size <= LARGEST_SIZE && size % sizeof size == 0);
}

static void copy_fields(void *to, const void *from, size_t size)
{
    memcpy((size_t *)to + 1, (const size_t *)from + 1, size - sizeof size);
}

bool gll_sized_read(util_sized kind, void *ours, const void *theirs, gll_error *error)
{
    memset(ours, 0, kind.size);
    *(size_t *)ours = kind.size;
    if (!theirs)
        return true;
    if (!gll_sized_is_valid(kind, theirs)) {
        gll_error_set(error, GLL_ERROR_ARGUMENT, "%s.size is %zu: set it to sizeof(%s)", kind.name,
                      size_of(theirs), kind.name);
        return false;
    }
    for (size_t at = kind.size; at < size_of(theirs); at++) {
        if (((const char *)theirs)[at]) {
            gll_error_set(error, GLL_ERROR_ARGUMENT,
                          "%s sets a field at offset %zu, which this release does not have",
                          kind.name, at);
            return false;
        }
    }
    copy_fields(ours, theirs, UTIL_MIN(kind.size, size_of(theirs)));
    return true;
}

void gll_sized_take(gll_job *job, util_sized kind, void *ours, const void *theirs)
{
    gll_error error = {.size = sizeof error};
    if (!gll_sized_read(kind, ours, theirs, &error))
        gll_fail_with(job, &error);
}

bool gll_sized_write(util_sized kind, void *theirs, const void *ours)
{
    if (!gll_sized_is_valid(kind, theirs))
        return false;
    if (theirs)
        copy_fields(theirs, ours, UTIL_MIN(kind.size, size_of(theirs)));
    return true;
}

gll_status gll_error_set(gll_error *error, gll_status status, const char *format, ...)
{
    gll_error ours = {.size = sizeof ours, .status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ours.message, sizeof ours.message, format, arguments);
    va_end(arguments);
    return UTIL_WRITE_SIZED(error, &ours) ? status : GLL_ERROR_ARGUMENT;
}
