/* Converts vertex arrays into a vertex stage's inputs (OpenGL 4.6, section 10.3). */
#include "pipeline/fetch.h"

#include <math.h>

static uint64_t convert(const vertex_array *array, uint64_t bits)
{
    gll_scalar from = array->scalar, to = array->input->scalar;
    if (from == to || (!scalar_is_float(to) && scalar_size(from) == scalar_size(to)))
        return bits;
    long double value = scalar_value(from, bits);
    if (scalar_is_float(from))
        return scalar_from_value(to, value);
    if (!scalar_is_float(to))
        return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    if (array->is_normalised)
        value = fmaxl(value / scalar_value(from, scalar_from_value(from, INFINITY)), -1);
    return scalar_from_value(to, value);
}

static void fetch_vector(stage *s, const vertex_array *array, size_t element, size_t invocation)
{
    const gll_variable *input = array->input;
    const char *data = (const char *)array->data + element * array->stride;
    for (uint32_t row = 0; row < input->rows; row++, data += scalar_size(array->scalar)) {
        uint64_t bits = row < array->components ? convert(array, scalar_load(array->scalar, data))
                                                : scalar_from_value(input->scalar, row == 3);
        scalar_store(input->scalar,
                     stage_address(s, input, invocation, (size_t)array->column * input->rows + row),
                     bits);
    }
}

static size_t vertex_of(const draw_call *call, fetch_batch batch, uint32_t invocation)
{
    return (size_t)call->first +
           (invocation == 0 && batch.starts_with_zero ? 0 : batch.first + invocation);
}

static void fetch_array(stage *s, const vertex_array *array, const draw_call *call,
                        fetch_batch batch)
{
    for (uint32_t i = 0; i < batch.count; i++)
        fetch_vector(s, array,
                     array->divisor ? batch.instance / array->divisor : vertex_of(call, batch, i),
                     i);
}

static void fetch_input(stage *s, const gll_variable *input, const draw_call *call,
                        fetch_batch batch)
{
    for (uint32_t column = 0; column < input->columns * input->length; column++) {
        const vertex_array *array = &(vertex_array){input, column, .data = ""};
        for (size_t i = 0; i < call->array_count; i++)
            if (call->arrays[i].input == input && call->arrays[i].column == column)
                array = &call->arrays[i];
        fetch_array(s, array, call, batch);
    }
    gll_built_in built_in = input->built_in;
    for (uint32_t i = 0; built_in && i < batch.count; i++) {
        if (built_in == GLL_BUILT_IN_VertexID || built_in == GLL_BUILT_IN_VertexIndex)
            stage_put(s, input, i, &(double){(double)vertex_of(call, batch, i)}, 1);
        if (built_in == GLL_BUILT_IN_InstanceID || built_in == GLL_BUILT_IN_InstanceIndex)
            stage_put(s, input, i, &(double){batch.instance}, 1);
    }
}

void fetch_vertices(stage *s, const draw_call *call, fetch_batch batch)
{
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++)
        if (stage_slot_is(s, v->slot, STAGE_INPUTS) && !s->slots[v->slot].is_idle_input)
            fetch_input(s, v, call, batch);
}
