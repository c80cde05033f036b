/* Fuzzes the preprocessor and the rest of the GLSL front end, whose module is imported in turn.
 * GLSL that is written from it must compile. */
#include "fuzz.h"
#include "glsl-lower/adapters.h"

#include <stdlib.h>
#include <string.h>

static bool has_word(const uint8_t *data, size_t size, const char *word)
{
    for (size_t i = 0; i + strlen(word) <= size; i++)
        if (data[i] == (uint8_t)*word && memcmp(data + i, word, strlen(word)) == 0)
            return true;
    return false;
}

/* By a word that the stage needs, so that most mutations keep it. */
static gll_stage stage_of(const uint8_t *data, size_t size)
{
    static const struct {
        const char *word;
        gll_stage stage;
    } signs[] = {
        {"max_vertices", GLL_STAGE_GEOMETRY},        {"vertices", GLL_STAGE_TESS_CONTROL},
        {"gl_TessCoord", GLL_STAGE_TESS_EVALUATION}, {"local_size", GLL_STAGE_COMPUTE},
        {"gl_Position", GLL_STAGE_VERTEX},
    };
    for (size_t i = 0; i < FUZZ_COUNT(signs); i++)
        if (has_word(data, size, signs[i].word))
            return signs[i].stage;
    return GLL_STAGE_FRAGMENT;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_start(data, size);
    /* With no file name and no folder, #include reads nothing. */
    gll_glsl_source source = {.text = (const char *)data, .size = size};
    gll_glsl_input input = {.size = sizeof input,
                            .sources = &source,
                            .source_count = 1,
                            .stage = stage_of(data, size),
                            .flags = GLL_GLSL_SHADERTOY};
    input.flags |= fuzz_choose(2) ? GLL_GLSL_LINES : 0;
    gll_glsl_input own = input;
    own.flags |= fuzz_choose(3) ? GLL_GLSL_KEEP_BOOLS | GLL_GLSL_STRICT : 0;
    own.flags |= fuzz_choose(5) ? 0 : GLL_GLSL_SEPARABLE;
    own.flags |= fuzz_choose(8) ? 0 : GLL_GLSL_VULKAN;
    gll_error error = {.size = sizeof error};
    fuzz_bytes module = {0};
    if (fuzz_succeeded(gll_glsl_to_spirv(&own, fuzz_append, &module, &error), &error))
        fuzz_shaders(module.data, module.size);
    free(module.data);

    gll_options options = fuzz_driver_options();
    fuzz_bytes text = {0};
    fuzz_succeeded(gll_glsl_translate(&input, &options, fuzz_append, &text, &error), &error);
    free(text.data);
    return 0;
}
