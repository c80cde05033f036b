/* Stands in for libFuzzer's main, so that every input that found a fault is an ordinary test:
 * replay PATTERN... */
#include "fuzz.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

/* The copy has the input's exact size, so that a sanitizer sees a read past it. */
static bool replay(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    uint8_t *data = size > 0 ? malloc((size_t)size) : NULL;
    rewind(file);
    bool was_read = data && fread(data, 1, (size_t)size, file) == (size_t)size;
    fclose(file);
    puts(path);
    fflush(stdout);
    if (was_read)
        LLVMFuzzerTestOneInput(data, (size_t)size);
    free(data);
    return was_read;
}

int main(int argc, char **argv)
{
    glob_t paths = {0};
    for (int i = 1; i < argc; i++)
        glob(argv[i], i > 1 ? GLOB_APPEND : 0, NULL, &paths);
    bool passed = paths.gl_pathc > 0;
    for (size_t i = 0; passed && i < paths.gl_pathc; i++)
        passed = replay(paths.gl_pathv[i]);
    globfree(&paths);
    return !passed;
}
