/* Runs a shader on any target, as a dispatch or on a tile, with buffers that are too small. */
#include "fuzz.h"
#include "glsl-lower/simulator.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 100, INVOCATIONS = 12, WIDTH = 7, HEIGHT = 5 };

/* Small words serve as counts and indices; the others are large, or are NaNs. */
static gll_buffer make_buffer(size_t size)
{
    static const uint32_t WORDS[] = {0, 1, 2, 3, 3, 0x3f000000, 0xc2250000, 0x7fc00000, ~0u};
    gll_buffer buffer = {calloc(size ? size : 1, 1), size};
    for (size_t i = 0; i < size / sizeof(uint32_t); i++)
        ((uint32_t *)buffer.data)[i] = FUZZ_PICK(WORDS);
    return buffer;
}

static void replace(gll_buffer *buffer, size_t size)
{
    free(buffer->data);
    *buffer = make_buffer(size);
}

static void give_texture(const gll_texture_info *texture, gll_buffer *buffers)
{
    gll_dimension dimension = texture->dimension;
    bool is_line = dimension == GLL_DIMENSION_1D || dimension == GLL_DIMENSION_BUFFER;
    bool has_depth = texture->is_arrayed || dimension == GLL_DIMENSION_3D;
    gll_texture_layout layout = {
        .width = 5,
        .height = is_line ? 1 : 5,
        .depth = has_depth || dimension == GLL_DIMENSION_CUBE ? 6 : 1,
        .samples = texture->is_multisampled ? 2 : 1,
        .level_count = 1 + fuzz_choose(3),
    };
    replace(&buffers[texture->texel_slot],
            gll_texture_pack(&layout, texture->format, dimension, 0));
    replace(&buffers[texture->layout_slot], sizeof layout);
    memcpy(buffers[texture->layout_slot].data, &layout, sizeof layout);
}

static gll_dispatch make_dispatch(uint32_t slot_count)
{
    gll_buffer *buffers = calloc(slot_count + 1, sizeof *buffers);
    for (uint32_t i = 0; i < slot_count; i++)
        buffers[i] = make_buffer(BUFFER_SIZE);
    return (gll_dispatch){sizeof(gll_dispatch), buffers, slot_count, .invocations = INVOCATIONS,
                          .loop_budget = FUZZ_LOOP_BUDGET};
}

static void free_dispatch(const gll_dispatch *dispatch)
{
    for (size_t i = 0; i < dispatch->buffer_count; i++)
        free(dispatch->buffers[i].data);
    free((void *)dispatch->buffers);
}

static bool is_simulated(const char *target)
{
    return strncmp(target, "gfx", 3) == 0;
}

static void shade_tile(const gll_program *program, const gll_program_info *info,
                       const gll_dispatch *given)
{
    gll_draw draw = {sizeof draw,
                     WIDTH,
                     HEIGHT,
                     .buffers = given->buffers,
                     .buffer_count = given->buffer_count,
                     .loop_budget = FUZZ_LOOP_BUDGET};
    for (uint32_t i = 0; i < info->slot_count; i++) {
        gll_slot slot = {.size = sizeof slot};
        gll_program_get_slot(program, i, &slot);
        if (slot.kind != GLL_SLOT_SURFACE)
            continue;
        replace((gll_buffer *)&given->buffers[i], (size_t)WIDTH * HEIGHT * slot.stride);
        (slot.location < 0 ? &draw.depth : &draw.colours[slot.location])->memory =
            given->buffers[i];
    }
    gll_buffer workspace = make_buffer(info->workspace_bytes);
    gll_buffer planes = make_buffer(3 * (size_t)info->plane_bytes);
    static const uint64_t COVERAGE[] = {5, 0, ~0ull, 6};
    gll_tile tile = {fuzz_choose(WIDTH), 2, 8, FUZZ_COUNT(COVERAGE), NULL, planes.data};
    tile.coverage = fuzz_choose(2) ? COVERAGE : NULL;

    gll_tiler *tiler;
    gll_dispatch dispatch = {.size = sizeof dispatch};
    gll_error error = {.size = sizeof error};
    gll_status status = gll_tiler_start(program, &draw, workspace, &tiler, &error);
    if (status == GLL_OK)
        status = is_simulated(info->target)
                     ? gll_tiler_get_dispatch(tiler, &tile, &dispatch, &error)
                     : gll_tiler_shade(tiler, &tile, &error);
    if (status == GLL_OK && is_simulated(info->target))
        status = gll_simulator_run(program, &dispatch, &error);
    fuzz_succeeded(status, &error);
    free(workspace.data);
    free(planes.data);
}

/* `object` is the same program as a code object, or is empty. */
static void run(const gll_program *program, fuzz_bytes object)
{
    gll_program_info info = {.size = sizeof info};
    gll_program_get_info(program, &info);
    gll_dispatch dispatch = make_dispatch(info.slot_count);
    for (uint32_t i = 0; i < info.texture_count; i++) {
        gll_texture_info texture = {.size = sizeof texture};
        gll_program_get_texture(program, i, &texture);
        if (texture.format)
            give_texture(&texture, (gll_buffer *)dispatch.buffers);
    }

    gll_error error = {.size = sizeof error};
    if (info.workspace_bytes) {
        shade_tile(program, &info, &dispatch);
    } else if (object.size) {
        gll_status status = gll_simulator_run_hsaco(object.data, object.size, &dispatch, &error);
        fuzz_succeeded(status, &error);
        fuzz_require(status != GLL_ERROR_INVALID, "a written code object is damaged", &error);
    } else {
        fuzz_succeeded((is_simulated(info.target) ? gll_simulator_run
                                                  : gll_program_run)(program, &dispatch, &error),
                       &error);
    }
    free_dispatch(&dispatch);
}

void fuzz_compile(const gll_shader *shader, const gll_options *options)
{
    static const gll_format FORMATS[] = {
        GLL_FORMAT_DAG_INVOCATION, GLL_FORMAT_DAG_VECTOR, GLL_FORMAT_DAG,  GLL_FORMAT_ASSEMBLY,
        GLL_FORMAT_OBJECT,         GLL_FORMAT_HSACO,      GLL_FORMAT_HSACO};
    gll_error error = {.size = sizeof error};
    gll_program *program;
    if (!fuzz_succeeded(gll_program_compile(shader, options, &program, &error), &error))
        return;
    gll_format format = FUZZ_PICK(FORMATS);
    fuzz_bytes code = {0};
    bool is_written = fuzz_choose(2) && fuzz_succeeded(gll_shader_write(shader, options, format,
                                                                        fuzz_append, &code, &error),
                                                       &error);
    run(program, is_written && format == GLL_FORMAT_HSACO ? code : (fuzz_bytes){0});
    free(code.data);
    gll_program_free(program);
}

void fuzz_code_object(const void *data, size_t size)
{
    gll_dispatch dispatch = make_dispatch(8);
    gll_error error = {.size = sizeof error};
    fuzz_succeeded(gll_simulator_run_hsaco(data, size, &dispatch, &error), &error);
    free_dispatch(&dispatch);
}
