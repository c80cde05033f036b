/* The tour. */
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SLOTS = 8, WORDS = 128, MOST_STAGES = 2 };

bool workload_hash(void *hash, const void *bytes, size_t size)
{
    uint64_t *state = hash;
    for (size_t i = 0; i < size; i++)
        *state = (*state ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return true;
}

gll_status workload_run(const gll_program *program, uint64_t *hash)
{
    uint32_t words[MOST_SLOTS][WORDS];
    gll_buffer buffers[MOST_SLOTS];
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++) {
        for (uint32_t i = 0; i < WORDS; i++)
            words[slot][i] = i * 0x9e3779b9u;
        buffers[slot] = (gll_buffer){words[slot], sizeof words[slot]};
    }
    gll_program_info info = {.size = sizeof info};
    gll_program_get_info(program, &info);
    gll_dispatch dispatch = {.size = sizeof dispatch,
                             .buffers = buffers,
                             .buffer_count = info.slot_count,
                             .invocations = 21};
    gll_status status = gll_program_run(program, &dispatch, NULL);
    workload_hash(hash, words, sizeof words);
    return status;
}

gll_status workload_shader(const void *bytes, size_t size, const char *passes, const char *target,
                           uint64_t *hash)
{
    gll_options lowering = {.size = sizeof lowering, .passes = passes, .flags = GLL_SELF_CHECK};
    gll_options compiling = {.size = sizeof compiling, .target = target};
    gll_shader *shader = NULL, *copy = NULL;
    gll_program *program = NULL;

    gll_status status = gll_shader_read(bytes, size, NULL, &shader, NULL);
    if (status == GLL_OK)
        status = gll_shader_clone(shader, &copy, NULL);
    if (status == GLL_OK)
        status = gll_shader_lower(copy, &lowering, NULL);
    if (status == GLL_OK)
        status = gll_shader_write(copy, NULL, GLL_FORMAT_IR, workload_hash, hash, NULL);
    if (status == GLL_OK && strcmp(target, "interp") != 0)
        status = gll_shader_write(copy, &compiling, GLL_FORMAT_OBJECT, workload_hash, hash, NULL);
    if (status == GLL_OK)
        status = gll_program_compile(copy, &compiling, &program, NULL);
    if (status == GLL_OK && strncmp(target, "gfx", 3) != 0)
        status = workload_run(program, hash);

    gll_program_free(program);
    gll_shader_free(copy);
    gll_shader_free(shader);
    return status;
}

gll_status workload_link(gll_shader *const *shaders, size_t count, uint64_t *hash)
{
    gll_link_stage stages[MOST_STAGES];
    for (size_t i = 0; i < count; i++)
        stages[i] = (gll_link_stage){.shader = shaders[i], .context = hash};
    gll_status status = GLL_OK;
    for (int way = 0; way < 3 && status == GLL_OK; way++) {
        gll_options options = {.size = sizeof options, .target = way == 2 ? "webgl2" : NULL};
        gll_link_request request = {.size = sizeof request,
                                    .stages = stages,
                                    .stage_count = count,
                                    .format = way == 0 ? GLL_FORMAT_SPIRV : GLL_FORMAT_GLSL,
                                    .write = workload_hash,
                                    .write_reflection = workload_hash,
                                    .reflection_context = hash};
        status = gll_link(&request, &options, NULL);
    }
    return status;
}

gll_status workload_stages(const void *bytes, size_t size, uint64_t *hash)
{
    gll_shader *shaders[MOST_STAGES] = {0};
    gll_reader *reader;
    gll_status status = gll_reader_open(bytes, size, &reader, NULL);
    size_t count = gll_reader_shader_count(reader);
    for (size_t i = 0; i < count && status == GLL_OK; i++)
        status = gll_reader_get_shader(reader, i, NULL, &shaders[i], NULL);
    if (status == GLL_OK)
        status = workload_link(shaders, count, hash);
    for (size_t i = 0; i < count; i++)
        gll_shader_free(shaders[i]);
    gll_reader_free(reader);
    return status;
}
