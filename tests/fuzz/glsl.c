/* Fuzzes the preprocessor and the rest of the GLSL front end, whose module is imported in turn.
 * GLSL that is written from it must compile. */
#include "fuzz.h"
#include "glsl-lower/adapters.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* With no file name and no folder, #include reads nothing. */
    gll_glsl_source source = {.text = (const char *)data, .size = size};
    gll_glsl_input input = {.size = sizeof input,
                            .sources = &source,
                            .source_count = 1,
                            .stage = GLL_STAGE_FRAGMENT,
                            .flags = size % 2 ? GLL_GLSL_LINES : 0};
    gll_error error = {.size = sizeof error};
    fuzz_bytes module = {0};
    if (fuzz_succeeded(gll_glsl_to_spirv(&input, fuzz_append, &module, &error), &error))
        fuzz_shaders(module.data, module.size);
    free(module.data);

    gll_options options = fuzz_driver_options(data, size);
    fuzz_bytes text = {0};
    fuzz_succeeded(gll_glsl_translate(&input, &options, fuzz_append, &text, &error), &error);
    free(text.data);
    return 0;
}
