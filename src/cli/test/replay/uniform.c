/* The uniforms of a .shader_test file: its own, the images' units and the built-in ones. */
#include "cli/test/replay/state.h"
#include "pipeline/memory.h"

#include <stdio.h>
#include <string.h>

static void set_built_in(replay *r, const char *name, const double *values, size_t count)
{
    for (stage *s = r->stages; s < r->stages + REPLAY_STAGES; s++)
        stage_put(s, stage_find(s, STAGE_UNIFORMS, name), 0, values, count);
}

/* The model-view matrix is always the identity. */
static void project(replay *r, double left, double right, double bottom, double top, double depth)
{
    double matrix[16] = {[0] = 2 / (right - left),
                         [5] = 2 / (top - bottom),
                         [10] = depth,
                         [12] = -(right + left) / (right - left),
                         [13] = -(top + bottom) / (top - bottom),
                         [15] = 1};
    set_built_in(r, "gl_ProjectionMatrix", matrix, 16);
    set_built_in(r, "gl_ModelViewProjectionMatrix", matrix, 16);
}

bool replay_set_ortho(replay *r)
{
    const double *n = r->command->numbers;
    if (n[0] == n[1] || n[2] == n[3])
        project(r, 0, r->target->width, 0, r->target->height, -1);
    else
        project(r, n[0], n[1], n[2], n[3], -1);
    return true;
}

static bool store_uniform(replay *r, stage *s, const gll_variable *variable, uint32_t element)
{
    const script_command *command = r->command;
    gll_scalar given = command->type.scalar;
    bool is_bool = variable->scalar == GLL_BOOL;
    bool same_bits = scalar_size(given) == scalar_size(variable->scalar) &&
                     scalar_is_float(given) == scalar_is_float(variable->scalar);
    size_t count = variable_components(variable);

    if (variable->rows != command->type.rows || variable->columns != command->type.columns ||
        !(is_bool || same_bits))
        return replay_fail(r, GLL_ERROR_INVALID, "the uniform has another type");

    for (size_t i = 0; i < count; i++) {
        uint64_t bits = is_bool ? scalar_value(given, command->values[i]) != 0 : command->values[i];
        scalar_store(variable->scalar, stage_address(s, variable, 0, element * count + i), bits);
    }
    return true;
}

/* Patching SPIR-V turns each 64-bit scalar into two words, and a matrix into an array of columns.
 * Returns whether the stage has the uniform in that form. */
static bool store_as_words(const script_command *command, stage *s)
{
    uint32_t rows = command->type.rows;
    if (scalar_size(command->type.scalar) != sizeof(uint64_t))
        return false;
    for (uint32_t column = 0; column < command->type.columns; column++) {
        char name[256];
        snprintf(name, sizeof name, command->type.columns > 1 ? "%s[%u]" : "%s", command->name,
                 column);
        uint32_t element = 0;
        const gll_variable *words = stage_find_element(s, STAGE_UNIFORMS, name, &element);
        if (command->type.columns > 1 && rows > 2)
            element *= 2; /* with no arrays of arrays, each column is two elements of one */
        if (!words || words->scalar != GLL_UINT ||
            (words->length - element) * words->rows < 2 * rows)
            return false;
        for (uint32_t i = 0; i < 2 * rows; i++)
            scalar_store(GLL_UINT, stage_address(s, words, 0, element * words->rows + i),
                         command->values[column * rows + i / 2] >> (i % 2 * 32));
    }
    return true;
}

static bool set_image_unit(replay *r, unsigned index)
{
    const stage *s = &r->stages[index];
    for (uint32_t slot = 0; slot < s->info.slot_count; slot++) {
        if (s->slots[slot].kind == GLL_SLOT_IMAGE && r->command->values[0] < SCRIPT_BINDINGS &&
            strcmp(s->slots[slot].name, r->command->name) == 0) {
            r->image_units[index][slot] = (uint32_t)r->command->values[0];
            return true;
        }
    }
    return false;
}

bool replay_set_uniform(replay *r)
{
    bool is_found = false;
    for (unsigned i = 0; i < REPLAY_STAGES; i++) {
        stage *s = &r->stages[i];
        if ((r->arguments->via_spirv || r->arguments->via_writer) &&
            store_as_words(r->command, s)) {
            is_found = true;
            continue;
        }
        uint32_t element;
        const gll_variable *variable =
            stage_find_element(s, STAGE_UNIFORMS, r->command->name, &element);
        if (variable && !store_uniform(r, s, variable, element))
            return false;
        is_found |= variable || set_image_unit(r, i);
    }
    return is_found || replay_fail(r, GLL_ERROR_INVALID, "no shader has this uniform");
}

/* A built-in uniform that nothing here sets would read as zero. */
static bool check_built_ins(replay *r, const stage *s)
{
    static const char *const supplied[] = {
        "gl_ModelViewMatrix", "gl_ProjectionMatrix", "gl_ModelViewProjectionMatrix",
        "gl_NormalMatrix",    "gl_DepthRange.near",  "gl_DepthRange.far",
        "gl_DepthRange.diff", "gl_NumSamples",
    };
    for (uint32_t i = 0; i < s->info.variable_count; i++) {
        const gll_variable *v = &s->variables[i];
        bool is_missing = stage_slot_is(s, v->slot, STAGE_UNIFORMS) && v->built_in;
        for (size_t j = 0; j < sizeof supplied / sizeof *supplied; j++)
            is_missing &= strcmp(v->name, supplied[j]) != 0;
        if (is_missing)
            return replay_fail(r, GLL_ERROR_INVALID, "the built-in uniform '%s' is not supported",
                               v->name);
    }
    return true;
}

bool replay_reset_uniforms(replay *r)
{
    project(r, -1, 1, -1, 1, 1);
    set_built_in(r, "gl_ModelViewMatrix", (double[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1}, 16);
    set_built_in(r, "gl_NormalMatrix", (double[9]){[0] = 1, [4] = 1, [8] = 1}, 9);
    set_built_in(r, "gl_DepthRange.far", &(double){1}, 1);
    set_built_in(r, "gl_DepthRange.diff", &(double){1}, 1);

    for (unsigned i = 0; i < REPLAY_STAGES; i++) {
        const stage *s = &r->stages[i];
        r->image_units[i] = must_allocate(s->info.slot_count, sizeof *r->image_units[i]);
        for (uint32_t slot = 0; slot < s->info.slot_count; slot++)
            r->image_units[i][slot] = (uint32_t)s->slots[slot].binding % SCRIPT_BINDINGS;
        if (!check_built_ins(r, s))
            return false;
    }
    return true;
}
