/* Stands in for libFuzzer's main, so that every input that found a fault is an ordinary test:
 * replay PATTERN... */
#include "../support/file.h"
#include "fuzz.h"

#include <glob.h>

int main(int argc, char **argv)
{
    glob_t paths = {0};
    for (int i = 1; i < argc; i++)
        glob(argv[i], i > 1 ? GLOB_APPEND : 0, NULL, &paths);
    size_t count = paths.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        puts(paths.gl_pathv[i]);
        fflush(stdout);
        test_file file = test_read_file(paths.gl_pathv[i]);
        LLVMFuzzerTestOneInput((const uint8_t *)file.bytes, file.size);
        free(file.bytes);
    }
    globfree(&paths);
    return count == 0;
}
