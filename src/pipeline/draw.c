/* Takes a draw through the stages, a batch of primitives at a time:
 *
 *     assemble, fetch, vertex stage -> patches -> geometry -> feedback -> shapes -> paint
 *
 * Each step finishes with a batch before the one ahead of it makes the next, so memory does not
 * grow with the draw, and primitives stay in order.
 */
#include "pipeline/draw.h"

#include "pipeline/feedback.h"
#include "pipeline/fetch.h"
#include "pipeline/geometry.h"
#include "pipeline/memory.h"
#include "pipeline/patches.h"
#include "pipeline/shapes.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 256 };

struct pipeline {
    stage *stages[PIPELINE_STAGES]; /* null where there is none */
    patch_stages patches;
    varyings to_geometry;
    shaper shaper;
    interpolator to_fragment;

    primitive_list assembled; /* or tessellated */
    primitive_list emitted;
};

/* ---- Linking ---- */

pipeline *pipeline_link(stage *const stages[PIPELINE_STAGES], const gll_variable **unmatched)
{
    pipeline *p = must_allocate(1, sizeof *p);
    for (unsigned i = 0; i < PIPELINE_STAGES; i++)
        p->stages[i] = stages[i] && stages[i]->code.program ? stages[i] : NULL;
    const stage *last = p->stages[PIPELINE_VERTEX];
    if (p->stages[PIPELINE_EVALUATION]) {
        p->patches = patches_link(last, p->stages[PIPELINE_CONTROL], stages[PIPELINE_EVALUATION]);
        last = stages[PIPELINE_EVALUATION];
    }
    if (p->stages[PIPELINE_GEOMETRY]) {
        p->to_geometry = varyings_match(last, stages[PIPELINE_GEOMETRY], false);
        last = stages[PIPELINE_GEOMETRY];
    }
    p->shaper = shaper_link(last);
    if (p->stages[PIPELINE_FRAGMENT])
        p->to_fragment = interpolator_link(last, stages[PIPELINE_FRAGMENT]);

    const varyings *links[] = {&p->patches.to_control, &p->patches.to_evaluation, &p->to_geometry,
                               p->to_fragment.faces};
    *unmatched = NULL;
    for (size_t i = 0; i < sizeof links / sizeof(varyings *) && !*unmatched; i++)
        *unmatched = links[i]->unmatched;
    return p;
}

void pipeline_free(pipeline *p)
{
    if (!p)
        return;
    patches_free(&p->patches);
    interpolator_free(&p->to_fragment);
    free(p->to_geometry.items);
    free(p->assembled.items);
    free(p->emitted.items);
    free(p);
}

/* ---- The steps, from the last to the first ---- */

static gll_status put_out(pipeline *p, canvas *c, primitive_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        primitive_drop_adjacency(&list->items[i]);
    if (c->state->feedback)
        feedback_capture(c->state->feedback, p->shaper.stage, list);
    if (c->state->discards_primitives || !p->stages[PIPELINE_FRAGMENT])
        return GLL_OK;
    gll_status status = GLL_OK;
    for (size_t i = 0; i < list->count && status == GLL_OK; i++)
        if (list->items[i].stream == 0)
            status = shaper_draw(&p->shaper, c, &list->items[i]);
    return status;
}

static gll_status pass_on(pipeline *p, canvas *c, primitive_list *list)
{
    stage *geometry = p->stages[PIPELINE_GEOMETRY];
    if (!geometry)
        return put_out(p, c, list);
    varyings_copy(&p->to_geometry, GLL_PER_VERTEX, list->vertex_count);
    gll_status status = GLL_OK;
    size_t most = geometry_batch_size(geometry);
    for (size_t first = 0; first < list->count && status == GLL_OK; first += most) {
        size_t count = list->count - first < most ? list->count - first : most;
        status =
            geometry_run(geometry, c->state, list->items + first, count, &p->emitted, c->error);
        if (status == GLL_OK)
            status = put_out(p, c, &p->emitted);
    }
    return status;
}

static gll_status shade_vertices(pipeline *p, const draw_call *call, fetch_batch batch,
                                 gll_error *error)
{
    stage *s = p->stages[PIPELINE_VERTEX];
    stage_grow(s, STAGE_INPUTS | STAGE_OUTPUTS, GLL_PER_INVOCATION, batch.count);
    fetch_vertices(s, call, batch);
    return stage_run(s, (gll_dispatch){.invocations = batch.count}, error);
}

static gll_status draw_patches(pipeline *p, canvas *c, const draw_call *call, uint32_t instance)
{
    gll_status status = GLL_OK;
    uint32_t size = c->state->patch_vertices, total = call->count / size;
    for (uint32_t first = 0, count; first < total && status == GLL_OK; first += count) {
        count = total - first < BATCH ? total - first : BATCH;
        fetch_batch batch = {instance, first * size, count * size, .starts_with_zero = false};
        status = shade_vertices(p, call, batch, c->error);
        if (status == GLL_OK)
            status = patches_control(&p->patches, c->state, first, count, c->error);
        for (uint32_t i = 0; i < count && status == GLL_OK; i++) {
            status = patches_evaluate(&p->patches, c->state, first, i, &p->assembled, c->error);
            if (status == GLL_OK)
                status = pass_on(p, c, &p->assembled);
        }
    }
    return status;
}

/* Finds the vertices that the primitives use, and numbers them as the batch does. */
static fetch_batch renumber(primitive_list *list)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    bool has_zero = false;
    for (const primitive *p = list->items; p < list->items + list->count; p++) {
        for (uint32_t i = 0; i <= p->size; i++) {
            uint32_t vertex = i < p->size ? p->vertices[i] : p->provoking;
            has_zero |= vertex == 0;
            lowest = vertex > 0 && vertex < lowest ? vertex : lowest;
            highest = vertex > highest ? vertex : highest;
        }
    }
    uint32_t first = highest > 0 ? lowest - has_zero : 0;
    for (primitive *p = list->items; p < list->items + list->count; p++) {
        for (uint32_t i = 0; i < p->size; i++)
            p->vertices[i] -= p->vertices[i] ? first : 0;
        p->provoking -= p->provoking ? first : 0;
    }
    list->vertex_count = highest - first + 1;
    return (fetch_batch){.first = first, .count = list->vertex_count, .starts_with_zero = has_zero};
}

static gll_status draw_primitives(pipeline *p, canvas *c, const draw_call *call, uint32_t instance)
{
    gll_status status = GLL_OK;
    vertex_run run = {call->primitive, call->count, c->state->first_vertex_provokes};
    for (uint32_t next = 0, total = assemble_count(run); next < total && status == GLL_OK;) {
        for (p->assembled.count = 0; p->assembled.count < BATCH && next < total;)
            primitive_list_add(&p->assembled, assemble(run, next++));
        fetch_batch batch = renumber(&p->assembled);
        batch.instance = instance;
        status = shade_vertices(p, call, batch, c->error);
        if (status == GLL_OK)
            status = pass_on(p, c, &p->assembled);
    }
    return status;
}

/* ---- The whole draw ---- */

/* Why OpenGL would refuse it, or null. */
static const char *find_fault(const pipeline *p, const draw_state *state, pipeline_primitive kind)
{
    bool has_patches = kind == PIPELINE_PATCHES;
    if (p->stages[PIPELINE_CONTROL] && !p->stages[PIPELINE_EVALUATION])
        return "a tessellation control shader needs an evaluation shader";
    if (has_patches != (p->stages[PIPELINE_EVALUATION] != NULL))
        return has_patches ? "patches need a tessellation evaluation shader"
                           : "a tessellation shader takes only patches";
    if (has_patches &&
        (state->patch_vertices < 1 || state->patch_vertices > PIPELINE_PATCH_VERTICES))
        return "a patch has from 1 to 32 vertices";
    uint32_t size = has_patches ? tess_primitive_size(p->patches.mode) : assemble_size(kind);
    if (p->stages[PIPELINE_GEOMETRY] && geometry_input_size(p->stages[PIPELINE_GEOMETRY]) != size)
        return "the geometry shader takes another kind of primitive";
    return NULL;
}

gll_status pipeline_draw(pipeline *p, const draw_state *state, const draw_call *call,
                         gll_error *error)
{
    const char *fault = find_fault(p, state, call->primitive);
    if (fault) {
        *error = (gll_error){.size = sizeof *error, .status = GLL_ERROR_INVALID};
        snprintf(error->message, sizeof error->message, "%s", fault);
        return error->status;
    }
    canvas c = {state, &p->to_fragment, .error = error};
    gll_status status = GLL_OK;
    for (uint32_t instance = 0; instance < call->instances && status == GLL_OK; instance++)
        status = call->primitive == PIPELINE_PATCHES ? draw_patches(p, &c, call, instance)
                                                     : draw_primitives(p, &c, call, instance);
    canvas_end(&c);
    return status;
}
