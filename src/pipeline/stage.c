/* Owns a program's buffers, finds its variables, and runs it on the processor or the simulator. */
#include "cli/execute/stage.h"

#include "glsl-lower/simulator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void allocate_buffers(stage *s)
{
    s->buffers = cli_allocate(s->info.slot_count, sizeof *s->buffers);
    s->owned = cli_allocate(s->info.slot_count, sizeof *s->owned);
    s->remembered = cli_allocate(s->info.slot_count, sizeof *s->remembered);
}

static void open_stage(stage *s, const cli_compiled *compiled, const cli_arguments *arguments)
{
    const gll_program *program = compiled->program;
    *s = (stage){.compiled = *compiled, .info = compiled->stats.program, .arguments = arguments};
    s->slots = cli_allocate(s->info.slot_count, sizeof *s->slots);
    s->variables = cli_allocate(s->info.variable_count, sizeof *s->variables);
    allocate_buffers(s);

    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        gll_slot *slot = &s->slots[i];
        slot->size = sizeof *slot;
        gll_program_get_slot(program, i, slot);
        stage_resize(s, i, slot->bytes);
        if (slot->initial)
            memcpy(s->buffers[i].data, slot->initial, slot->bytes);
    }
    for (uint32_t i = 0; i < s->info.variable_count; i++) {
        s->variables[i].size = sizeof s->variables[i];
        gll_program_get_variable(program, i, &s->variables[i]);
    }
}

/* Applies the passes to the SPIR-V itself, so that the target gets the patched module. */
static gll_status patch_and_compile(const cli_arguments *arguments, const cli_bytes *spirv,
                                    cli_compiled *compiled, gll_error *error)
{
    gll_options patching = arguments->options;
    cli_arguments compiling = *arguments;
    patching.target = compiling.options.passes = NULL;

    cli_bytes patched = {0};
    gll_status status = gll_translate(spirv->data, spirv->size, &patching, GLL_FORMAT_SPIRV,
                                      cli_append, &patched, error);
    if (status == GLL_OK)
        status = cli_compile(&compiling, &patched, compiled, error);
    free(patched.data);
    return status;
}

gll_status stage_compile(stage *s, const cli_bytes *bytes, const cli_arguments *arguments,
                         gll_error *error)
{
    cli_compiled compiled;
    gll_status status = (arguments->via_spirv ? patch_and_compile : cli_compile)(arguments, bytes,
                                                                                 &compiled, error);
    if (status == GLL_OK)
        open_stage(s, &compiled, arguments);
    return status;
}

int stage_compile_input(stage *s, const cli_input *input, const cli_arguments *arguments)
{
    cli_route route = {gll_detect_format(input->bytes.data, input->bytes.size), GLL_FORMAT_OBJECT};
    int exit_status = cli_check_options(arguments, &route, 1);
    if (exit_status != CLI_SUCCESS)
        return exit_status;

    gll_error error = {.size = sizeof error};
    cli_bytes spirv = {0};
    bool is_glsl = route.from == GLL_FORMAT_GLSL;
    gll_status status =
        is_glsl ? cli_glsl_to_spirv(arguments, input, true, &spirv, &error) : GLL_OK;
    if (status == GLL_OK)
        status = stage_compile(s, is_glsl ? &spirv : &input->bytes, arguments, &error);
    free(spirv.data);
    return status == GLL_OK ? CLI_SUCCESS : cli_report(input, &error);
}

stage stage_fork(const stage *s)
{
    stage fork = *s;
    fork.is_fork = true;
    allocate_buffers(&fork);
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (!stage_slot_is(s, i, STAGE_PER_INVOCATION))
            fork.buffers[i] = s->buffers[i];
    return fork;
}

void stage_close(stage *s)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        free(s->owned[i]);
        free(s->remembered[i]);
    }
    free(s->remembered);
    free(s->owned);
    free(s->buffers);
    if (s->is_fork)
        return;
    free(s->slots);
    free(s->variables);
    gll_program_free(s->compiled.program);
}

void stage_resize(stage *s, uint32_t slot, size_t size)
{
    gll_buffer old = s->buffers[slot];
    if (size == old.size && s->owned[slot] && old.data == s->owned[slot])
        return;
    void *memory = cli_allocate(size, 1);
    if (old.data)
        memcpy(memory, old.data, size < old.size ? size : old.size);
    free(s->owned[slot]);
    s->owned[slot] = memory;
    s->buffers[slot] = (gll_buffer){memory, size};
}

void stage_reserve(stage *s, size_t invocations)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (stage_slot_is(s, i, STAGE_PER_INVOCATION))
            stage_resize(s, i, invocations * s->slots[i].stride);
}

void stage_set_image_size(stage *s, uint32_t slot, const uint32_t extents[3])
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (s->slots[i].kind == GLL_SLOT_UNIFORMS)
            memcpy((char *)s->buffers[i].data + s->slots[slot].image_size_offset, extents,
                   3 * sizeof *extents);
}

void stage_start_round(stage *s, uint32_t round)
{
    for (uint32_t i = 0; s->arguments->repeat > 1 && i < s->info.slot_count; i++) {
        gll_buffer buffer = s->buffers[i];
        if (!stage_slot_is(s, i, STAGE_MEMORY) || !s->slots[i].is_written)
            continue;
        if (round == 0)
            s->remembered[i] = memcpy(cli_allocate(buffer.size, 1), buffer.data, buffer.size);
        else
            memcpy(buffer.data, s->remembered[i], buffer.size);
    }
}

gll_status stage_run(const stage *s, gll_dispatch dispatch, gll_error *error)
{
    dispatch.size = sizeof dispatch;
    dispatch.buffers = s->buffers;
    dispatch.buffer_count = s->info.slot_count;
    dispatch.loop_budget = s->arguments->loop_budget;
    if (s->arguments->target_kind == GLL_TARGET_AMDGPU)
        return gll_simulator_run(s->compiled.program, &dispatch, error);
    return gll_program_run(s->compiled.program, &dispatch, error);
}

/* ---- Variables ---- */

static const gll_variable *find_prefix(const stage *s, unsigned kinds, const char *name,
                                       size_t length)
{
    for (uint32_t i = 0; i < s->info.variable_count; i++) {
        const gll_variable *variable = &s->variables[i];
        if (stage_slot_is(s, variable->slot, kinds) && strncmp(variable->name, name, length) == 0 &&
            variable->name[length] == '\0')
            return variable;
    }
    return NULL;
}

const gll_variable *stage_find(const stage *s, unsigned kinds, const char *name)
{
    return find_prefix(s, kinds, name, strlen(name));
}

const gll_variable *stage_find_element(const stage *s, unsigned kinds, const char *name,
                                       uint32_t *element)
{
    *element = 0;
    const gll_variable *whole = stage_find(s, kinds, name);
    const char *bracket = strrchr(name, '[');
    if (whole || !bracket)
        return whole;

    char *end;
    unsigned long index = strtoul(bracket + 1, &end, 10);
    const gll_variable *array = find_prefix(s, kinds, name, (size_t)(bracket - name));
    if (!array || end == bracket + 1 || strcmp(end, "]") != 0 ||
        index >= (array->length ? array->length : INT32_MAX))
        return NULL;
    *element = (uint32_t)index;
    return array;
}

const gll_variable *stage_find_colour(const stage *s)
{
    static const char *const others[] = {"gl_FragDepth", "gl_SampleMask", "gl_FragStencilRefARB"};
    const gll_variable *colour = NULL;
    for (uint32_t i = 0; i < s->info.variable_count; i++) {
        const gll_variable *output = &s->variables[i];
        bool is_colour = stage_slot_is(s, output->slot, STAGE_OUTPUTS) && output->index == 0;
        for (size_t j = 0; j < sizeof others / sizeof *others; j++)
            is_colour &= strcmp(output->name, others[j]) != 0;
        if (is_colour &&
            (!colour || output->location < colour->location ||
             (output->location == colour->location && output->component > colour->component)))
            colour = output;
    }
    return colour;
}

const uint32_t *stage_discarded(const stage *s)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (s->slots[i].kind == GLL_SLOT_DISCARDED)
            return s->buffers[i].data;
    return NULL;
}

size_t variable_offset(const gll_variable *variable, size_t scalar)
{
    if (scalar < variable->rows)
        return variable->offset + scalar * variable->row_stride;
    size_t column = scalar / variable->rows;
    return variable->offset + scalar % variable->rows * variable->row_stride +
           column % variable->columns * variable->column_stride +
           column / variable->columns * variable->array_stride;
}

void stage_put(stage *s, const gll_variable *variable, size_t invocation, const double *values,
               size_t count)
{
    for (size_t i = 0; variable && i < count && i < variable_components(variable); i++)
        scalar_store(variable->scalar, stage_address(s, variable, invocation, i),
                     scalar_from_value(variable->scalar, values[i]));
}

/* ---- Fragments ---- */

void stage_cover_samples(stage *s, size_t invocations)
{
    const gll_variable *mask = stage_find(s, STAGE_INPUTS, "gl_SampleMaskIn");
    const gll_variable *position = stage_find(s, STAGE_INPUTS, "gl_SamplePosition");
    for (size_t i = 0; (mask || position) && i < invocations; i++) {
        stage_put(s, mask, i, (double[]){1}, 1);
        stage_put(s, position, i, (double[]){0.5, 0.5}, 2);
    }
}

void stage_locate_pixel(const stage *s, size_t column, size_t row, size_t height,
                        double coordinate[2])
{
    double centre = s->compiled.pixel_center_integer ? 0 : 0.5;
    coordinate[0] = (double)column + centre;
    coordinate[1] =
        (s->compiled.origin_upper_left ? (double)height - 1 - (double)row : (double)row) + centre;
}

pixel pixel_from_colour(const double colour[4])
{
    pixel result;
    for (unsigned i = 0; i < 4; i++)
        result.channels[i] = colour[i] >= 1  ? 255
                             : colour[i] > 0 ? (uint8_t)lrint(colour[i] * 255)
                                             : 0;
    return result;
}

static void get_channels(const stage *s, const gll_variable *output, size_t invocation,
                         double channels[4])
{
    for (unsigned i = 0; i < output->rows && output->component + i < 4; i++) {
        uint64_t bits = scalar_load(output->scalar, stage_address(s, output, invocation, i));
        channels[output->component + i] = (double)scalar_value(output->scalar, bits);
    }
}

pixel stage_get_pixel(const stage *s, const gll_variable *colour, size_t invocation)
{
    double channels[4] = {0, 0, 0, 1};
    get_channels(s, colour, invocation, channels);
    for (uint32_t i = 0; colour->component > 0 && i < s->info.variable_count; i++) {
        const gll_variable *other = &s->variables[i];
        if (stage_slot_is(s, other->slot, STAGE_OUTPUTS) && other->location == colour->location &&
            other->index == 0)
            get_channels(s, other, invocation, channels);
    }
    return pixel_from_colour(channels);
}
