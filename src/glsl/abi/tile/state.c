/* Checks what gll_options says of tiles, and chooses the shape of a block. */
#include "glsl/abi/tile/tile.h"
#include "util/sized.h"

#define REFUSE(job, ...)                                                                           \
    gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "gll_tile_state." __VA_ARGS__)

static const ir_format *find_format(gll_job *job, const char *field, const char *name)
{
    const ir_format *format = name ? gll_ir_find_texture_format(name) : NULL;
    if (name && !format)
        REFUSE(job, "%s: unknown format '%.100s'; did you mean '%s'?", field, name,
               gll_ir_nearest_texture_format(name));
    return format;
}

static tile_state read_state(gll_job *job, const gll_tile_state *theirs)
{
    gll_tile_state given;
    UTIL_TAKE_SIZED(job, &given, theirs);
    tile_state state = {.depth_test = given.depth_test,
                        .keeps_depth = given.keeps_depth,
                        .is_top_down = given.is_top_down,
                        .skips_to_first_output = given.skips_to_first_output};
    for (unsigned i = 0; i < GLL_MAX_COLOURS; i++)
        state.formats[i] = find_format(job, "colours", given.colours[i]);
    const ir_format *depth = state.formats[IR_DEPTH_SURFACE] =
        find_format(job, "depth", given.depth);
    if (depth && (ir_channel_count(depth) != 1 || ir_colour_base(depth) != IR_FLOAT))
        REFUSE(job, "depth: expected a format of one real number, such as 'depth32f', found '%s'",
               depth->name);
    if ((unsigned)given.depth_test > GLL_COMPARE_NEVER)
        REFUSE(job, "depth_test: there is no such comparison");
    return state;
}

tile_state gll_abi_choose_tiling(const ir_shader *shader, const gll_tile_state *state,
                                 ir_interface *interface)
{
    gll_job *job = shader->job;
    if (shader->stage != GLL_STAGE_FRAGMENT && shader->stage != GLL_STAGE_UNKNOWN)
        gll_fail(job, GLL_ERROR_INVALID, GLL_NOWHERE,
                 "expected a fragment shader, since no other can shade pixels");

    /* A square, or else twice as wide as high. */
    uint32_t lanes = interface->subgroup_size, height = 1u << util_highest_bit(lanes) / 2;
    interface->tiling = UTIL_NEW(job->arena, ir_tiling);
    interface->tiling->block_width = lanes / height;
    interface->tiling->block_height = height;
    interface->group_size[0] = lanes;
    interface->group_size[1] = interface->group_size[2] = 1;
    return read_state(job, state);
}
