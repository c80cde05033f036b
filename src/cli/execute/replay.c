/* Carries out the commands of a .shader_test file's [test] section, in order. */
#include "cli/execute/replay.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool replay_fail(replay *r, gll_status status, const char *format, ...)
{
    enum { LONGEST_QUOTE = 160 };
    const script_command *command = r->command;
    gll_error *error = r->error;
    *error = (gll_error){.size = sizeof *error, .status = status};
    int used = 0;
    if (command) {
        int quoted = command->text_length < LONGEST_QUOTE ? command->text_length : LONGEST_QUOTE;
        used = snprintf(error->message, sizeof error->message, "%.*s: ", quoted, command->text);
        error->line = command->line;
    }

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - (size_t)used, format, arguments);
    va_end(arguments);
    return false;
}

/* ---- Drawing ---- */

/* Gives every attribute the value that it has when no array supplies one. */
static void reset_attributes(replay *r, uint32_t first, uint32_t count)
{
    stage *s = &r->stages[REPLAY_VERTEX];
    stage_reserve(s, count);
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++) {
        if (!stage_slot_is(s, v->slot, STAGE_INPUTS))
            continue;
        double value[4] = {0, 0, strcmp(v->name, "gl_Normal") == 0, 1};
        if (strcmp(v->name, "gl_Color") == 0)
            memcpy(value, r->vertex_colour, sizeof value);
        bool is_index = !strcmp(v->name, "gl_VertexID") || !strcmp(v->name, "gl_VertexIndex");
        for (uint32_t i = 0; i < count; i++)
            stage_put(s, v, i, is_index ? (double[]){first + i} : value, is_index ? 1 : v->rows);
    }
}

/* The attribute that takes a rectangle's corners: by its name, or else the one at location 0. */
static const gll_variable *find_position(const stage *s)
{
    const gll_variable *found = stage_find(s, STAGE_INPUTS, "piglit_vertex");
    if (!found)
        found = stage_find(s, STAGE_INPUTS, "gl_Vertex");
    for (const gll_variable *v = s->variables; !found && v < s->variables + s->info.variable_count;
         v++)
        if (stage_slot_is(s, v->slot, STAGE_INPUTS) && s->slots[v->slot].location == 0 &&
            strncmp(v->name, "gl_", 3) != 0)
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

static bool draw(replay *r, script_primitive primitive, uint32_t count)
{
    if (!r->pipeline)
        return replay_fail(r, GLL_ERROR_INVALID, "there is no vertex or fragment shader");
    if (r->is_wanted_stale)
        replay_find_wanted(r);
    const uint8_t *wanted = r->target == &r->window ? r->wanted : NULL;
    return lend_resources(r) && finish_running(r, pipeline_draw(r->pipeline, primitive, count,
                                                                r->target, wanted, r->error));
}

static bool draw_rect(replay *r)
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
    return draw(r, SCRIPT_TRIANGLE_STRIP, 4);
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

static bool draw_arrays(replay *r)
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

static bool compute(replay *r)
{
    const stage *s = &r->stages[REPLAY_COMPUTE];
    const double *n = r->command->numbers;
    if (!s->compiled.program)
        return replay_fail(r, GLL_ERROR_INVALID, "there is no compute shader");
    if (n[0] * n[1] * n[2] == 0)
        return true;
    gll_dispatch dispatch = {.groups = {(uint32_t)n[0], (uint32_t)n[1], (uint32_t)n[2]}};
    return lend_resources(r) && finish_running(r, stage_run(s, dispatch, r->error));
}

/* ---- State ---- */

static bool clear(replay *r)
{
    pixels_fill(r->target->pixels, (size_t)r->target->width * r->target->height,
                pixel_from_colour(r->clear_colour));
    r->is_wanted_stale = true;
    return true;
}

static bool set_four_numbers(replay *r)
{
    script_verb verb = r->command->verb;
    double *state = verb == SCRIPT_CLEAR_COLOR ? r->clear_colour
                    : verb == SCRIPT_COLOR     ? r->vertex_colour
                                               : r->tolerance;
    memcpy(state, r->command->numbers, sizeof r->command->numbers);
    return true;
}

/* An image unit always shows the texture of the same number. */
static bool use_texture(replay *r)
{
    surface *texture = &r->textures[(size_t)r->command->numbers[0]];
    if (!texture->pixels)
        return replay_fail(r, GLL_ERROR_INVALID, "this unit has no texture");
    if (r->command->verb == SCRIPT_FB_TEX)
        r->target = texture;
    return true;
}

static bool (*const handlers[SCRIPT_VERB_COUNT])(replay *) = {
    [SCRIPT_CLEAR_COLOR] = set_four_numbers,
    [SCRIPT_CLEAR] = clear,
    [SCRIPT_COLOR] = set_four_numbers,
    [SCRIPT_ORTHO] = replay_set_ortho,
    [SCRIPT_TOLERANCE] = set_four_numbers,
    [SCRIPT_UNIFORM] = replay_set_uniform,
    [SCRIPT_DRAW_RECT] = draw_rect,
    [SCRIPT_DRAW_RECT_ORTHO] = draw_rect,
    [SCRIPT_DRAW_ARRAYS] = draw_arrays,
    [SCRIPT_COMPUTE] = compute,
    [SCRIPT_TEXTURE_RGBW] = replay_create_texture,
    [SCRIPT_IMAGE_TEXTURE] = use_texture,
    [SCRIPT_FB_TEX] = use_texture,
    [SCRIPT_ATOMIC_COUNTERS] = replay_create_counters,
    [SCRIPT_SSBO] = replay_create_storage,
    [SCRIPT_SSBO_SUBDATA] = replay_fill_storage,
    [SCRIPT_LINK_SUCCESS] = NULL, /* commands run only once every shader has compiled */
    [SCRIPT_PROBE_ALL] = replay_probe_colour,
    [SCRIPT_PROBE_PIXEL] = replay_probe_colour,
    [SCRIPT_PROBE_RECT] = replay_probe_colour,
    [SCRIPT_PROBE_RELATIVE_PIXEL] = replay_probe_colour,
    [SCRIPT_PROBE_RELATIVE_RECT] = replay_probe_colour,
    [SCRIPT_PROBE_COUNTER] = replay_probe_counter,
    [SCRIPT_PROBE_SSBO] = replay_probe_storage,
};

static bool reset_state(replay *r)
{
    size_t size = (size_t)r->script->width * r->script->height;
    r->window = (surface){r->script->width, r->script->height, cli_allocate(size, sizeof(pixel))};
    r->target = &r->window;
    r->wanted = cli_allocate(size, 1);
    r->is_wanted_stale = true;
    for (unsigned i = 0; i < 4; i++) {
        r->vertex_colour[i] = 1;
        r->tolerance[i] = 0.01; /* piglit's */
    }
    return replay_reset_uniforms(r);
}

static void release(replay *r)
{
    pipeline_free(r->pipeline);
    for (unsigned i = 0; i < REPLAY_STAGES; i++) {
        stage_close(&r->stages[i]);
        free(r->image_units[i]);
    }
    for (unsigned i = 0; i < SCRIPT_BINDINGS; i++) {
        free(r->textures[i].pixels);
        free(r->storage[i].data);
    }
    free(r->counters.data);
    free(r->window.pixels);
    free(r->wanted);
}

gll_status replay_script(const script *s, const char *path, const cli_arguments *arguments,
                         cli_stats *stats, gll_error *error)
{
    replay r = {.script = s, .path = path, .error = error};
    bool passes = replay_compile(&r, arguments) && reset_state(&r);
    for (const stage *each = r.stages; each < r.stages + REPLAY_STAGES; each++) {
        stats->read_us += each->compiled.stats.read_us;
        stats->compile_us += each->compiled.stats.compile_us;
        if (each->info.target)
            stats->program.target = each->info.target;
    }
    for (size_t i = 0; passes && i < s->command_count; i++) {
        r.command = &s->commands[i];
        passes = !handlers[r.command->verb] || handlers[r.command->verb](&r);
    }
    release(&r);
    return passes ? GLL_OK : error->status;
}
