/* Owns a program's buffers, finds its variables, and runs it on the processor or the simulator. */
#include "pipeline/stage.h"

#include "glsl-lower/simulator.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b)
{
    const gll_variable *x = *(const gll_variable *const *)a, *y = *(const gll_variable *const *)b;
    int order = strcmp(x->name, y->name);
    return order ? order : (x > y) - (x < y);
}

void stage_open(stage *s, stage_code code)
{
    const gll_program *program = code.program;
    *s = (stage){.code = code, .info.size = sizeof s->info};
    gll_program_get_info(program, &s->info);
    s->slots = must_allocate(s->info.slot_count, sizeof *s->slots);
    s->variables = must_allocate(s->info.variable_count, sizeof *s->variables);
    s->by_name = must_allocate(s->info.variable_count, sizeof(gll_variable *));
    s->buffers = must_allocate(s->info.slot_count, sizeof *s->buffers);
    s->owned = must_allocate(s->info.slot_count, sizeof *s->owned);
    s->remembered = must_allocate(s->info.slot_count, sizeof *s->remembered);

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
        s->by_name[i] = &s->variables[i];
    }
    qsort(s->by_name, s->info.variable_count, sizeof(gll_variable *), compare_names);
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
    free(s->slots);
    free(s->by_name);
    free(s->variables);
    gll_program_free(s->code.program);
}

void stage_resize(stage *s, uint32_t slot, size_t size)
{
    gll_buffer old = s->buffers[slot];
    if (size == old.size && s->owned[slot] && old.data == s->owned[slot])
        return;
    void *memory = must_allocate(size, 1);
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

static void grow(stage *s, uint32_t slot, size_t size)
{
    if (s->buffers[slot].size < size)
        stage_resize(s, slot, size);
}

void stage_grow(stage *s, unsigned kinds, gll_rate rate, size_t count)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (stage_slot_is(s, i, kinds) && s->slots[i].rate == rate)
            grow(s, i, count * s->slots[i].stride);
}

uint32_t *stage_words(stage *s, gll_slot_kind kind, size_t count)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        if (s->slots[i].kind == kind) {
            grow(s, i, count * sizeof(uint32_t));
            return s->buffers[i].data;
        }
    }
    return NULL;
}

void stage_set_image_size(stage *s, uint32_t slot, const uint32_t extents[3])
{
    for (uint32_t i = 0; i < s->info.slot_count; i++)
        if (s->slots[i].kind == GLL_SLOT_UNIFORMS)
            memcpy((char *)s->buffers[i].data + s->slots[slot].image_size_offset, extents,
                   3 * sizeof *extents);
}

void stage_remember(stage *s, uint32_t slot)
{
    gll_buffer buffer = s->buffers[slot];
    free(s->remembered[slot]);
    s->remembered[slot] = memcpy(must_allocate(buffer.size, 1), buffer.data, buffer.size);
}

void stage_start_round(stage *s, uint32_t round)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        gll_buffer buffer = s->buffers[i];
        if (!stage_slot_is(s, i, STAGE_MEMORY) || !s->slots[i].is_written)
            continue;
        if (round == 0)
            stage_remember(s, i);
        else
            memcpy(buffer.data, s->remembered[i], buffer.size);
    }
}

gll_status stage_run(const stage *s, gll_dispatch dispatch, gll_error *error)
{
    dispatch.size = sizeof dispatch;
    dispatch.buffers = s->buffers;
    dispatch.buffer_count = s->info.slot_count;
    dispatch.loop_budget = s->code.loop_budget;
    if (s->code.is_simulated)
        return gll_simulator_run(s->code.program, &dispatch, error);
    return gll_program_run(s->code.program, &dispatch, error);
}

/* ---- Variables ---- */

static const gll_variable *find_prefix(const stage *s, unsigned kinds, const char *name,
                                       size_t length)
{
    uint32_t first = 0;
    for (uint32_t end = s->info.variable_count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (strncmp(s->by_name[middle]->name, name, length) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < s->info.variable_count; first++) {
        const gll_variable *variable = s->by_name[first];
        if (strncmp(variable->name, name, length) != 0 || variable->name[length] != '\0')
            break;
        if (stage_slot_is(s, variable->slot, kinds))
            return variable;
    }
    return NULL;
}

const gll_variable *stage_find(const stage *s, unsigned kinds, const char *name)
{
    return find_prefix(s, kinds, name, strlen(name));
}

const gll_variable *stage_find_built_in(const stage *s, unsigned kinds, gll_built_in built_in)
{
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++)
        if (v->built_in == built_in && stage_slot_is(s, v->slot, kinds))
            return v;
    return NULL;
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

double stage_get(const stage *s, const gll_variable *variable, size_t invocation, size_t scalar)
{
    if (!variable || scalar >= variable_scalars(variable))
        return 0;
    uint64_t bits = scalar_load(variable->scalar, stage_address(s, variable, invocation, scalar));
    return (double)scalar_value(variable->scalar, bits);
}
