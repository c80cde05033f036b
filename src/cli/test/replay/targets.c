/* The window is a texture like any other, but that it alone has a depth buffer. */
#include "cli/test/replay/targets.h"

#include "cli/test/fail.h"

#include <math.h>

static void attach(attachments *to, const attachments *from)
{
    for (unsigned i = 0; i < GLL_MAX_COLOURS; i++)
        texture_hold(&to->colours[i], from->colours[i]);
    *to = *from;
}

static texture *create_plane(const char *format, uint32_t width, uint32_t height)
{
    return texture_create(SCRIPT_2D, format_named(format),
                          (gll_texture_layout){width, height, .level_count = 1});
}

void targets_open(targets *t, uint32_t width, uint32_t height)
{
    *t = (targets){.depth_test = GLL_COMPARE_LESS};
    texture_hold(&t->window, create_plane("rgba8", width, height));
    attach(&t->drawn, &(attachments){.colours = {t->window}});
    attach(&t->read, &t->drawn);
}

void targets_free(targets *t)
{
    attach(&t->drawn, &(attachments){0});
    attach(&t->read, &(attachments){0});
    texture_hold(&t->window, NULL);
    texture_hold(&t->depth, NULL);
}

/* ---- Memory ---- */

static gll_buffer memory_of(const attachments *a, const texture *t)
{
    uint32_t extents[3];
    texture_extents(t, a->level, extents);
    return (gll_buffer){texture_texel(t, a->level, 0, 0, a->layer),
                        format_bytes(t->format) * extents[0] * extents[1] *
                            (a->is_layered ? extents[2] : 1)};
}

static void fill(gll_buffer memory, const texel_format *format, const double colour[4])
{
    char texel[FORMAT_MOST_BYTES];
    size_t bytes = format_bytes(format);
    format_store(format, texel, colour);
    texels_fill(memory.data, memory.size / bytes, texel, bytes);
}

plane targets_plane(const attachments *a)
{
    uint32_t extents[3];
    texture_extents(a->colours[0], a->level, extents);
    return (plane){a->colours[0]->format, extents[0], extents[1], memory_of(a, a->colours[0]).data};
}

plane targets_depth_plane(targets *t)
{
    if (!t->depth) {
        texture_hold(&t->depth,
                     create_plane("depth32f", t->window->layout.width, t->window->layout.height));
        fill(t->depth->texels, t->depth->format, (double[4]){1});
    }
    return targets_plane(&(attachments){.colours = {t->depth}});
}

framebuffer targets_describe(targets *t, gll_tile_state *tiles)
{
    const attachments *a = &t->drawn;
    uint32_t extents[3];
    texture_extents(a->colours[0], a->level, extents);
    framebuffer target = {extents[0], extents[1], .layers = a->is_layered ? extents[2] : 0};
    *tiles = fragment_tiles;
    tiles->skips_to_first_output &= !a->colours[1];
    for (unsigned i = 0; i < GLL_MAX_COLOURS && a->colours[i]; i++) {
        tiles->colours[i] = a->colours[i]->format->name;
        target.colours[i] = memory_of(a, a->colours[i]);
    }
    if (t->tests_depth && a->colours[0] == t->window) {
        tiles->depth = targets_depth_plane(t).format->name;
        tiles->depth_test = t->depth_test;
        target.depth = t->depth->texels;
    }
    return target;
}

/* ---- Commands ---- */

static bool find_textures(const texture_units *units, const script_command *command, attachments *a,
                          gll_error *error)
{
    for (unsigned i = 0; i < command->number_count; i++) {
        const texture *t = a->colours[i] = units_latest(units, command->numbers[i], error);
        if (!t)
            return false;
        if (!a->is_layered && t->target != SCRIPT_2D)
            return test_fail(error, "the texture is not 2D");
        if (t->layout.width != a->colours[0]->layout.width ||
            t->layout.height != a->colours[0]->layout.height)
            return test_fail(error, "textures of different sizes are not supported");
    }
    return true;
}

static bool find_slice(const texture_units *units, const double *numbers, attachments *a,
                       gll_error *error)
{
    texture *t = units_latest(units, numbers[1], error);
    if (!t)
        return false;
    *a = (attachments){{t}, (uint32_t)numbers[2], (uint32_t)numbers[3], false};
    uint32_t extents[3] = {0};
    if (t->target == numbers[0] && a->level < t->layout.level_count)
        texture_extents(t, a->level, extents);
    return a->layer < extents[2] || test_fail(error, "the texture has no such slice");
}

bool targets_bind(targets *t, const texture_units *units, const script_command *command,
                  gll_error *error)
{
    attachments a = {{t->window}, .is_layered = command->verb == SCRIPT_FB_LAYERED};
    if (command->verb == SCRIPT_FB_SLICE ? !find_slice(units, command->numbers, &a, error)
                                         : !find_textures(units, command, &a, error))
        return false;
    if (command->option & SCRIPT_DRAW)
        attach(&t->drawn, &a);
    if (command->option & SCRIPT_READ)
        attach(&t->read, &a);
    return true;
}

bool targets_blit(targets *t, const script_command *command, gll_error *error)
{
    plane from = targets_plane(&t->read), to = targets_plane(&t->drawn);
    if (from.format->sampled != to.format->sampled || from.texels == to.texels)
        return test_fail(error, "OpenGL cannot blit between these framebuffers");
    if (t->drawn.colours[1] ||
        (command->option && (from.width != to.width || from.height != to.height)))
        return test_fail(error, "a blit that blends pixels, or has several targets, is not "
                                "supported");
    char *next = to.texels;
    for (size_t y = 0; y < to.height; y++) {
        size_t row = (2 * y + 1) * from.height / to.height / 2;
        for (size_t x = 0; x < to.width; x++, next += format_bytes(to.format)) {
            size_t source = row * from.width + (2 * x + 1) * from.width / to.width / 2;
            format_convert(from.format, from.texels + source * format_bytes(from.format), to.format,
                           next, 1);
        }
    }
    return true;
}

void targets_clear(targets *t, const script_command *command)
{
    if (command->verb == SCRIPT_CLEAR_COLOUR) {
        t->clears_colour = true;
        for (unsigned i = 0; i < 4; i++)
            t->clear_colour[i] = (double)scalar_value(GLL_FLOAT, command->values[i]);
    } else if (command->verb == SCRIPT_CLEAR_DEPTH) {
        t->clears_depth = true;
        t->clear_depth = fmin(fmax(command->numbers[0], 0), 1);
    } else {
        texture *const *colours = t->drawn.colours;
        for (unsigned i = 0; t->clears_colour && i < GLL_MAX_COLOURS && colours[i]; i++)
            fill(memory_of(&t->drawn, colours[i]), colours[i]->format, t->clear_colour);
        if (t->clears_depth && colours[0] == t->window) {
            const texel_format *format = targets_depth_plane(t).format;
            fill(t->depth->texels, format, (double[4]){t->clear_depth});
        }
    }
}
