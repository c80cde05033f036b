/* Takes whatever a parser accepted on through the rest of the library. */
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STAGES = 5 };

static bool print(const gll_shader *shader, fuzz_bytes *text)
{
    gll_error error = {.size = sizeof error};
    return fuzz_succeeded(gll_shader_write(shader, NULL, GLL_FORMAT_IR, fuzz_append, text, &error),
                          &error);
}

static void check_reads_back(const gll_shader *shader)
{
    fuzz_bytes first = {0}, second = {0};
    gll_error error = {.size = sizeof error};
    gll_shader *again = NULL;
    if (print(shader, &first)) {
        gll_status status = gll_shader_read(first.data, first.size, NULL, &again, &error);
        fuzz_require(status == GLL_OK, "printed IR does not read back", &error);
        fuzz_require(print(again, &second) && first.size == second.size &&
                         memcmp(first.data, second.data, first.size) == 0,
                     "printed IR reads back as other bytes", &error);
    }
    gll_shader_free(again);
    free(first.data);
    free(second.data);
}

static void exercise(gll_shader *shader, const gll_options *options)
{
    gll_error error = {.size = sizeof error};
    gll_options lowering = *options;
    fuzz_choose_states(&lowering, gll_shader_stage(shader));
    gll_options compiling = lowering;
    lowering.target = compiling.passes = NULL;
    if (fuzz_choose(4) == 0)
        fuzz_choose_lacks(&lowering);

    check_reads_back(shader);
    if (!fuzz_succeeded(gll_shader_lower(shader, &lowering, &error), &error))
        return;
    check_reads_back(shader);
    fuzz_compile(shader, &compiling);
}

static void link_as(gll_format format, gll_shader *const *shaders, size_t count,
                    const gll_options *options)
{
    gll_link_stage stages[MOST_STAGES];
    fuzz_bytes outputs[MOST_STAGES] = {0}, reflection = {0};
    for (size_t i = 0; i < count; i++)
        stages[i] = (gll_link_stage){.shader = shaders[i], .context = &outputs[i]};
    gll_link_request request = {sizeof request, stages,      count,      format,
                                fuzz_append,    fuzz_append, &reflection};
    gll_error error = {.size = sizeof error};
    gll_status status = gll_link(&request, options, &error);
    bool is_written = fuzz_succeeded(status, &error);
    for (size_t i = 0; i < count; i++) {
        fuzz_require(is_written || status == GLL_ERROR_CALLBACK || !outputs[i].size,
                     "a failed link has written", &error);
        gll_shader *again = NULL;
        if (is_written && format == GLL_FORMAT_SPIRV)
            fuzz_require(gll_shader_read(outputs[i].data, outputs[i].size, NULL, &again, &error) !=
                             GLL_ERROR_INVALID,
                         "written SPIR-V does not read back", &error);
        gll_shader_free(again);
        free(outputs[i].data);
    }
    fuzz_require(!is_written || fuzz_is_json(reflection), "the reflection is no JSON", NULL);
    free(reflection.data);
}

static void check_link(gll_shader *const *shaders, size_t count)
{
    gll_link_stage stages[MOST_STAGES];
    for (size_t i = 0; i < count; i++)
        stages[i] = (gll_link_stage){.shader = shaders[i]};
    gll_error error = {.size = sizeof error};
    fuzz_succeeded(gll_link_check(stages, count, GLL_LINK_SEPARABLE, &error), &error);
}

/* The first shaders of the input are taken as one program. One that states no stage gets one. */
static void link_first(const gll_reader *reader, const gll_options *options)
{
    gll_shader *shaders[MOST_STAGES];
    size_t count = 0;
    for (size_t i = 0; i < gll_reader_shader_count(reader) && count < MOST_STAGES; i++) {
        gll_options staged = *options;
        staged.stage = i == 0 ? GLL_STAGE_VERTEX : GLL_STAGE_FRAGMENT;
        count += gll_reader_get_shader(reader, i, &staged, &shaders[count], NULL) == GLL_OK ||
                 gll_reader_get_shader(reader, i, options, &shaders[count], NULL) == GLL_OK;
    }
    check_link(shaders, count);
    link_as(GLL_FORMAT_SPIRV, shaders, count, options);
    link_as(GLL_FORMAT_GLSL, shaders, count, options);
    for (size_t i = 0; i < count; i++)
        gll_shader_free(shaders[i]);
}

void fuzz_shaders(const void *data, size_t size)
{
    gll_options options = fuzz_options();
    gll_error error = {.size = sizeof error};
    uint32_t stages;
    fuzz_succeeded(gll_find_stages(data, size, &stages, &error), &error);
    gll_reader *reader;
    fuzz_succeeded(gll_reader_open(data, size, &reader, &error), &error);
    for (size_t i = 0; i < gll_reader_shader_count(reader); i++) {
        gll_shader *shader;
        if (fuzz_succeeded(gll_reader_get_shader(reader, i, &options, &shader, &error), &error))
            exercise(shader, &options);
        gll_shader_free(shader);
    }
    for (size_t i = 0; gll_reader_get_missing(reader, i, &error); i++)
        fuzz_succeeded(error.status, &error);
    options = fuzz_driver_options();
    link_first(reader, &options);
    gll_reader_free(reader);
}
