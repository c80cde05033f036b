/* Shading tiles. All that can be checked is checked once, so that a tile only fills in a launch. */
#include "api/tiler.h"

#include "ir/format.h"

/* ---- For each draw ---- */

#define REFUSE(job, ...) gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, __VA_ARGS__)

static gll_buffer bind_surface(gll_job *job, gll_tiler *tiler, const gll_draw *draw,
                               const gll_slot *slot)
{
    bool is_depth = slot->location < 0;
    gll_surface surface = is_depth ? draw->depth : draw->colours[slot->location];
    const char *name =
        is_depth ? "depth" : gll_arena_format(job->scratch, "colours[%d]", slot->location);
    uint32_t unit = ir_texel_unit(gll_ir_find_texture_format(slot->image_format));
    uint32_t row = draw->width * slot->stride, pitch = surface.pitch ? surface.pitch : row;
    if (pitch < row || pitch % unit)
        REFUSE(job, "gll_draw.%s.pitch: expected a multiple of %u that is %u or more, found %u",
               name, unit, row, pitch);
    unsigned long long needed = (uint64_t)pitch * (draw->height - 1) + row;
    if (surface.memory.size < needed)
        REFUSE(job, "gll_draw.%s: %ux%u pixels of %s need %llu bytes, but its memory has %zu", name,
               draw->width, draw->height, slot->image_format, needed, surface.memory.size);
    tiler->tile.pitches[is_depth ? IR_DEPTH_SURFACE : slot->location] = pitch / unit;
    return (gll_buffer){surface.memory.data, (size_t)needed};
}

static void bind_buffers(gll_job *job, gll_tiler *tiler, const gll_draw *draw)
{
    const ir_interface *interface = tiler->program->interface;
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const gll_slot *slot = &interface->slots.items[i];
        if (slot->kind == GLL_SLOT_SURFACE)
            tiler->buffers[i] = bind_surface(job, tiler, draw, slot);
        else if (slot->kind == GLL_SLOT_INPUT || slot->kind == GLL_SLOT_TILE)
            tiler->buffers[i] = (gll_buffer){0};
        else if (draw->buffers && i < draw->buffer_count)
            tiler->buffers[i] = draw->buffers[i];
        else
            REFUSE(job, "gll_draw.buffers: there is none for slot %u, '%s'", i, slot->name);
    }
    tiler->buffers[interface->tiling->tile_slot] = (gll_buffer){&tiler->tile, sizeof tiler->tile};
}

/* gll_program_run would read such values from a copy, for which the workspace has no room. */
static void refuse_overlaps(gll_job *job, const gll_tiler *tiler, const gll_buffer *resolved)
{
    const ir_interface *interface = tiler->program->interface;
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        if (resolved[i].data != tiler->buffers[i].data)
            REFUSE(job, "the buffer for '%s' overlaps one that the shader writes",
                   interface->slots.items[i].name);
    }
}

typedef struct start_request {
    const gll_program *program;
    const gll_draw *draw;
    gll_buffer workspace;
    gll_tiler *tiler;
} start_request;

static void start(gll_job *job, void *context)
{
    start_request *request = context;
    const gll_program *program = request->program;
    const ir_interface *interface = program->interface;
    gll_draw draw;
    UTIL_TAKE_SIZED(job, &draw, request->draw);
    if (!interface->tiling)
        REFUSE(job, "the program was compiled without gll_options.tiles");
    if (request->workspace.size < api_tiler_bytes(program))
        REFUSE(job, "the workspace has %zu bytes, and the program needs %zu",
               request->workspace.size, api_tiler_bytes(program));
    if (draw.width - 1 >= GLL_MAX_TEXTURE_SIZE || draw.height - 1 >= GLL_MAX_TEXTURE_SIZE)
        REFUSE(job, "gll_draw: expected a width and a height from 1 to %d, found %ux%u",
               GLL_MAX_TEXTURE_SIZE, draw.width, draw.height);
    if (program->target->kind == GLL_TARGET_X86)
        gll_backend_require_host(job, &program->code);

    char *bytes = request->workspace.data;
    gll_tiler *tiler = (gll_tiler *)(bytes + -(uintptr_t)bytes % alignof(gll_tiler));
    *tiler = (gll_tiler){program, draw.width, .tile.picture_height = draw.height};
    memset(tiler->full_coverage, 0xff, sizeof tiler->full_coverage);
    bind_buffers(job, tiler, &draw);

    gll_dispatch dispatch = {sizeof dispatch, tiler->buffers, interface->slots.count,
                             .loop_budget = draw.loop_budget};
    tiler->launch = gll_ir_resolve_dispatch(job, interface, &dispatch);
    refuse_overlaps(job, tiler, tiler->launch.buffers);
    gll_ir_check_textures(job, interface, tiler->buffers);
    tiler->launch.buffers = tiler->buffers;
    tiler->launch.is_hostile = program->flags & GLL_SELF_CHECK;
    request->tiler = tiler;
}

gll_status gll_tiler_start(const gll_program *program, const gll_draw *draw, gll_buffer workspace,
                           gll_tiler **tiler, gll_error *error)
{
    if (tiler)
        *tiler = NULL;
    if (!program || !draw || !workspace.data || !tiler)
        return gll_api_null_argument(error, __func__);
    start_request request = {program, draw, workspace, NULL};
    gll_status status = gll_job_run_once(program->job->memory_limit, start, &request, error);
    *tiler = request.tiler;
    return status;
}

/* ---- For each tile ---- */

static uint32_t cut_off(uint32_t start, uint32_t length, uint32_t end)
{
    return start < end ? UTIL_MIN(length, end - start) : 0;
}

/* A launch has one group at least, so an empty tile becomes a block with nothing covered. */
static gll_status aim_launch(gll_tiler *tiler, const gll_tile *tile, gll_error *error)
{
    if (tile->width > GLL_MAX_TILE_SIZE || tile->height > GLL_MAX_TILE_SIZE)
        return gll_error_set(error, GLL_ERROR_ARGUMENT,
                             "gll_tile: expected a width and a height of %d at most, found %ux%u",
                             GLL_MAX_TILE_SIZE, tile->width, tile->height);
    const ir_interface *interface = tiler->program->interface;
    const ir_tiling *tiling = interface->tiling;
    uint32_t width = cut_off(tile->x, tile->width, tiler->picture_width);
    uint32_t height = cut_off(tile->y, tile->height, tiler->tile.picture_height);
    uint32_t group_height = tiling->block_height * UTIL_MAX(tiler->program->code.interleave, 1u);
    tiler->tile.x = tile->x;
    tiler->tile.y = tile->y;
    tiler->tile.width = width;
    tiler->tile.is_full = !tile->coverage && width && height && width % tiling->block_width == 0 &&
                          height % group_height == 0;

    const uint64_t *coverage = tile->coverage ? tile->coverage : tiler->full_coverage;
    size_t record = interface->slots.items[tiling->plane_slot].stride;
    tiler->buffers[tiling->coverage_slot] =
        (gll_buffer){(void *)coverage, height * sizeof *coverage};
    tiler->buffers[tiling->plane_slot] = (gll_buffer){(void *)tile->planes, 3 * record};

    ir_launch *launch = &tiler->launch;
    launch->groups[0] = (UTIL_MAX(width, 1u) - 1) / tiling->block_width + 1;
    launch->groups[1] = (UTIL_MAX(height, 1u) - 1) / group_height + 1;
    launch->group_count = (uint64_t)launch->groups[0] * launch->groups[1];
    launch->invocations = launch->groups[0] * interface->subgroup_size;
    return GLL_OK;
}

static gll_dispatch dispatch_of(const gll_tiler *tiler)
{
    const ir_launch *launch = &tiler->launch;
    return (gll_dispatch){
        sizeof(gll_dispatch), launch->buffers, tiler->program->interface->slots.count,
        .groups = {launch->groups[0], launch->groups[1]}, .loop_budget = launch->loop_budget};
}

static void report_loop_budget(gll_job *job, void *launch)
{
    gll_ir_fail_loop_budget(job, launch);
}

gll_status gll_tiler_shade(gll_tiler *tiler, const gll_tile *tile, gll_error *error)
{
    if (!tiler || !tile || !tile->planes)
        return gll_api_null_argument(error, __func__);
    gll_status status = aim_launch(tiler, tile, error);
    if (status != GLL_OK)
        return status;
    const gll_program *program = tiler->program;
    if (program->target->kind != GLL_TARGET_X86) {
        gll_dispatch dispatch = dispatch_of(tiler);
        return gll_program_run(program, &dispatch, error);
    }
    if (gll_backend_call(&program->code, &tiler->launch,
                         tiler->buffers + program->interface->slots.count))
        return GLL_OK;
    return gll_job_run_once(0, report_loop_budget, &tiler->launch, error);
}

gll_status gll_tiler_get_dispatch(gll_tiler *tiler, const gll_tile *tile, gll_dispatch *dispatch,
                                  gll_error *error)
{
    if (!tiler || !tile || !tile->planes || !dispatch)
        return gll_api_null_argument(error, __func__);
    gll_status status = aim_launch(tiler, tile, error);
    if (status != GLL_OK)
        return status;
    gll_dispatch ours = dispatch_of(tiler);
    if (!UTIL_WRITE_SIZED(dispatch, &ours))
        return gll_error_set(error, GLL_ERROR_ARGUMENT,
                             "gll_dispatch.size is %zu: set it to sizeof(gll_dispatch)",
                             dispatch->size);
    return GLL_OK;
}
