/* The commands of a .shader_test file that run shaders: draws and dispatches. */
#include "cli/test/replay/state.h"

#include <string.h>

/* Gives every attribute the value that it has when no array supplies one. */
static void reset_attributes(replay *r, uint32_t first, uint32_t count)
{
    stage *s = &r->stages[REPLAY_VERTEX];
    stage_reserve(s, count);
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++) {
        if (!stage_slot_is(s, v->slot, STAGE_INPUTS))
            continue;
        double value[4] = {0, 0, v->built_in == GLL_BUILT_IN_Normal, 1};
        if (v->built_in == GLL_BUILT_IN_Color)
            memcpy(value, r->vertex_colour, sizeof value);
        bool is_index =
            v->built_in == GLL_BUILT_IN_VertexID || v->built_in == GLL_BUILT_IN_VertexIndex;
        for (uint32_t i = 0; i < count; i++)
            stage_put(s, v, i, is_index ? (double[]){first + i} : value, is_index ? 1 : v->rows);
    }
}

/* The attribute that takes a rectangle's corners: by its name, or else the one at location 0. */
static const gll_variable *find_position(const stage *s)
{
    const gll_variable *found = stage_find(s, STAGE_INPUTS, "piglit_vertex");
    if (!found)
        found = stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_Vertex);
    for (const gll_variable *v = s->variables; !found && v < s->variables + s->info.variable_count;
         v++)
        if (stage_slot_is(s, v->slot, STAGE_INPUTS) && s->slots[v->slot].location == 0 &&
            !v->built_in)
            found = v;
    return found;
}

/* Whether the command in hand runs a stage. */
static bool runs(const replay *r, unsigned index)
{
    return (index == REPLAY_COMPUTE) == (r->command->verb == SCRIPT_COMPUTE);
}

static bool lend_resources(replay *r)
{
    for (unsigned i = 0; i < REPLAY_STAGES; i++)
        if (runs(r, i) && !replay_lend_block_arrays(r, i))
            return false;
    for (unsigned i = 0; i < REPLAY_STAGES; i++)
        if (runs(r, i) && !(replay_lend_other_buffers(r, i) && replay_lend_images(r, i)))
            return false;
    return true;
}

/* Takes the resources back, and names the command in the error of a shader that it ran. */
static bool finish_running(replay *r, gll_status status)
{
    replay_take_back_buffers(r);
    for (unsigned i = 0; i < REPLAY_STAGES; i++)
        if (runs(r, i))
            replay_take_back_images(r, i);
    if (status == GLL_OK)
        return true;
    gll_error cause = *r->error;
    return replay_fail(r, GLL_ERROR_INVALID, "%s", cause.message);
}

static bool draw(replay *r, pipeline_primitive primitive, uint32_t count)
{
    if (!r->pipeline)
        return replay_fail(r, GLL_ERROR_INVALID, "there is no vertex or fragment shader");
    if (r->is_wanted_stale)
        replay_find_wanted(r);
    const uint8_t *wanted = r->target == &r->window ? r->wanted : NULL;
    return lend_resources(r) && finish_running(r, pipeline_draw(r->pipeline, primitive, count,
                                                                r->target, wanted, r->error));
}

bool replay_draw_rect(replay *r)
{
    float rect[4];
    for (unsigned i = 0; i < 4; i++) {
        rect[i] = (float)r->command->numbers[i];
        float extent = (float)(i % 2 ? r->target->height : r->target->width);
        if (r->command->verb == SCRIPT_DRAW_RECT_ORTHO)
            rect[i] = (float)(2.0 * (rect[i] / extent) - (i < 2));
    }
    stage *s = &r->stages[REPLAY_VERTEX];
    reset_attributes(r, 0, 4);
    const gll_variable *position = find_position(s);
    for (unsigned i = 0; i < 4; i++) {
        double corner[] = {rect[0] + (i & 1 ? rect[2] : 0), rect[1] + (i & 2 ? rect[3] : 0)};
        stage_put(s, position, i, corner, 2);
    }
    return draw(r, PIPELINE_TRIANGLE_STRIP, 4);
}

static bool load_attribute(replay *r, const script_column *column, uint32_t first, uint32_t count)
{
    stage *s = &r->stages[REPLAY_VERTEX];
    const script_vertices *vertices = &r->script->vertices;
    uint32_t element;
    const gll_variable *input = stage_find_element(s, STAGE_INPUTS, column->name, &element);
    if (!input)
        return replay_fail(r, GLL_ERROR_INVALID, "the vertex shader has no input '%s'",
                           column->name);

    for (uint32_t i = 0; i < count; i++) {
        const uint64_t *values = vertices->values + (size_t)(first + i) * vertices->values_each;
        for (uint32_t row = 0; row < column->type.rows && row < input->rows; row++) {
            uint64_t bits = values[column->first + row];
            if (scalar_is_float(input->scalar) && input->scalar != column->type.scalar)
                bits = scalar_from_value(input->scalar, scalar_value(column->type.scalar, bits));
            scalar_store(input->scalar,
                         stage_address(s, input, i, element * variable_components(input) + row),
                         bits);
        }
    }
    return true;
}

bool replay_draw_arrays(replay *r)
{
    enum { MOST_WITHOUT_DATA = 1 << 20 };
    const script_vertices *vertices = &r->script->vertices;
    uint32_t first = (uint32_t)r->command->numbers[0];
    uint32_t count = (uint32_t)r->command->numbers[1];
    size_t most = vertices->column_count > 0 ? vertices->count : MOST_WITHOUT_DATA;
    if ((size_t)first + count > most)
        return replay_fail(r, GLL_ERROR_INVALID, "there are only %zu vertices", most);

    reset_attributes(r, first, count);
    for (uint32_t i = 0; i < vertices->column_count; i++)
        if (!load_attribute(r, &vertices->columns[i], first, count))
            return false;
    return draw(r, r->command->primitive, count);
}

bool replay_compute(replay *r)
{
    const stage *s = &r->stages[REPLAY_COMPUTE];
    const double *n = r->command->numbers;
    if (!s->code.program)
        return replay_fail(r, GLL_ERROR_INVALID, "there is no compute shader");
    if (n[0] * n[1] * n[2] == 0)
        return true;
    gll_dispatch dispatch = {.groups = {(uint32_t)n[0], (uint32_t)n[1], (uint32_t)n[2]}};
    return lend_resources(r) && finish_running(r, stage_run(s, dispatch, r->error));
}
