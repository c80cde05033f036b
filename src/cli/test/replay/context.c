/* Gathers the state for a draw or a dispatch, and lends it to the stages while they run. */
#include "cli/test/replay/context.h"

#include "cli/test/fail.h"
#include "cli/test/replay/sampling.h"

#include <string.h>

void context_open(context *c, const script *s)
{
    c->script = s;
    targets_open(&c->targets, s->width, s->height);
    legacy_reset(&c->legacy);
    attributes_reset(&c->attributes);

    bool is_core = s->is_es || (s->glsl_version >= 140 && !s->is_compatibility);
    c->units.depth_mode = is_core ? SCRIPT_RED : SCRIPT_LUMINANCE;
    c->draw = DRAW_STATE_INITIAL;
    c->draw.uses_point_size = s->is_es;
    for (unsigned i = 0; i < PIPELINE_VIEWPORTS; i++)
        c->draw.viewports[i] = (viewport){0, 0, (float)s->width, (float)s->height};
}

void context_free(context *c)
{
    variants_free(&c->variants);
    units_free(&c->units);
    buffers_free(&c->buffers);
    targets_free(&c->targets);
}

/* ---- State ---- */

static void enable(context *c, unsigned what, bool is_on)
{
    switch (what) {
    case SCRIPT_DEPTH_TEST: c->targets.tests_depth = is_on; break;
    case SCRIPT_POINT_SIZE: c->draw.uses_point_size = is_on; break;
    case SCRIPT_TWO_SIDES: c->draw.is_two_sided = is_on; break;
    default:
        c->draw.clip_enables = (c->draw.clip_enables & ~(1u << what)) | (unsigned)is_on << what;
    }
}

bool context_set_draw_state(context *c, const script_command *command, gll_error *error)
{
    draw_state *d = &c->draw;
    const double *n = command->numbers;
    float *levels = command->verb == SCRIPT_OUTER_LEVELS ? d->outer_levels : d->inner_levels;
    switch (command->verb) {
    case SCRIPT_ENABLE: enable(c, (unsigned)n[0], command->option); break;
    case SCRIPT_CLIP_PLANE: memcpy(d->clip_planes[(size_t)n[0]], n + 1, 4 * sizeof *n); break;
    case SCRIPT_DEPTH_FUNCTION: c->targets.depth_test = (gll_compare)n[0]; break;
    case SCRIPT_SHADE_FLAT: d->shades_flat = command->option; break;
    case SCRIPT_FIRST_PROVOKES: d->first_vertex_provokes = command->option; break;
    case SCRIPT_POLYGON_MODE:
        for (unsigned face = 0; face < 2; face++)
            if ((unsigned)n[0] >> face & 1)
                d->polygon_modes[face] = (polygon_mode)n[1];
        break;
    case SCRIPT_VIEWPORT:
        d->viewports[(size_t)n[0]] = (viewport){(float)n[1], (float)n[2], (float)n[3], (float)n[4]};
        break;
    case SCRIPT_PATCH_VERTICES:
        if (n[0] > PIPELINE_PATCH_VERTICES)
            return test_fail(error, "a patch has at most %d vertices", PIPELINE_PATCH_VERTICES);
        d->patch_vertices = (uint32_t)n[0];
        break;
    default:
        for (unsigned i = 0; i < command->number_count; i++)
            levels[i] = (float)n[i];
    }
    return true;
}

/* ---- Running the stages from `first` to `last` ---- */

static bool lend(context *c, gll_stage first, gll_stage last, gll_error *error)
{
    variants *v = &c->variants;
    for (gll_stage kind = first; kind <= last; kind++) {
        if (!sampling_prepare(v, kind, &c->units, error) ||
            !legacy_supply(&c->legacy, &c->draw, &v->stages[kind], error))
            return false;
        sampling_lend(v, kind, &c->units);
    }
    return buffers_lend(&c->buffers, &v->stages[first], last + 1 - first, error);
}

static void take_back(context *c, gll_stage first, gll_stage last)
{
    buffers_take_back(&c->buffers);
    for (gll_stage kind = first; kind <= last; kind++)
        sampling_take_back(&c->variants, kind, &c->units);
}

bool context_compute(context *c, const script_command *command, gll_error *error)
{
    const stage *s = &c->variants.stages[GLL_STAGE_COMPUTE];
    const double *n = command->numbers;
    if (!s->code.program)
        return test_fail(error, "there is no compute shader");
    if (n[0] * n[1] * n[2] == 0)
        return true;
    gll_dispatch dispatch = {.groups = {(uint32_t)n[0], (uint32_t)n[1], (uint32_t)n[2]}};
    if (!lend(c, GLL_STAGE_COMPUTE, GLL_STAGE_COMPUTE, error) ||
        stage_run(s, dispatch, error) != GLL_OK)
        return false;
    take_back(c, GLL_STAGE_COMPUTE, GLL_STAGE_COMPUTE);
    return true;
}

/* As in piglit, a draw that is captured paints nothing. */
static void capture(context *c, draw_state *state)
{
    c->captured = (feedback){0};
    c->has_captured = true;
    memcpy(c->captured.buffers, c->buffers.bound[SCRIPT_FEEDBACK], sizeof c->captured.buffers);
    state->feedback = &c->captured;
    state->discards_primitives = true;
}

/* Piglit enables each 2D texture that it makes, and the fixed functions would multiply by it. */
static bool needs_fixed_texturing(const context *c)
{
    for (unsigned i = 0;
         !c->variants.program.shaders[GLL_STAGE_FRAGMENT] && i < SCRIPT_LEGACY_UNITS; i++)
        if (c->units.bound[i][SCRIPT_2D] &&
            c->units.bound[i][SCRIPT_2D] != c->targets.drawn.colours[0])
            return true;
    return false;
}

bool context_draw(context *c, const script_command *command, const uint8_t *wanted,
                  gll_error *error)
{
    variants *v = &c->variants;
    draw_state state = c->draw;
    gll_tile_state tiles;
    state.target = targets_describe(&c->targets, &tiles);
    state.wanted = wanted;
    if (command->option & SCRIPT_AS_PATCH)
        state.patch_vertices = 4;
    if (command->option & SCRIPT_CAPTURED)
        capture(c, &state);
    else if (needs_fixed_texturing(c))
        return test_fail(error, "textures are not supported without a fragment shader");

    draw_call call;
    if (!variants_prepare_draw(v, state.feedback ? NULL : &tiles, error) ||
        !lend(c, GLL_STAGE_VERTEX, GLL_STAGE_FRAGMENT, error) ||
        !attributes_make_call(&c->attributes, c->script, command, v, &call, error))
        return false;
    pipeline *p = variants_link(v, c->script->is_separable, error);
    if (!p || pipeline_draw(p, &state, &call, error) != GLL_OK)
        return false;
    take_back(c, GLL_STAGE_VERTEX, GLL_STAGE_FRAGMENT);
    return true;
}
