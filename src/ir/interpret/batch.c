/* Cuts a launch into batches of invocations, and runs them. */
#include "ir/evaluate.h"
#include "ir/interpret/machine.h"

typedef struct invocation {
    uint32_t group[3];
    uint32_t local[3];
    uint32_t local_index;
} invocation;

typedef struct batch {
    interp_machine machine;
    invocation *invocations; /* by lane */
    size_t capacity;
} batch;

static uint32_t global_id(const batch *b, const invocation *i, unsigned axis)
{
    const uint32_t *size = b->machine.program->interface->group_size;
    return i->group[axis] * size[axis] + i->local[axis];
}

static uint32_t launch_value(const batch *b, const invocation *i, gll_built_in built_in,
                             unsigned axis)
{
    switch (built_in) {
    case GLL_BUILT_IN_LocalInvocationID: return i->local[axis];
    case GLL_BUILT_IN_LocalInvocationIndex: return i->local_index;
    case GLL_BUILT_IN_SubgroupInvocationID:
        return i->local_index % b->machine.program->interface->subgroup_size;
    case GLL_BUILT_IN_WorkGroupID: return i->group[axis];
    case GLL_BUILT_IN_GlobalInvocationID: return global_id(b, i, axis);
    default: return b->machine.launch->groups[axis];
    }
}

static void preset_variable(batch *b, const ir_var *var)
{
    interp_machine *m = &b->machine;
    const ir_var_extra *extras = ir_var_extras(var);
    uint64_t *row = interp_rows_of(m, var);
    for (unsigned i = 0; i < var->type->components; i++, row += m->lanes) {
        if (extras->storage.kind != IR_STORAGE_LAUNCH) {
            interp_fill(row, m->lanes, extras->initializer->bits[i]);
            continue;
        }
        for (size_t lane = 0; lane < m->lanes; lane++)
            row[lane] = ir_normalize_bits(
                var->type->base, launch_value(b, &b->invocations[lane], extras->built_in, i));
    }
}

/* Runs the invocations that have been gathered, if any, and leaves the batch empty. */
static void run_batch(batch *b)
{
    interp_machine *m = &b->machine;
    if (m->lanes == 0)
        return;
    m->stack = m->rows + m->program->variable_rows * m->lanes;
    memset(m->rows, 0, (size_t)(m->stack - m->rows) * sizeof *m->rows);
    gll_ir_refresh(m->launch, m->shared);
    for (uint32_t i = 0; i < m->program->preset.count; i++)
        preset_variable(b, m->program->preset.items[i]);

    gll_interp_run_shader(m);
    m->lanes = 0;
}

/* Where lanes read each other, one that has no invocation keeps its place. */
static void add_lane(batch *b, const invocation *i, bool is_present)
{
    interp_machine *m = &b->machine;
    if (!is_present && !interp_crosses_lanes(m->program->interface))
        return;
    m->waiting[m->lanes] = is_present ? INTERP_RUNNING : INTERP_NEVER;
    b->invocations[m->lanes++] = *i;
    if (m->lanes == b->capacity)
        run_batch(b);
}

static void gather_group(batch *b, uint64_t index)
{
    interp_machine *m = &b->machine;
    const uint32_t *groups = m->launch->groups;
    const uint32_t *size = m->program->interface->group_size;
    invocation i = {.group = {(uint32_t)(index % groups[0]),
                              (uint32_t)(index / groups[0] % groups[1]),
                              (uint32_t)(index / groups[0] / groups[1])}};

    for (i.local[2] = 0; i.local[2] < size[2]; i.local[2]++) {
        for (i.local[1] = 0; i.local[1] < size[1]; i.local[1]++) {
            for (i.local[0] = 0; i.local[0] < size[0]; i.local[0]++, i.local_index++)
                add_lane(b, &i, global_id(b, &i, 0) < m->launch->invocations);
        }
    }
    for (; i.local_index % interp_lane_unit(m->program->interface); i.local_index++)
        add_lane(b, &i, false);
}

void gll_ir_interpret(gll_job *job, const ir_interpreter *interpreter, const ir_launch *launch)
{
    util_arena *scratch = job->scratch;
    size_t lanes = interpreter->most_lanes;
    const uint32_t *size = interpreter->interface->group_size;
    if (launch->group_count == 1 && !interp_crosses_lanes(interpreter->interface))
        lanes = UTIL_MIN(lanes, (size_t)UTIL_MIN(launch->invocations, size[0]) * size[1] * size[2]);

    size_t rows = (size_t)interpreter->variable_rows + interpreter->stack_rows;
    size_t shared_bytes = interpreter->interface->shared_bytes;
    batch b = {
        .machine.job = job,
        .machine.program = interpreter,
        .machine.launch = launch,
        .machine.shared = {util_allocate(scratch, shared_bytes), shared_bytes},
        .machine.rows = UTIL_NEW_ARRAY(scratch, uint64_t, rows * lanes),
        .machine.arguments = UTIL_NEW_ARRAY(scratch, interp_place, interpreter->argument_count),
        .machine.waiting = UTIL_NEW_ARRAY(scratch, interp_label, lanes),
        .machine.running = UTIL_NEW_ARRAY(scratch, uint32_t, lanes),
        .machine.every_lane = UTIL_NEW_ARRAY(scratch, uint32_t, lanes),
        .invocations = UTIL_NEW_ARRAY(scratch, invocation, lanes),
        .capacity = lanes,
    };
    for (uint64_t i = 0; i < launch->group_count; i++) {
        gather_group(&b, launch->first_group + i);
        if (interpreter->interface->works_together)
            run_batch(&b);
    }
    run_batch(&b);
}
