/* Allocation that does not fail. */
#include "pipeline/memory.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *must_have(void *memory)
{
    /* Never released: a second thread must not end the program before the handlers have run. */
    static pthread_mutex_t ending = PTHREAD_MUTEX_INITIALIZER;
    if (memory)
        return memory;
    pthread_mutex_lock(&ending);
    quick_exit(EXIT_FAILURE);
}

void *must_allocate(size_t count, size_t size)
{
    return must_have(calloc(count ? count : 1, size ? size : 1));
}

void *must_reallocate(void *memory, size_t count, size_t size)
{
    size_t bytes;
    return must_have(
        __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(memory, bytes ? bytes : 1));
}

void *must_grow(void *items, size_t count, size_t size)
{
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? must_reallocate(items, count ? 2 * count : 1, size) : items;
}

char *must_format(const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = must_allocate(size, 1);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}
