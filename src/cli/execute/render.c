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

#include <png.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 640,
    DEFAULT_HEIGHT = 360,
    MAX_EXTENT = 1 << 14,
    /* Pixels go in tiles, since neighbours in both directions tend to take the same branches. */
    TILE = 8,
};

typedef struct picture {
    stage stage;
    cli_stats stats;
    const gll_variable *colour;
    uint32_t width;
    uint32_t height;
    pixel *pixels;     /* from the top row down */
    png_file expected; /* with --compare */
    bool *is_set; /* by slot: the command line gave this input its value, which the stage holds */
    atomic_bool has_failed;
    gll_error error;
} picture;

/* ---- Shading ---- */

/* A band is TILE rows, and its invocations run through one tile after another. */
static void locate(size_t band, size_t invocation, size_t *x, size_t *y)
{
    *x = invocation / (TILE * TILE) * TILE + invocation % TILE;
    *y = band * TILE + invocation / TILE % TILE;
}

/* An input that is neither built in nor set runs from 0 to 1 across the picture, as the texture
 * coordinate of a quad that fills the screen does. */
static void fill_input(const picture *p, stage *s, const gll_variable *input, size_t band,
                       size_t count)
{
    bool is_coordinate = input->built_in == GLL_BUILT_IN_FragCoord;
    bool is_facing = input->built_in == GLL_BUILT_IN_FrontFacing;
    size_t stride = s->slots[input->slot].stride;
    for (size_t i = 0; i < count; i++) {
        size_t x, y;
        locate(band, i, &x, &y);
        double coordinate[] = {0, 0, 0.5, 1};
        fragment_locate(s, x, y, p->height, coordinate);
        if (p->is_set[input->slot])
            memcpy((char *)s->buffers[input->slot].data + i * stride,
                   p->stage.buffers[input->slot].data, stride);
        else if (is_coordinate)
            stage_put(s, input, i, coordinate, 4);
        else if (is_facing)
            stage_put(s, input, i, (double[]){1}, 1);
        else if (scalar_is_float(input->scalar))
            stage_put(s, input, i, (double[]){(x + 0.5) / p->width, (y + 0.5) / p->height, 0, 1},
                      4);
    }
}

static void keep_colours(picture *p, const stage *s, size_t band, size_t count)
{
    const uint32_t *discarded = fragment_discarded(s);
    for (size_t i = 0; i < count; i++) {
        size_t x, y;
        locate(band, i, &x, &y);
        if (x < p->width && y < p->height && !(discarded && discarded[i]))
            p->pixels[(p->height - 1 - y) * p->width + x] = fragment_get_pixel(s, p->colour, i);
    }
}

static void shade_band(void *context, size_t band)
{
    picture *p = context;
    if (p->has_failed)
        return;
    uint32_t count = (p->width + TILE - 1) / TILE * TILE * TILE;
    stage s = stage_fork(&p->stage);
    stage_reserve(&s, count);
    for (uint32_t i = 0; i < s.info.variable_count; i++)
        if (stage_slot_is(&s, s.variables[i].slot, STAGE_INPUTS))
            fill_input(p, &s, &s.variables[i], band, count);
    fragment_cover_samples(&s, count);

    gll_error error = {.size = sizeof error};
    if (stage_run(&s, (gll_dispatch){.invocations = count}, &error) == GLL_OK)
        keep_colours(p, &s, band, count);
    else if (!atomic_exchange(&p->has_failed, true))
        p->error = error;
    stage_close(&s);
}

/* ---- Setting up ---- */

/* Takes the picture's size out of the sizes, and leaves those of buffers, which have a name. */
static int take_size(cli_list *sizes, picture *p)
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
    p->width = extents[0];
    p->height = extents[1];
    return CLI_SUCCESS;
}

static int set_variables(const cli_arguments *arguments, picture *p)
{
    /* The names that Shadertoy, The Book of Shaders and GLSL Sandbox give the picture's size. */
    static const char *const resolutions[] = {"iResolution", "u_resolution", "resolution"};
    stage *s = &p->stage;
    for (size_t i = 0; i < sizeof resolutions / sizeof *resolutions; i++)
        stage_put(s, stage_find(s, STAGE_UNIFORMS, resolutions[i]), 0,
                  (double[]){p->width, p->height, 1}, 3);

    stage_reserve(s, 1);
    p->is_set = must_allocate(s->info.slot_count, sizeof *p->is_set);
    return data_fill(arguments, s, 1, p->is_set);
}

/* ---- The whole command ---- */

static int write_png(const picture *p, cli_output *output)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = p->width,
        .height = p->height,
        .format = PNG_FORMAT_RGBA,
    };
    FILE *stream;
    int status = cli_output_open(output, &stream);
    if (status != CLI_SUCCESS)
        return status;
    if (!png_image_write_to_stdio(&image, stream, false, p->pixels, 0, NULL) && !ferror(stream))
        status = cli_error(CLI_BAD_INPUT, "cannot encode the picture: %s", image.message);
    status = cli_output_close(output, status);
    return status == CLI_SUCCESS ? cli_publish_outputs() : status;
}

static int draw_picture(const cli_arguments *arguments, const cli_input *input, picture *p)
{
    int status = textures_compile_input(arguments, input, &p->stage, &p->stats);
    if (status != CLI_SUCCESS)
        return status;
    gll_stage kind = p->stage.info.stage;
    p->colour = fragment_find_colour(&p->stage);
    if (!p->colour || (kind != GLL_STAGE_FRAGMENT && kind != GLL_STAGE_UNKNOWN))
        return cli_error(CLI_BAD_INPUT, "%s: expected a fragment shader that writes a colour",
                         input->name);
    cli_output *output = NULL;
    status = set_variables(arguments, p);
    if (status == CLI_SUCCESS && arguments->compared)
        status = compare_read(arguments, p->width, p->height, &p->expected);
    if (status == CLI_SUCCESS && arguments->output)
        status = cli_output_plan(arguments->output, input->name, &output);
    if (status != CLI_SUCCESS)
        return status;
    data_warn_of_empty_buffers(&p->stage, input);

    size_t count = (size_t)p->width * p->height;
    p->pixels = must_allocate(count, sizeof *p->pixels);
    for (uint32_t round = 0; round < arguments->repeat && !p->has_failed; round++) {
        if (arguments->repeat > 1)
            stage_start_round(&p->stage, round);
        double start = cli_now_us();
        cli_for_each(arguments->threads, (p->height + TILE - 1) / TILE, "bands", shade_band, p);
        cli_keep_best(&p->stats.ns_per_invocation, (cli_now_us() - start) * 1e3 / (double)count);
    }
    if (p->has_failed)
        return cli_report(input, &p->error);
    if (arguments->stats)
        cli_print_stats(input, &p->stats);
    if (output)
        status = write_png(p, output);
    if (status == CLI_SUCCESS && arguments->compared)
        status = compare_pixels(arguments, &p->expected, p->pixels);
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
    picture p = {0};
    int status = take_size(&as_fragment.sizes, &p);
    if (status != CLI_SUCCESS)
        return status;

    cli_input input;
    if (!cli_read(arguments->inputs.items[0], GLL_MAX_INPUT_SIZE, &input))
        return CLI_BAD_INPUT;
    status = draw_picture(&as_fragment, &input, &p);
    stage_close(&p.stage);
    free(p.pixels);
    free(p.expected.pixels);
    free(p.is_set);
    cli_input_free(&input);
    return status;
}
