/* What every target does to start a run: check the dispatch, and ready fresh memory. */
#include "ir/interface.h"
#include "util/sized.h"

/* Outputs do not count, since an invocation stores them after its last read. */
static bool overlaps_written_memory(const ir_interface *interface, const gll_buffer *buffers,
                                    gll_buffer values)
{
    uintptr_t start = (uintptr_t)values.data;
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const gll_slot *slot = &interface->slots.items[i];
        uintptr_t other = (uintptr_t)buffers[i].data;
        if (slot->is_written && slot->binding >= 0 && start < other + buffers[i].size &&
            other < start + values.size)
            return true;
    }
    return false;
}

static void require_whole_words(gll_job *job, const ir_interface *interface,
                                const gll_buffer *buffers)
{
    util_for_each (slot, &interface->word_slots) {
        if (buffers[*slot].size % 4)
            gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                     "the buffer for '%s' has %zu bytes; after int16 or fp16 it needs whole words",
                     interface->slots.items[*slot].name, buffers[*slot].size);
    }
}

static const gll_buffer *resolve_buffers(gll_job *job, const ir_interface *interface,
                                         const gll_dispatch *dispatch)
{
    uint32_t count = interface->slots.count;
    size_t given = dispatch->buffers ? dispatch->buffer_count : 0;
    if (given < count)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "buffers: expected one for each of %u slots, found %zu", count, given);

    gll_buffer *buffers = UTIL_NEW_ARRAY(job->scratch, gll_buffer, count);
    for (uint32_t i = 0; i < count; i++) {
        gll_buffer buffer = dispatch->buffers[i];
        if (!buffer.data && buffer.size > 0)
            gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                     "the buffer for '%s' has a size but no data", interface->slots.items[i].name);
        if (buffer.size > GLL_MAX_BUFFER_SIZE)
            gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                     "the buffer for '%s' has %zu bytes; the limit is %zu",
                     interface->slots.items[i].name, buffer.size, GLL_MAX_BUFFER_SIZE);
        buffers[i] = buffer;
        if (interface->writes_memory && ir_slot_holds_values(&interface->slots.items[i]) &&
            overlaps_written_memory(interface, dispatch->buffers, buffer))
            buffers[i].data = util_duplicate(job->scratch, buffer.data, buffer.size);
    }
    require_whole_words(job, interface, buffers);
    return buffers;
}

/* The members of a group that work together all go round a loop before the first has spent its
 * budget, so they share the default. */
static uint32_t default_loop_budget(const ir_interface *interface)
{
    enum { SHARE = 8 };
    const uint32_t *size = interface->group_size;
    if (!interface->works_together)
        return GLL_DEFAULT_LOOP_BUDGET;
    return GLL_DEFAULT_LOOP_BUDGET / ((size[0] * size[1] * size[2] + SHARE - 1) / SHARE);
}

static void resolve_grid(gll_job *job, const uint32_t group_size[3], const gll_dispatch *dispatch,
                         ir_launch *launch)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->groups[axis] = UTIL_MAX(dispatch->groups[axis], 1u);
        if ((uint64_t)launch->groups[axis] * group_size[axis] > UINT32_MAX)
            gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                     "%u groups of %u along %c: the limit is %u invocations", launch->groups[axis],
                     group_size[axis], "xyz"[axis], UINT32_MAX);
    }
    if (dispatch->groups[0] == 0 && dispatch->invocations > 0)
        launch->groups[0] = (dispatch->invocations - 1) / group_size[0] + 1;

    uint64_t width = (uint64_t)launch->groups[0] * group_size[0];
    launch->invocations =
        (uint32_t)(dispatch->invocations ? UTIL_MIN(width, dispatch->invocations) : width);
}

ir_launch gll_ir_resolve_dispatch(gll_job *job, const ir_interface *interface,
                                  const gll_dispatch *dispatch)
{
    gll_dispatch given;
    UTIL_TAKE_SIZED(job, &given, dispatch);
    ir_launch launch = {
        .buffers = resolve_buffers(job, interface, &given),
        .first_group = given.first_group,
        .loop_budget = given.loop_budget ? given.loop_budget : default_loop_budget(interface),
    };
    resolve_grid(job, interface->group_size, &given, &launch);
    if (ir_has_derivative_group(interface->settings) &&
        launch.invocations % interface->group_size[0])
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "invocations: a shader with derivative groups runs in whole groups of %u along x",
                 interface->group_size[0]);

    uint64_t total;
    if (__builtin_mul_overflow((uint64_t)launch.groups[0] * launch.groups[1],
                               (uint64_t)launch.groups[2], &total))
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE, "the dispatch has 2^64 groups or more");
    if (given.first_group > total || given.group_count > total - given.first_group)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "the range of groups ends past the %llu that the dispatch has",
                 (unsigned long long)total);
    launch.group_count = given.group_count ? given.group_count : total - given.first_group;
    return launch;
}

void gll_ir_fill_with_garbage(gll_buffer memory)
{
    uint8_t *bytes = memory.data;
    for (size_t i = 0; i < memory.size; i++)
        bytes[i] = (uint8_t)((uint32_t)(i + 1) * 0x9e3779b1u >> 24 | 1);
}

void gll_ir_refresh(const ir_launch *launch, gll_buffer memory)
{
    if (launch->is_hostile)
        gll_ir_fill_with_garbage(memory);
    else
        memset(memory.data, 0, memory.size);
}

void gll_ir_fail_loop_budget(gll_job *job, const ir_launch *launch)
{
    gll_fail(job, GLL_ERROR_LOOP_BUDGET, GLL_NOWHERE,
             "the shader was stopped after %u loop iterations; if it needs more, raise "
             "--loop-budget (gll_dispatch.loop_budget)",
             launch->loop_budget);
}
