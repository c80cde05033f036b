/* Converts vertex arrays into a vertex stage's inputs (OpenGL 4.6, section 10.3). */
#include "pipeline/fetch.h"

#include <math.h>

static uint64_t convert(const vertex_array *array, gll_scalar to, uint64_t bits)
{
    gll_scalar from = array->scalar;
    if (from == to)
        return bits;
    long double value = scalar_value(from, bits);
    if (!scalar_is_float(from) && !scalar_is_float(to))
        return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    if (!scalar_is_float(from) && array->is_normalised)
        value = fmaxl(value / scalar_largest(from), -1);
    return scalar_from_value(to, value);
}

static uint64_t load_component(const vertex_array *array, size_t element, uint32_t component,
                               gll_scalar to)
{
    if (!array || component >= array->components)
        return scalar_from_value(to, component == 3);
    const char *vector = (const char *)array->data + element * array->stride;
    return convert(array, to,
                   scalar_load(array->scalar, vector + component * scalar_size(array->scalar)));
}

/* Inputs that take different components of one location share its array. */
static bool feeds(const vertex_array *array, const gll_variable *input, uint32_t column)
{
    if (!array->input)
        return false;
    if (array->input->location < 0 || input->location < 0)
        return array->input == input && array->column == column;
    return (uint32_t)array->input->location + array->column == (uint32_t)input->location + column;
}

static size_t vertex_of(const draw_call *call, fetch_batch batch, uint32_t invocation)
{
    return (size_t)call->first +
           (invocation == 0 && batch.starts_with_zero ? 0 : batch.first + invocation);
}

static void fetch_column(stage *s, const gll_variable *input, uint32_t column,
                         const draw_call *call, fetch_batch batch)
{
    const vertex_array *array = NULL;
    for (size_t i = 0; i < call->array_count; i++)
        array = feeds(&call->arrays[i], input, column) ? &call->arrays[i] : array;
    uint32_t first = scalar_size(input->scalar) == 8 ? input->component / 2 : input->component;
    for (uint32_t i = 0; i < batch.count; i++) {
        size_t element =
            array && array->divisor ? batch.instance / array->divisor : vertex_of(call, batch, i);
        for (uint32_t row = 0; row < input->rows; row++)
            scalar_store(input->scalar,
                         stage_address(s, input, i, (size_t)column * input->rows + row),
                         load_component(array, element, first + row, input->scalar));
    }
}

static void fetch_input(stage *s, const gll_variable *input, const draw_call *call,
                        fetch_batch batch)
{
    for (uint32_t column = 0; column < input->columns * input->length; column++)
        fetch_column(s, input, column, call, batch);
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
