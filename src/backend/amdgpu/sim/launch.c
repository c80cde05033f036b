/* The driver's part: builds descriptors, starts waves as docs/amdgpu.md or a code object's
 * descriptor says, and runs them. */

#include "backend/amdgpu/sim/wave.h"

/* Region 0 stays unmapped. */
enum { TABLE_REGION = 1, SCRATCH_REGION, FIRST_SLOT_REGION };

typedef struct launch_table {
    uint32_t group_counts[4];
    uint32_t scratch[4];
    uint32_t slots[][4];
} launch_table;

typedef struct launch {
    sim_device device;
    sim_entry entry;
    const launch_table *table;
    uint32_t scratch_descriptor[4];
    sim_wave *waves;
    uint32_t wave_count;
    uint32_t wave_scratch_bytes;
    size_t wave_vector_bytes;
} launch;

static void describe(uint32_t *words, uint32_t region, size_t size)
{
    enum { XYZW_AS_32_BIT_FLOATS = 0x27fac };
    words[1] = region;
    words[2] = (uint32_t)size;
    words[3] = XYZW_AS_32_BIT_FLOATS;
}

static void describe_scratch(uint32_t *words, sim_chip chip)
{
    words[1] = SCRATCH_REGION | 1u << 31;
    words[2] = UINT32_MAX;
    words[3] = sim_scratch_format(chip);
}

static sim_entry entry_of(const sim_kernel *kernel)
{
    if (kernel->is_from_object)
        return kernel->entry;
    return (sim_entry){
        .direct_slots = 3,
        .local_ids = kernel->group_size[2] > 1   ? 3
                     : kernel->group_size[1] > 1 ? 2
                                                 : 1,
        .scratch_descriptor = SIM_ABSENT,
        .table = 12,
        .group_ids = {14, 15, 16},
        .scratch_offset = kernel->scratch_bytes ? 17 : SIM_ABSENT,
    };
}

static gll_buffer new_region(gll_job *job, size_t size)
{
    return (gll_buffer){util_allocate(job->scratch, size), size};
}

static void map_memory(launch *l)
{
    gll_job *job = l->device.job;
    uint32_t slot_count = l->device.kernel->slot_count;
    size_t described = UTIL_MAX(slot_count, l->entry.direct_slots);
    gll_buffer *regions = UTIL_NEW_ARRAY(job->scratch, gll_buffer, FIRST_SLOT_REGION + slot_count);
    regions[TABLE_REGION] = new_region(job, sizeof(launch_table) + sizeof(uint32_t[4]) * described);
    regions[SCRATCH_REGION] = new_region(job, (size_t)l->wave_scratch_bytes * l->wave_count);

    launch_table *table = regions[TABLE_REGION].data;
    memcpy(table->group_counts, l->device.dispatch->groups, sizeof l->device.dispatch->groups);
    describe_scratch(l->scratch_descriptor, l->device.kernel->chip);
    if (!l->device.kernel->is_from_object)
        memcpy(table->scratch, l->scratch_descriptor, sizeof table->scratch);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        gll_buffer *region = &regions[FIRST_SLOT_REGION + slot];
        *region = l->device.dispatch->buffers[slot];
        describe(table->slots[slot], FIRST_SLOT_REGION + slot, region->size);
    }
    l->table = table;
    l->device.regions = regions;
    l->device.region_count = FIRST_SLOT_REGION + slot_count;
    l->device.lds = new_region(job, l->device.kernel->shared_bytes);
}

/* Gives each lane its local ID, and returns the lanes that have an invocation. */
static uint64_t start_lanes(const launch *l, sim_wave *wave, uint32_t first, uint32_t group_x)
{
    const uint32_t *size = l->device.kernel->group_size;
    unsigned dimensions = UTIL_MIN(l->entry.local_ids, 3);
    uint32_t id[3] = {first % size[0], first / size[0] % size[1], first / size[0] / size[1]};
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < SIM_LANES && id[2] < size[2]; lane++) {
        uint64_t global_x = (uint64_t)group_x * size[0] + id[0];
        if (global_x < l->device.dispatch->invocations)
            lanes |= (uint64_t)1 << lane;
        for (unsigned axis = 0; axis < dimensions; axis++)
            wave->vectors[axis][lane] = id[axis];
        for (unsigned axis = 0; ++id[axis] == size[axis] && axis < 2; axis++)
            id[axis] = 0;
    }
    gll_sim_preload(wave, SIM_FIRST_VGPR, dimensions);
    return lanes;
}

static void give(sim_wave *wave, int first, const void *words, unsigned count)
{
    if (first == SIM_ABSENT)
        return;
    memcpy(wave->scalars + first, words, count * sizeof *wave->scalars);
    gll_sim_preload(wave, (unsigned)first, count);
}

static void start_wave(const launch *l, uint32_t index, const uint32_t group[3])
{
    sim_wave *wave = &l->waves[index];
    gll_sim_forget(wave);
    gll_ir_fill_with_garbage((gll_buffer){wave->scalars, sizeof wave->scalars});
    gll_ir_fill_with_garbage((gll_buffer){wave->vectors, l->wave_vector_bytes});
    const sim_entry *entry = &l->entry;
    give(wave, 0, l->table->slots, 4 * entry->direct_slots);
    give(wave, entry->scratch_descriptor, l->scratch_descriptor, 4);
    give(wave, entry->table, (uint32_t[]){0, TABLE_REGION}, 2);
    for (unsigned axis = 0; axis < 3; axis++)
        give(wave, entry->group_ids[axis], &group[axis], 1);
    give(wave, entry->scratch_offset, &(uint32_t){index * l->wave_scratch_bytes}, 1);

    uint64_t lanes = start_lanes(l, wave, index * SIM_LANES, group[0]);
    sim_set_scalar_pair(wave, SIM_EXEC, lanes);
    gll_sim_preload(wave, SIM_EXEC, 2);
    wave->state = lanes ? SIM_RUNNING : SIM_ENDED;
    wave->current = wave->next = wave->backward_jumps = 0;
}

/* Up to the next barrier, or to the end. */
static void run_wave(sim_wave *wave)
{
    const sim_device *device = wave->device;
    size_t words = device->kernel->code_bytes / 4;
    for (wave->state = SIM_RUNNING; wave->state == SIM_RUNNING;) {
        if (wave->next >= words)
            gll_sim_fault(wave, "leads out of the code");
        sim_instruction *instruction = &device->code[wave->next];
        if (!instruction->operation)
            *instruction = gll_sim_decode(device->job, device->kernel, wave->next);
        wave->current = wave->next;
        wave->next += instruction->words;
        gll_sim_check(wave, instruction);
        instruction->operation->execute(wave, instruction);
    }
}

static void run_group(const launch *l, uint64_t index)
{
    const uint32_t *counts = l->device.dispatch->groups;
    uint32_t group[3] = {(uint32_t)(index % counts[0]), (uint32_t)(index / counts[0] % counts[1]),
                         (uint32_t)(index / counts[0] / counts[1])};
    gll_ir_refresh(l->device.dispatch, l->device.lds);
    gll_ir_fill_with_garbage(l->device.regions[SCRATCH_REGION]);
    for (uint32_t i = 0; i < l->wave_count; i++)
        start_wave(l, i, group);
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (sim_wave *wave = l->waves; wave < l->waves + l->wave_count; wave++) {
            if (wave->state != SIM_ENDED)
                run_wave(wave);
            waiting |= wave->state == SIM_AT_BARRIER;
        }
    }
}

void gll_sim_launch(gll_job *job, const sim_kernel *kernel, const ir_launch *dispatch)
{
    uint32_t invocations = kernel->group_size[0] * kernel->group_size[1] * kernel->group_size[2];
    sim_instruction *code = UTIL_NEW_ARRAY(job->scratch, sim_instruction, kernel->code_bytes / 4);
    launch l = {
        .device = {job, kernel, code, .dispatch = dispatch},
        .entry = entry_of(kernel),
        .wave_count = (invocations + SIM_LANES - 1) / SIM_LANES,
        .wave_scratch_bytes = (uint32_t)util_align_up(kernel->scratch_bytes, 4) * SIM_LANES,
        .wave_vector_bytes = UTIL_MAX(kernel->vector_registers, 3) * sizeof(uint32_t[SIM_LANES]),
    };
    map_memory(&l);
    l.waves = UTIL_NEW_ARRAY(job->scratch, sim_wave, l.wave_count);
    for (uint32_t i = 0; i < l.wave_count; i++) {
        l.waves[i].device = &l.device;
        l.waves[i].vectors = util_allocate(job->scratch, l.wave_vector_bytes);
    }
    for (uint64_t i = 0; i < dispatch->group_count; i++)
        run_group(&l, dispatch->first_group + i);
}
