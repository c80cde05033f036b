/* Runs a control stage on a batch of patches, and an evaluation stage on each one's points. */
#include "pipeline/patches.h"

#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

/* Either stage may say how to tessellate. */
static bool says(const stage *control, const stage *evaluation, const char *layout)
{
    return stage_has_layout(evaluation, layout) || (control && stage_has_layout(control, layout));
}

patch_stages patches_link(const stage *vertex, stage *control, stage *evaluation)
{
    return (patch_stages){
        .to_control = control ? varyings_match(vertex, control, false) : (varyings){0},
        .to_evaluation = varyings_match(control ? control : vertex, evaluation, false),
        .mode.domain = says(control, evaluation, "quads")      ? TESS_QUADS
                       : says(control, evaluation, "isolines") ? TESS_ISOLINES
                                                               : TESS_TRIANGLES,
        .mode.spacing = says(control, evaluation, "fractional_even_spacing")  ? TESS_FRACTIONAL_EVEN
                        : says(control, evaluation, "fractional_odd_spacing") ? TESS_FRACTIONAL_ODD
                                                                              : TESS_EQUAL,
        .mode.is_clockwise = says(control, evaluation, "cw"),
        .mode.makes_points = says(control, evaluation, "point_mode"),
        .mesh = must_have(malloc(sizeof(tess_mesh))),
    };
}

void patches_free(patch_stages *p)
{
    free(p->to_control.items);
    free(p->to_evaluation.items);
    free(p->mesh);
}

static void load_patches(const varyings *inputs, uint32_t size, uint32_t first_id, uint32_t count)
{
    stage *s = inputs->to;
    varyings_copy(inputs, GLL_PER_VERTEX, (size_t)size * count);
    varyings_copy(inputs, GLL_PER_PRIMITIVE, count);
    uint32_t *list = stage_words(s, GLL_SLOT_PRIMITIVES, 1 + (size_t)size * count);
    for (uint32_t i = 0; list && i <= size * count; i++)
        list[i] = i == 0 ? size : i - 1;
    const gll_variable *id = stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_PrimitiveID);
    for (uint32_t i = 0; i < count; i++)
        stage_put(s, id, i, &(double){first_id + i}, 1);
}

gll_status patches_control(patch_stages *p, const draw_state *state, uint32_t first_id,
                           uint32_t count, gll_error *error)
{
    stage *control = p->to_control.to;
    uint32_t size = state->patch_vertices;
    if (control) {
        load_patches(&p->to_control, size, first_id, count);
        size = control->info.primitive_invocations;
        stage_grow(control, STAGE_OUTPUTS, GLL_PER_VERTEX, (size_t)size * count);
        stage_grow(control, STAGE_OUTPUTS, GLL_PER_PRIMITIVE, count);
        gll_status status = stage_run(control, (gll_dispatch){.invocations = size * count}, error);
        if (status != GLL_OK)
            return status;
    }
    load_patches(&p->to_evaluation, size, first_id, count);
    return GLL_OK;
}

/* `levels` comes with the defaults. Whichever hold, the evaluation stage may read them. */
static void find_levels(const patch_stages *p, uint32_t patch, gll_built_in built_in, float *levels,
                        size_t count)
{
    const stage *control = p->to_control.to, *evaluation = p->to_evaluation.to;
    const gll_variable *output =
        control ? stage_find_built_in(control, STAGE_OUTPUTS, built_in) : NULL;
    const gll_variable *input = stage_find_built_in(evaluation, STAGE_INPUTS, built_in);
    for (size_t i = 0; i < count; i++) {
        if (control)
            levels[i] = (float)stage_get(control, output, patch, i);
        if (input && i < input->length)
            scalar_store(input->scalar, stage_address(evaluation, input, patch, i),
                         scalar_from_value(input->scalar, levels[i]));
    }
}

static void load_points(stage *s, const tess_mesh *mesh, uint32_t patch)
{
    stage_grow(s, STAGE_INPUTS | STAGE_OUTPUTS, GLL_PER_INVOCATION, mesh->point_count);
    uint32_t *patches = stage_words(s, GLL_SLOT_PATCH_NUMBERS, mesh->point_count);
    const gll_variable *coordinate = stage_find_built_in(s, STAGE_INPUTS, GLL_BUILT_IN_TessCoord);
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        const float *point = mesh->points[i];
        stage_put(s, coordinate, i, (double[]){point[0], point[1], point[2]}, 3);
        if (patches)
            patches[i] = patch;
    }
}

gll_status patches_evaluate(patch_stages *p, const draw_state *state, uint32_t first_id,
                            uint32_t patch, primitive_list *made, gll_error *error)
{
    float outer[4], inner[2];
    memcpy(outer, state->outer_levels, sizeof outer);
    memcpy(inner, state->inner_levels, sizeof inner);
    find_levels(p, patch, GLL_BUILT_IN_TessLevelOuter, outer, 4);
    find_levels(p, patch, GLL_BUILT_IN_TessLevelInner, inner, 2);
    tessellate(p->mode, outer, inner, p->mesh);

    made->count = 0;
    made->vertex_count = p->mesh->point_count;
    primitive item = {.size = tess_primitive_size(p->mode), .id = first_id + patch};
    for (uint32_t first = 0; first < p->mesh->index_count; first += item.size) {
        for (uint32_t i = 0; i < item.size; i++)
            item.vertices[i] = p->mesh->indices[first + i];
        item.provoking = item.vertices[state->first_vertex_provokes ? 0 : item.size - 1];
        primitive_list_add(made, item);
    }
    if (made->count == 0)
        return GLL_OK;
    load_points(p->to_evaluation.to, p->mesh, patch);
    return stage_run(p->to_evaluation.to, (gll_dispatch){.invocations = made->vertex_count}, error);
}
