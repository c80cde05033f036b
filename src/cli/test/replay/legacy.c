/* Matrices, lights and the first values of the other built-in uniforms (GLSL 1.20, section 7.5). */
#include "cli/test/replay/legacy.h"

#include "cli/test/fail.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Commands ---- */

static void set_identity(double *matrix, unsigned size)
{
    for (unsigned i = 0; i < size * size; i++)
        matrix[i] = i % (size + 1) == 0;
}

void legacy_reset(legacy_state *l)
{
    set_identity(l->projection, 4);
    set_identity(l->inverse_projection, 4);
    for (unsigned i = 0; i < SCRIPT_LEGACY_UNITS; i++) {
        double on = i == 0;
        double light[][4] = {
            [SCRIPT_AMBIENT] = {0, 0, 0, 1},
            [SCRIPT_DIFFUSE] = {on, on, on, 1},
            [SCRIPT_SPECULAR] = {on, on, on, 1},
            [SCRIPT_POSITION] = {0, 0, 1, 0},
        };
        memcpy(l->lights[i], light, sizeof light);
    }
}

void legacy_set_light(legacy_state *l, const script_command *command)
{
    const double *n = command->numbers;
    memcpy(l->lights[(size_t)n[0]][(size_t)n[1]], n + 2, 4 * sizeof *n);
}

bool legacy_project(legacy_state *l, const script_command *command, uint32_t width, uint32_t height,
                    gll_error *error)
{
    const double whole[6] = {0, width, 0, height};
    const double *n = command->number_count ? command->numbers : whole;
    bool is_frustum = command->verb == SCRIPT_FRUSTUM;
    double near = n[4], far = n[5];
    if (n[0] == n[1] || n[2] == n[3] || (is_frustum && (near <= 0 || far <= 0 || near == far)))
        return test_fail(error, "the planes enclose nothing");

    double *m = l->projection, *inverse = l->inverse_projection;
    memset(m, 0, sizeof l->projection);
    memset(inverse, 0, sizeof l->inverse_projection);
    for (size_t axis = 0; axis < 2; axis++) {
        double span = n[2 * axis + 1] - n[2 * axis], sum = n[2 * axis + 1] + n[2 * axis];
        m[5 * axis] = 2 * (is_frustum ? near : 1) / span;
        m[(is_frustum ? 8 : 12) + axis] = (is_frustum ? sum : -sum) / span;
        inverse[5 * axis] = 1 / m[5 * axis];
        inverse[12 + axis] = sum / span / m[5 * axis];
    }
    if (is_frustum) {
        m[10] = (far + near) / (near - far);
        m[11] = inverse[14] = -1;
        m[14] = 2 * far * near / (near - far);
        inverse[11] = 1 / m[14];
        inverse[15] = m[10] / m[14];
    } else {
        m[10] = inverse[10] = -1;
        m[15] = inverse[15] = 1;
    }
    return true;
}

/* ---- Uniforms ---- */

/* What no command changes. A name matches by its end. */
static const struct {
    const char *ending;
    double value[4];
} constants[] = {
    {"gl_DepthRange.near", {0}},    {"gl_DepthRange.far", {1}},   {"gl_DepthRange.diff", {1}},
    {"gl_NumSamples", {0}},         {"gl_NormalScale", {1}},      {"].spotDirection", {0, 0, -1}},
    {"].spotExponent", {0}},        {"].spotCutoff", {180}},      {"].spotCosCutoff", {-1}},
    {"].constantAttenuation", {1}}, {"].linearAttenuation", {0}}, {"].quadraticAttenuation", {0}},
};

static bool starts_with(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0;
}

static bool ends_with(const char *name, const char *end)
{
    return strlen(name) >= strlen(end) && strcmp(name + strlen(name) - strlen(end), end) == 0;
}

static void find_matrix(const legacy_state *l, const gll_variable *v, double value[16])
{
    const double *m = strstr(v->name, "Inverse") ? l->inverse_projection : l->projection;
    bool is_transposed = strstr(v->name, "Transpose");
    set_identity(value, v->rows);
    for (unsigned i = 0; strstr(v->name, "Projection") && i < 16; i++)
        value[i] = m[is_transposed ? i % 4 * 4 + i / 4 : i];
}

/* Between the light and a viewer who is infinitely far along z. */
static void find_half_vector(const double position[4], double value[4])
{
    double length = hypot(hypot(position[0], position[1]), position[2]);
    for (unsigned i = 0; i < 3; i++)
        value[i] = (length > 0 ? position[i] / length : 0) + (i == 2);
    length = hypot(hypot(value[0], value[1]), value[2]);
    for (unsigned i = 0; i < 3 && length > 0; i++)
        value[i] /= length;
    value[3] = 1;
}

static bool find_light(const legacy_state *l, const char *name, double value[4])
{
    static const char prefix[] = "gl_LightSource[";
    static const char *const endings[SCRIPT_LIGHT_COUNT] = {".ambient", ".diffuse", ".specular",
                                                            ".position"};
    if (!starts_with(name, prefix))
        return false;
    const double(*light)[4] =
        l->lights[strtoul(name + strlen(prefix), NULL, 10) % SCRIPT_LEGACY_UNITS];
    for (unsigned i = 0; i < SCRIPT_LIGHT_COUNT; i++)
        if (ends_with(name, endings[i]))
            return memcpy(value, light[i], sizeof *light);
    find_half_vector(light[SCRIPT_POSITION], value);
    return ends_with(name, ".halfVector");
}

static bool find_value(const legacy_state *l, const draw_state *draw, const gll_variable *v,
                       uint32_t element, double value[16])
{
    if (v->columns > 1) {
        find_matrix(l, v, value);
        return true;
    }
    if (strcmp(v->name, "gl_ClipPlane") == 0 && element < PIPELINE_CLIP_PLANES)
        return memcpy(value, draw->clip_planes[element], sizeof *draw->clip_planes);
    for (size_t i = 0; i < SCRIPT_COUNT(constants); i++)
        if (ends_with(v->name, constants[i].ending))
            return memcpy(value, constants[i].value, sizeof constants[i].value);
    return find_light(l, v->name, value);
}

bool legacy_supply(const legacy_state *l, const draw_state *draw, stage *s, gll_error *error)
{
    for (uint32_t i = 0; i < s->info.variable_count; i++) {
        const gll_variable *v = &s->variables[i];
        if (!v->built_in || !stage_slot_is(s, v->slot, STAGE_UNIFORMS))
            continue;
        gll_variable element = *v;
        for (uint32_t j = 0; j < v->length; j++, element.offset += v->array_stride) {
            double value[16] = {0};
            if (!find_value(l, draw, v, j, value))
                return test_fail(error, "the built-in uniform '%s' is not supported", v->name);
            stage_put(s, &element, 0, value, variable_components(v));
        }
    }
    return true;
}
