/* The commands of a .shader_test file that run shaders: draws and dispatches. */
#include "cli/test/replay/state.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

enum { CURRENT_VALUES = 2 };

/* The values that attributes have when no array supplies one. */
static void set_current_values(replay *r, vertex_array arrays[CURRENT_VALUES])
{
    static const double normal[] = {0, 0, 1};
    const stage *s = &r->stages[REPLAY_VERTEX];
    arrays[0] = (vertex_array){stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_Normal),
                               .data = normal, .scalar = GLL_DOUBLE, .components = 3};
    arrays[1] = (vertex_array){stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_Color),
                               .data = r->vertex_colour, .scalar = GLL_DOUBLE, .components = 4};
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

static bool draw(replay *r, draw_call call)
{
    if (!r->pipeline)
        return replay_fail(r, GLL_ERROR_INVALID, "there is no vertex or fragment shader");
    if (r->is_wanted_stale)
        replay_find_wanted(r);
    draw_state state = DRAW_STATE_INITIAL;
    state.target = framebuffer_of(r->target);
    state.wanted = r->target == &r->window && !r->draws_all ? r->wanted : NULL;
    return lend_resources(r) &&
           finish_running(r, pipeline_draw(r->pipeline, &state, &call, r->error));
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
    float corners[4][2];
    for (unsigned i = 0; i < 4; i++) {
        corners[i][0] = rect[0] + (i & 1 ? rect[2] : 0);
        corners[i][1] = rect[1] + (i & 2 ? rect[3] : 0);
    }
    vertex_array arrays[CURRENT_VALUES + 1];
    set_current_values(r, arrays);
    arrays[CURRENT_VALUES] =
        (vertex_array){find_position(&r->stages[REPLAY_VERTEX]), .data = corners,
                       .stride = sizeof *corners, .scalar = GLL_FLOAT, .components = 2};
    return draw(r, (draw_call){PIPELINE_TRIANGLE_STRIP, 0, 4, 1, arrays, CURRENT_VALUES + 1});
}

/* The script keeps each number in 64 bits, and an array has no gaps. */
static bool load_attribute(replay *r, const script_column *column, vertex_array *array)
{
    const script_vertices *vertices = &r->script->vertices;
    uint32_t element, rows = column->type.rows;
    const gll_variable *input =
        stage_find_element(&r->stages[REPLAY_VERTEX], STAGE_INPUTS, column->name, &element);
    if (!input)
        return replay_fail(r, GLL_ERROR_INVALID, "the vertex shader has no input '%s'",
                           column->name);
    gll_scalar scalar = column->type.scalar;
    char *data = must_allocate(vertices->count * rows, scalar_size(scalar));
    for (size_t i = 0; i < vertices->count * rows; i++)
        scalar_store(scalar, data + i * scalar_size(scalar),
                     vertices->values[i / rows * vertices->values_each + column->first + i % rows]);
    *array = (vertex_array){input,  element * input->columns, data, rows * scalar_size(scalar),
                            scalar, .components = rows};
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

    size_t array_count = CURRENT_VALUES + vertices->column_count;
    vertex_array *arrays = must_allocate(array_count, sizeof *arrays);
    set_current_values(r, arrays);
    bool passes = true;
    for (uint32_t i = 0; passes && i < vertices->column_count; i++)
        passes = load_attribute(r, &vertices->columns[i], &arrays[CURRENT_VALUES + i]);
    passes =
        passes && draw(r, (draw_call){r->command->primitive, first, count, 1, arrays, array_count});
    for (size_t i = CURRENT_VALUES; i < array_count; i++)
        free((void *)arrays[i].data);
    free(arrays);
    return passes;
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
