/* Cuts a launch into batches, and moves each batch's inputs in and its outputs out. */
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

static uint64_t global_id(const batch *b, const invocation *i, unsigned axis)
{
    const uint32_t *size = b->machine.program->interface->group_size;
    return (uint64_t)i->group[axis] * size[axis] + i->local[axis];
}

static uint32_t built_in(const batch *b, const invocation *i, ir_home_kind kind, unsigned axis)
{
    switch (kind) {
    case IR_HOME_LOCAL_ID: return i->local[axis];
    case IR_HOME_LOCAL_INDEX: return i->local_index;
    case IR_HOME_GROUP_ID: return i->group[axis];
    case IR_HOME_GLOBAL_ID: return (uint32_t)global_id(b, i, axis);
    case IR_HOME_GROUP_COUNT: return b->machine.launch->groups[axis];
    default: return b->machine.program->interface->group_size[axis];
    }
}

/* Each lane's own value in a slot. Its offsets are on the stack. */
static interp_place place_in_slot(batch *b, uint32_t slot, const ir_type *type)
{
    interp_machine *m = &b->machine;
    uint32_t stride = m->program->interface->slots.items[slot].stride;
    uint64_t *offsets = interp_push(m, 1);
    for (size_t lane = 0; lane < m->lanes; lane++)
        offsets[lane] = global_id(b, &b->invocations[lane], 0) * stride;
    return (interp_place){{.type = type}, &m->launch->buffers[slot], .lane_offsets = offsets};
}

static void preset_variable(batch *b, const ir_var *var)
{
    interp_machine *m = &b->machine;
    ir_home home = ir_home_of(m->program->interface, var);
    const ir_value *initializer = ir_var_extras(var)->initializer;
    size_t components = var->type->components;
    uint64_t *rows = interp_rows_of(m, var);
    uint64_t *top = m->stack;

    if (var->mode == IR_MODE_OUTPUT || home.kind == IR_HOME_PRIVATE) {
        for (size_t i = 0; initializer && i < components; i++)
            interp_fill(rows + i * m->lanes, m->lanes, initializer->bits[i]);
    } else if (home.kind == IR_HOME_INVOCATION) {
        interp_place input = place_in_slot(b, home.slot, var->type);
        gll_interp_load_into(m, &input, rows);
    } else {
        for (unsigned axis = 0; axis < components; axis++)
            for (size_t lane = 0; lane < m->lanes; lane++)
                *rows++ = ir_normalize_bits(var->type->base,
                                            built_in(b, &b->invocations[lane], home.kind, axis));
    }
    m->stack = top;
}

static void store_per_invocation(batch *b, uint32_t slot, const ir_type *type, const uint64_t *rows)
{
    uint64_t *top = b->machine.stack;
    interp_place place = place_in_slot(b, slot, type);
    gll_interp_store(&b->machine, &place, 0, rows);
    b->machine.stack = top;
}

static void run_every_lane(interp_machine *m)
{
    for (size_t lane = 0; lane < m->lanes; lane++)
        m->running[lane] = (uint32_t)lane;
    m->running_count = m->lanes;
}

static void store_outputs(batch *b)
{
    interp_machine *m = &b->machine;
    const ir_interface *interface = m->program->interface;
    run_every_lane(m);
    for (uint32_t i = 0; i < m->program->preset.count; i++) {
        const ir_var *var = m->program->preset.items[i];
        ir_home home = ir_home_of(interface, var);
        if (home.kind == IR_HOME_INVOCATION && var->mode == IR_MODE_OUTPUT)
            store_per_invocation(b, home.slot, var->type, interp_rows_of(m, var));
    }
    if (interface->discarded_slot < 0)
        return;
    uint64_t *discarded = interp_push(m, 1);
    for (size_t lane = 0; lane < m->lanes; lane++)
        discarded[lane] = m->waiting[lane] == INTERP_DISCARDED;
    store_per_invocation(b, (uint32_t)interface->discarded_slot, ir_scalar_type(IR_UINT),
                         discarded);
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
    memset(m->waiting, 0, m->lanes * sizeof *m->waiting);
    run_every_lane(m);
    for (uint32_t i = 0; i < m->program->preset.count; i++)
        preset_variable(b, m->program->preset.items[i]);

    gll_interp_run_shader(m);
    store_outputs(b);
    m->lanes = 0;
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
            for (i.local[0] = 0; i.local[0] < size[0]; i.local[0]++, i.local_index++) {
                if (global_id(b, &i, 0) < m->launch->invocations)
                    b->invocations[m->lanes++] = i;
                if (m->lanes == b->capacity)
                    run_batch(b);
            }
        }
    }
}

void gll_ir_interpret(gll_job *job, const ir_interpreter *interpreter, const ir_launch *launch)
{
    util_arena *scratch = job->scratch;
    size_t lanes = interpreter->most_lanes;
    const uint32_t *size = interpreter->interface->group_size;
    if (launch->group_count == 1)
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
        .invocations = UTIL_NEW_ARRAY(scratch, invocation, lanes),
        .capacity = lanes,
    };
    for (uint64_t i = 0; i < launch->group_count; i++) {
        gather_group(&b, launch->first_group + i);
        if (interpreter->by_group)
            run_batch(&b);
    }
    run_batch(&b);
}
