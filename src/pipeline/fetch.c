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

static void fetch_array(stage *s, const vertex_array *array, const draw_call *call,
                        uint32_t instance, const uint32_t *vertices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fetch_vector(s, array,
                     array->divisor ? instance / array->divisor : (size_t)call->first + vertices[i],
                     i);
}

static bool is_fed(const draw_call *call, const gll_variable *input, uint32_t column)
{
    for (size_t i = 0; i < call->array_count; i++)
        if (call->arrays[i].input == input && call->arrays[i].column == column)
            return true;
    return false;
}

/* The value of a built-in or of an attribute with no array. */
static void put_unfed(stage *s, const gll_variable *input, const draw_call *call, uint32_t instance,
                      const uint32_t *vertices, size_t count)
{
    for (uint32_t column = 0; column < input->columns * input->length; column++)
        if (!is_fed(call, input, column))
            fetch_array(s, &(vertex_array){input, column, .data = ""}, call, 0, vertices, count);

    for (size_t i = 0; input->built_in && i < count; i++) {
        switch (input->built_in) {
        case GLL_BUILT_IN_VertexID:
        case GLL_BUILT_IN_VertexIndex:
            stage_put(s, input, i, &(double){(double)call->first + vertices[i]}, 1);
            break;
        case GLL_BUILT_IN_InstanceID:
        case GLL_BUILT_IN_InstanceIndex: stage_put(s, input, i, &(double){instance}, 1); break;
        default: break;
        }
    }
}

void fetch_vertices(stage *s, const draw_call *call, uint32_t instance, const uint32_t *vertices,
                    size_t count)
{
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++)
        if (stage_slot_is(s, v->slot, STAGE_INPUTS))
            put_unfed(s, v, call, instance, vertices, count);
    for (const vertex_array *a = call->arrays; a < call->arrays + call->array_count; a++)
        if (a->input && a->column < a->input->columns * a->input->length)
            fetch_array(s, a, call, instance, vertices, count);
}
