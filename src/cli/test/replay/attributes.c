/* Matches a rectangle's corners, the [vertex data] and the current values to attributes. */
#include "cli/test/replay/attributes.h"

#include "cli/test/fail.h"
#include "cli/test/program/follow.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WITHOUT_DATA = 1 << 20, MOST_IN_ALL_INSTANCES = 1 << 24 };

void attributes_reset(attributes *a)
{
    *a = (attributes){.colour = {1, 1, 1, 1}};
    for (unsigned i = 0; i < SCRIPT_LEGACY_UNITS; i++)
        a->coordinates[i][3] = 1;
}

static void add_array(attributes *a, draw_call *call, vertex_array array)
{
    if (array.input)
        a->arrays[call->array_count++] = array;
}

static void add_current_values(attributes *a, const stage *s, draw_call *call)
{
    static const double normal[4] = {0, 0, 1};
    vertex_array current = {.scalar = GLL_DOUBLE, .components = 4};
    current.input = stage_find(s, STAGE_INPUTS, "gl_Normal");
    current.data = normal;
    add_array(a, call, current);
    current.input = stage_find(s, STAGE_INPUTS, "gl_Color");
    current.data = a->colour;
    add_array(a, call, current);
    char name[] = "gl_MultiTexCoord0";
    for (unsigned i = 0; i < SCRIPT_LEGACY_UNITS; i++) {
        name[sizeof name - 2] = (char)('0' + i);
        current.input = stage_find(s, STAGE_INPUTS, name);
        current.data = a->coordinates[i];
        add_array(a, call, current);
    }
}

static bool has_location(const stage *s, const gll_variable *v, int64_t location)
{
    return v->location >= 0 && location >= v->location &&
           location - v->location < (int64_t)v->columns * v->length && !v->built_in &&
           stage_slot_is(s, v->slot, STAGE_INPUTS);
}

/* Also gives which of the attribute's vectors has the location. */
static const gll_variable *find_at_location(const stage *s, int64_t location, uint32_t *vector)
{
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++) {
        if (has_location(s, v, location)) {
            *vector = (uint32_t)(location - v->location);
            return v;
        }
    }
    return NULL;
}

/* ---- Rectangles ---- */

/* A driver gives location 0 to the first attribute that states none, if it is free. */
static const gll_variable *find_position(const stage *s)
{
    uint32_t vector;
    const gll_variable *found = stage_find(s, STAGE_INPUTS, "piglit_vertex");
    found = found ? found : stage_find(s, STAGE_INPUTS, "gl_Vertex");
    found = found ? found : find_at_location(s, 0, &vector);
    for (uint32_t i = 0; !found && i < s->info.variable_count; i++) {
        const gll_variable *v = &s->variables[i];
        if (stage_slot_is(s, v->slot, STAGE_INPUTS) && !s->slots[v->slot].is_idle_input &&
            !v->built_in && v->location < 0)
            found = v;
    }
    return found;
}

static void add_rectangle(attributes *a, const script *s, const script_command *command,
                          const stage *vertex, draw_call *call)
{
    bool is_instanced = command->option & SCRIPT_INSTANCED;
    float n[SCRIPT_MAX_NUMBERS] = {0};
    for (unsigned i = 0; i + is_instanced < command->number_count; i++) {
        n[i] = (float)command->numbers[i + is_instanced];
        if (command->option & SCRIPT_IN_PIXELS)
            n[i] = (float)(2.0 * (n[i] / (float)(i % 2 ? s->height : s->width)) - (i < 2));
    }
    for (unsigned corner = 0; corner < 4; corner++) {
        for (unsigned i = 0; i < 4; i++) {
            const float *start = &n[i / 2 * 4 + i % 2];
            a->corners[corner][i] = *start + (corner >> i % 2 & 1 ? start[2] : 0);
        }
    }
    call->primitive =
        command->option & SCRIPT_AS_PATCH ? PIPELINE_PATCHES : PIPELINE_TRIANGLE_STRIP;
    call->count = 4;
    call->instances = is_instanced ? (uint32_t)command->numbers[0] : 1;

    vertex_array array = {find_position(vertex), .data = a->corners, .stride = sizeof *a->corners,
                          .scalar = GLL_FLOAT, .components = 2};
    add_array(a, call, array);
    array.input = stage_find(vertex, STAGE_INPUTS, "piglit_texcoord");
    array.input = array.input ? array.input : stage_find(vertex, STAGE_INPUTS, "gl_MultiTexCoord0");
    array.data = &a->corners[0][2];
    if (command->option & SCRIPT_TEXTURED)
        add_array(a, call, array);
}

/* ---- Vertex data ---- */

static const gll_variable *find_column(const stage *s, const char *name, uint32_t *vector)
{
    if (isdigit((unsigned char)*name))
        return find_at_location(s, strtol(name, NULL, 10), vector);
    const gll_variable *input = stage_find_element(s, STAGE_INPUTS, name, vector);
    *vector *= input ? input->columns : 0;
    return input;
}

/* A lowered 64-bit vector takes its bytes as one or two vectors of words. Those of an array or a
 * matrix follow each other, though they may lie in several variables. */
static bool add_words(attributes *a, draw_call *call, const followed *f, const stage *s,
                      vertex_array whole, uint32_t vector, gll_error *error)
{
    if (scalar_size(whole.scalar) != sizeof(uint64_t) || whole.components < f->type.rows ||
        scalar_is_float(whole.scalar) != scalar_is_float(f->type.scalar))
        return test_fail(error, "'%s' is lowered to words, so its column must have its type",
                         f->name);
    uint32_t halves = f->type.rows > 2 ? 2 : 1;
    for (uint32_t half = 0; half < halves; half++) {
        vertex_array words = whole;
        words.column += vector * halves + half;
        const gll_variable *last = s->variables + s->info.variable_count - 1;
        while (words.column >= words.input->length && words.input < last)
            words.column -= words.input++->length;
        if (vector >= f->elements * f->type.columns || words.column >= words.input->length ||
            strncmp(words.input->name, f->name, strcspn(f->name, "[")) != 0)
            return test_fail(error, "the lowered '%s' has no such vector", f->name);
        words.data = (const uint64_t *)whole.data + 2 * (size_t)half;
        words.scalar = GLL_UINT;
        words.components = 2 * f->type.rows - 4 * half > 2 ? 4 : 2;
        add_array(a, call, words);
    }
    return true;
}

static bool add_column(attributes *a, draw_call *call, const variants *v,
                       const script_vertices *vertices, const script_column *column,
                       gll_error *error)
{
    const stage *s = &v->stages[GLL_STAGE_VERTEX];
    followed f = follow_name(&v->program, GLL_STAGE_VERTEX, GLL_MODE_INPUT, column->name);
    vertex_array array = {.data = vertices->bytes + column->offset,
                          .stride = vertices->stride,
                          .scalar = column->scalar,
                          .components = column->components};
    array.input = follow_to_words(&f, s, STAGE_INPUTS, &array.column);
    if (array.input)
        return add_words(a, call, &f, s, array, column->vector, error);

    array.input = find_column(s, f.name, &array.column);
    array.column += column->vector;
    if (!array.input || array.column >= array.input->columns * array.input->length)
        return test_fail(error, "the vertex shader has no input for the column '%s'", column->name);
    if (v->program.is_rewritten && array.input->scalar == GLL_UINT &&
        scalar_size(column->scalar) == sizeof(uint64_t) && f.type.rows == 0)
        return test_fail(error, "the column '%s' needs a name to follow its lowering",
                         column->name);
    add_array(a, call, array);
    return true;
}

static bool add_vertex_data(attributes *a, const script_vertices *vertices,
                            const script_command *command, const variants *v, draw_call *call,
                            gll_error *error)
{
    const double *n = command->numbers;
    call->primitive = (pipeline_primitive)n[0];
    call->first = (uint32_t)n[1];
    call->count = (uint32_t)n[2];
    call->instances = command->option & SCRIPT_INSTANCED ? (uint32_t)n[3] : 1;
    size_t most = vertices->column_count > 0 ? vertices->count : MOST_WITHOUT_DATA;
    if ((size_t)call->first + call->count > most)
        return test_fail(error, "there are only %zu vertices", most);

    for (uint32_t i = 0; i < vertices->column_count && vertices->count > 0; i++)
        if (!add_column(a, call, v, vertices, &vertices->columns[i], error))
            return false;
    return true;
}

bool attributes_make_call(attributes *a, const script *s, const script_command *command,
                          const variants *v, draw_call *call, gll_error *error)
{
    const stage *vertex = &v->stages[GLL_STAGE_VERTEX];
    *call = (draw_call){.arrays = a->arrays};
    add_current_values(a, vertex, call);
    if (command->verb == SCRIPT_DRAW_RECT)
        add_rectangle(a, s, command, vertex, call);
    else if (!add_vertex_data(a, &s->vertices, command, v, call, error))
        return false;
    return (call->count + (uint64_t)1) * call->instances <= MOST_IN_ALL_INSTANCES ||
           test_fail(error, "the instances have more than %d vertices", MOST_IN_ALL_INSTANCES);
}
