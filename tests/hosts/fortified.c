/* Debian's talloc, libpng and zlib call these functions of glibc. With them, they run on musl. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,misc-unused-parameters) */
void *__memcpy_chk(void *to, const void *from, size_t size, size_t room)
{
    return memcpy(to, from, size);
}

void __longjmp_chk(jmp_buf place, int value)
{
    longjmp(place, value);
}

int __vsnprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, va_list rest)
{
    return vsnprintf(to, size, format, rest);
}

int __snprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, ...)
{
    va_list rest;
    va_start(rest, format);
    int length = vsnprintf(to, size, format, rest);
    va_end(rest);
    return length;
}

int __fprintf_chk(FILE *file, int flag, const char *format, ...)
{
    va_list rest;
    va_start(rest, format);
    int length = vfprintf(file, format, rest);
    va_end(rest);
    return length;
}
/* NOLINTEND(bugprone-reserved-identifier,misc-unused-parameters) */
