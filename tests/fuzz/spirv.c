/* Fuzzes the readers of binaries: the SPIR-V importer; the patcher, whose output is imported in
 * turn; the Vulkan layer; and the simulator's loader of code objects. */
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_start(data, size);
    if (size > 4 && memcmp(data, "\177ELF", 4) == 0)
        fuzz_code_object(data, size);
    if (gll_detect_format(data, size) != GLL_FORMAT_SPIRV)
        return 0;
    fuzz_shaders(data, size);
#ifdef WITH_VULKAN_LAYER
    fuzz_vulkan_layer(data, size);
#endif

    gll_options options = fuzz_options();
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
