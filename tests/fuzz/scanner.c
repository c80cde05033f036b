/* Fuzzes the GL layer's scanner, which goes on to lower and print what the source calls. */
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *source = (const char *)data;
    uint32_t extensions = size % 4 ? 7 : 1u << size % 3;
    gll_error error = {.size = sizeof error};
    fuzz_bytes output = {0};
    fuzz_succeeded(
        gll_polyfill_rewrite(source, size, extensions, NULL, fuzz_append, &output, &error), &error);
    fuzz_succeeded(gll_polyfill_fold(source, size, fuzz_append, &output, &error), &error);
    free(output.data);
    return 0;
}
