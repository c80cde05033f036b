/* glsl-lower render: runs a fragment shader for every pixel of a picture, and writes a PNG. */
#include "cli/commands.h"
#include "cli/execute/compare.h"
#include "cli/execute/data.h"
#include "cli/execute/textures.h"
#include "cli/glsl.h"
#include "cli/message.h"
#include "cli/workers.h"
#include "pipeline/fragment.h"
#include "pipeline/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 640,
    DEFAULT_HEIGHT = 360,
    MAX_EXTENT = 1 << 14,
    BAND_ROWS = 16, /* what a thread takes at a time */
};

typedef struct picture {
    stage stage;
    cli_stats stats;
    surface surface;
    png_file expected; /* with --compare */
    atomic_bool has_failed;
    gll_error error;
} picture;

/* ---- Shading ---- */

static void shade_band(void *context, size_t band)
{
    picture *p = context;
    if (p->has_failed)
        return;
    gll_error error = {.size = sizeof error};
    painter own;
    framebuffer target = framebuffer_of(&p->surface);
    gll_status status = painter_begin(&own, &p->stage, &target, 0, &error);
    gll_tile tile = {0, (uint32_t)band * BAND_ROWS, GLL_MAX_TILE_SIZE, .height = BAND_ROWS};
    for (; tile.x < p->surface.width && status == GLL_OK && !p->has_failed; tile.x += tile.width)
        status = painter_shade(&own, tile, &error);
    painter_end(&own);
    if (status != GLL_OK && !atomic_exchange(&p->has_failed, true))
        p->error = error;
}

/* Shades it --repeat times, and keeps the best time. */
static void shade_picture(const cli_arguments *arguments, picture *p)
{
    size_t count = (size_t)p->surface.width * p->surface.height;
    size_t bands = (p->surface.height + BAND_ROWS - 1) / BAND_ROWS;
    p->surface.pixels = must_allocate(count, sizeof(pixel));
    for (uint32_t round = 0; round < arguments->repeat && !p->has_failed; round++) {
        if (arguments->repeat > 1)
            stage_start_round(&p->stage, round);
        double start = cli_now_us(), used = cli_processor_us();
        cli_for_each(arguments->threads, bands, "bands", shade_band, p);
        cli_keep_best(&p->stats.ns_per_invocation, (cli_now_us() - start) * 1e3 / (double)count);
        cli_keep_best(&p->stats.processor_ns_per_invocation,
                      (cli_processor_us() - used) * 1e3 / (double)count);
    }
}

/* ---- Setting up ---- */

/* Takes the picture's size out of the sizes, and leaves those of buffers, which have a name. */
static int take_size(cli_list *sizes, surface *s)
{
    uint32_t extents[3] = {DEFAULT_WIDTH, DEFAULT_HEIGHT};
    size_t named = 0;
    for (size_t i = 0; i < sizes->count; i++) {
        if (strchr(sizes->items[i], '='))
            sizes->items[named++] = sizes->items[i];
        else if (data_parse_extents(sizes->items[i], extents) != 2 || extents[0] > MAX_EXTENT ||
                 extents[1] > MAX_EXTENT)
            return cli_error(CLI_WRONG_CALL, "--size: expected WxH, each from 1 to %d, found '%s'",
                             MAX_EXTENT, sizes->items[i]);
    }
    sizes->count = named;
    s->width = extents[0];
    s->height = extents[1];
    return CLI_SUCCESS;
}

/* The planes of a quad that fills the picture. An input that is not set runs from 0 to 1 across
 * it, as a texture coordinate does. */
static void set_planes(picture *p, const bool *is_set)
{
    const double records[FRAGMENT_RECORDS][4] = {
        {0, 0, 0, 1}, {1.0 / p->surface.width}, {0, 1.0 / p->surface.height}};
    stage *s = &p->stage;
    for (uint32_t i = 0; i < s->info.variable_count; i++) {
        const gll_variable *input = &s->variables[i];
        if (is_set[i] || !stage_slot_is(s, input->slot, STAGE_INPUTS))
            continue;
        if (input->built_in == GLL_BUILT_IN_FrontFacing)
            stage_put(s, input, FRAGMENT_VALUES, (double[]){1}, 1);
        for (unsigned record = 0; scalar_is_float(input->scalar) && record < FRAGMENT_RECORDS;
             record++)
            stage_put(s, input, record, records[record], 4);
    }
    fragment_set_position(s, FRAGMENT_VALUES, (gll_position){.z = 0.5f, .inverse_w = 1});
    fragment_set_position(s, FRAGMENT_STEPS_X, (gll_position){0});
    fragment_set_position(s, FRAGMENT_STEPS_Y, (gll_position){0});
}

static int set_variables(const cli_arguments *arguments, picture *p)
{
    /* The names that Shadertoy, The Book of Shaders and GLSL Sandbox give the picture's size. */
    static const char *const resolutions[] = {"iResolution", "u_resolution", "resolution"};
    stage *s = &p->stage;
    for (size_t i = 0; i < sizeof resolutions / sizeof *resolutions; i++)
        stage_put(s, stage_find(s, STAGE_UNIFORMS, resolutions[i]), 0,
                  (double[]){p->surface.width, p->surface.height, 1}, 3);

    stage_reserve(s, FRAGMENT_RECORDS);
    bool *is_set = must_allocate(s->info.variable_count, sizeof *is_set);
    int status = data_fill(arguments, s, 1, is_set);
    set_planes(p, is_set);
    free(is_set);
    return status;
}

/* ---- The whole command ---- */

static int draw_picture(const cli_arguments *arguments, const cli_input *input, picture *p)
{
    int status = textures_compile_input(arguments, input, &p->stage, &p->stats);
    if (status != CLI_SUCCESS)
        return status;
    if (!fragment_find_colour(&p->stage))
        return cli_error(CLI_BAD_INPUT, "%s: expected a fragment shader that writes a colour",
                         input->name);
    cli_output *output = NULL;
    status = set_variables(arguments, p);
    if (status == CLI_SUCCESS && arguments->compared)
        status = compare_read(arguments, p->surface.width, p->surface.height, &p->expected);
    if (status == CLI_SUCCESS && arguments->output)
        status = cli_output_plan(arguments->output, input->name, &output);
    if (status != CLI_SUCCESS)
        return status;
    data_warn_of_empty_buffers(&p->stage, input);

    shade_picture(arguments, p);
    if (p->has_failed)
        return cli_report(input, &p->error);
    if (arguments->stats)
        cli_print_stats(input, &p->stats);
    if (output)
        status = png_file_write(output, p->surface.width, p->surface.height, p->surface.pixels);
    if (status == CLI_SUCCESS && output)
        status = cli_publish_outputs();
    if (status == CLI_SUCCESS && arguments->compared)
        status = compare_pixels(arguments, &p->expected, p->surface.pixels);
    return status;
}

int cli_render(const cli_arguments *arguments)
{
    cli_arguments as_fragment = *arguments;
    if (arguments->inputs.count != 1 || !(arguments->output || arguments->compared))
        return cli_error(CLI_WRONG_CALL,
                         "render: expected one fragment shader, and -o OUT.png or --compare");
    if (as_fragment.options.stage == GLL_STAGE_UNKNOWN)
        as_fragment.options.stage = GLL_STAGE_FRAGMENT;
    as_fragment.glsl_flags |= GLL_GLSL_SHADERTOY;
    as_fragment.options.tiles = &fragment_tiles;
    picture p = {0};
    int status = take_size(&as_fragment.sizes, &p.surface);
    if (status != CLI_SUCCESS)
        return status;

    cli_input input;
    if (!cli_read(arguments->inputs.items[0], GLL_MAX_INPUT_SIZE, &input))
        return CLI_BAD_INPUT;
    status = draw_picture(&as_fragment, &input, &p);
    stage_close(&p.stage);
    free(p.surface.pixels);
    free(p.expected.pixels);
    cli_input_free(&input);
    return status;
}
