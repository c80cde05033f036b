/* Fuzzes the SPIR-V importer and the patcher, whose output is imported in turn. */
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (gll_detect_format(data, size) != GLL_FORMAT_SPIRV)
        return 0;
    fuzz_shaders(data, size);

    gll_options options = fuzz_options(data, size);
    options.target = NULL;
    gll_error error = {.size = sizeof error};
    fuzz_bytes patched = {0};
    if (fuzz_succeeded(
            gll_translate(data, size, &options, GLL_FORMAT_SPIRV, fuzz_append, &patched, &error),
            &error) &&
        patched.size != size)
        fuzz_shaders(patched.data, patched.size);
    free(patched.data);
    return 0;
}
