/* The public entry points: each learns about a kernel, from a program's reflection or from a code
 * object, and launches it. */
#include "glsl-lower/simulator.h"

#include "backend/amdgpu/sim/object.h"
#include "backend/amdgpu/sim/wave.h"
#include "util/sized.h"
#include "util/text.h"

/* Along one axis. The code may count on this, to spare a clamp of each index. */
enum { MOST_INVOCATIONS = 1 << 27 };

typedef struct run_request {
    const gll_program *program;
    const gll_dispatch *dispatch;
} run_request;

/* A chip's name starts with its generation's. */
static sim_chip chip_named(gll_job *job, const char *target)
{
    static const char *const names[SIM_CHIP_COUNT] = {"gfx6", "gfx8", "gfx9"};
    for (sim_chip chip = 0; chip < SIM_CHIP_COUNT; chip++)
        if (util_starts_with(target, names[chip]))
            return chip;
    gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
             "the simulator runs programs for gfx6, gfx8 and gfx9, and this one is for %s", target);
}

/* As much of the interface as a dispatch is checked against. */
static ir_interface reflect(gll_job *job, const gll_program *program, const gll_program_info *info)
{
    ir_interface interface = {.works_together = info->works_together,
                              .writes_memory = info->writes_memory};
    memcpy(interface.group_size, info->group_size, sizeof info->group_size);
    for (uint32_t index = 0; index < info->slot_count; index++) {
        gll_slot slot = {.size = sizeof slot};
        gll_program_get_slot(program, index, &slot);
        util_push(job->scratch, &interface.slots, slot);
    }
    return interface;
}

static void check_grid(gll_job *job, const ir_launch *launch, const uint32_t group_size[3])
{
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned long long invocations = (uint64_t)launch->groups[axis] * group_size[axis];
        if (invocations > MOST_INVOCATIONS)
            gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                     "the dispatch has %llu invocations along %c, and the limit is %d", invocations,
                     "xyz"[axis], MOST_INVOCATIONS);
    }
}

static void run(gll_job *job, void *context)
{
    const run_request *request = context;
    gll_program_info info = {.size = sizeof info};
    if (!request->dispatch || gll_program_get_info(request->program, &info) != GLL_OK)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the program or the dispatch is null");
    sim_kernel kernel = {
        .chip = chip_named(job, info.target),
        .code = info.code,
        .code_bytes = info.code_bytes,
        .vector_registers = info.vector_registers,
        .scalar_registers = info.scalar_registers,
        .slot_count = info.slot_count,
        .group_size = {info.group_size[0], info.group_size[1], info.group_size[2]},
        .shared_bytes = info.shared_bytes,
        .scratch_bytes = info.scratch_bytes,
    };
    ir_interface interface = reflect(job, request->program, &info);
    ir_launch launch = gll_ir_resolve_dispatch(job, &interface, request->dispatch);
    launch.is_hostile = info.flags & GLL_SELF_CHECK;
    check_grid(job, &launch, info.group_size);
    gll_error error = {.size = sizeof error};
    if (gll_program_check_textures(request->program, launch.buffers, info.slot_count, &error))
        gll_fail_with(job, &error);
    gll_sim_launch(job, &kernel, &launch);
}

gll_status gll_simulator_run(const gll_program *program, const gll_dispatch *dispatch,
                             gll_error *error)
{
    run_request request = {program, dispatch};
    return gll_job_run_once(0, run, &request, error);
}

typedef struct object_request {
    sim_bytes file;
    const gll_dispatch *dispatch;
} object_request;

/* An object tells only how many slots it has. */
static ir_interface outline(gll_job *job, const sim_kernel *kernel, const gll_dispatch *dispatch)
{
    gll_dispatch given;
    UTIL_TAKE_SIZED(job, &given, dispatch);
    if (given.buffer_count < kernel->slot_count)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "buffers: expected one for each of %u slots, found %zu", kernel->slot_count,
                 given.buffer_count);
    ir_interface interface = {.works_together = kernel->shared_bytes > 0};
    memcpy(interface.group_size, kernel->group_size, sizeof kernel->group_size);
    for (uint32_t index = 0; index < kernel->slot_count; index++) {
        gll_slot slot = {.name = gll_arena_format(job->scratch, "slot %u", index)};
        util_push(job->scratch, &interface.slots, slot);
    }
    return interface;
}

static void run_object(gll_job *job, void *context)
{
    const object_request *request = context;
    if (!request->file.data || !request->dispatch)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the code object or the dispatch is null");
    sim_kernel kernel = gll_sim_load(job, request->file);
    ir_interface interface = outline(job, &kernel, request->dispatch);
    ir_launch launch = gll_ir_resolve_dispatch(job, &interface, request->dispatch);
    check_grid(job, &launch, kernel.group_size);
    gll_sim_launch(job, &kernel, &launch);
}

gll_status gll_simulator_run_hsaco(const void *bytes, size_t size, const gll_dispatch *dispatch,
                                   gll_error *error)
{
    object_request request = {{bytes, size}, dispatch};
    return gll_job_run_once(0, run_object, &request, error);
}
