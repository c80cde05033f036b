/* Reading a file, for the tests that are written in C. */
#ifndef GLL_TESTS_FILE_H
#define GLL_TESTS_FILE_H

#include <stdio.h>
#include <stdlib.h>

typedef struct test_file {
    char *bytes; /* from malloc, and no more than `size`, so that a sanitizer sees a read past it */
    size_t size;
} test_file;

/* Ends the program if the file is empty or cannot be read. */
static inline test_file test_read_file(const char *path)
{
    FILE *stream = fopen(path, "rb");
    long size = stream && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : 0;
    test_file file = {size > 0 ? malloc((size_t)size) : NULL, (size_t)size};
    if (!file.bytes || fseek(stream, 0, SEEK_SET) != 0 ||
        fread(file.bytes, 1, file.size, stream) != file.size) {
        fprintf(stderr, "cannot read %s\n", path);
        exit(1);
    }
    fclose(stream);
    return file;
}

#endif
