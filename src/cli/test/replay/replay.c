/* Carries out the commands of a .shader_test file's [test] section, in order. */
#include "cli/test/replay/replay.h"

#include "cli/test/replay/state.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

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
    [SCRIPT_DRAW_RECT] = replay_draw_rect,
    [SCRIPT_DRAW_RECT_ORTHO] = replay_draw_rect,
    [SCRIPT_DRAW_ARRAYS] = replay_draw_arrays,
    [SCRIPT_COMPUTE] = replay_compute,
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
    r->window = (surface){r->script->width, r->script->height, must_allocate(size, sizeof(pixel))};
    r->target = &r->window;
    r->wanted = must_allocate(size, 1);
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
                         cli_stats *stats, gll_error *error, surface *picture)
{
    replay r = {
        .draws_all = picture, .script = s, .arguments = arguments, .path = path, .error = error};
    bool passes = replay_compile(&r, stats) && reset_state(&r);
    for (size_t i = 0; passes && i < s->command_count; i++) {
        r.command = &s->commands[i];
        passes = !handlers[r.command->verb] || handlers[r.command->verb](&r);
    }
    if (!passes && picture && r.target) {
        *picture = *r.target;
        r.target->pixels = NULL;
    }
    release(&r);
    return passes ? GLL_OK : error->status;
}
