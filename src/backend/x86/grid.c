/* Wraps a program, which is written for one vector of lanes, in the loops that run a launch:
 *
 *     what is the same throughout the launch
 *     for each group
 *         for each vector of lanes in it
 *             the rest of the program
 *
 * With barriers there is no inner loop. Each vector of lanes runs all of this as a coroutine, and
 * waits for the others at the end of each group.
 */
#include "backend/x86/selector.h"

static bool is_hoistable(const x86_selector *s, const dag_node *node)
{
    switch (node->op) {
    case DAG_const:
    case DAG_undef:
    case DAG_lane:
    case DAG_group_count:
    case DAG_buffer_size:
    case DAG_invocations:
    case DAG_loop_budget:
    case DAG_broadcast:
    case DAG_first_lane:
    case DAG_any:
    case DAG_part: break;
    case DAG_load:
    case DAG_load_wide:
        if (node->access.space != DAG_READ_ONLY)
            return false;
        break;
    default:
        if (!(gll_dag_ops[node->op].flags & DAG_OP_PURE))
            return false;
    }
    for (unsigned i = 0; i < node->count; i++) {
        if (!s->selected[node->src[i]].is_hoisted)
            return false;
    }
    return true;
}

static void note_access(x86_selector *s, const dag_node *node)
{
    x86_region *region = x86_region_of(s, node->access.space, node->access.slot);
    region->is_used = true;
    region->is_scattered |=
        !dag_is_scalar(&s->nodes[node->src[0]]) || !x86_is_regular(&node->access);
}

/* Finds what must be known before the first node is selected. */
static void analyse_program(x86_selector *s)
{
    dag_ref open_if = 0; /* until its end is found, each `if` links to the one around it */
    for (dag_ref ref = 1; ref < s->machine->program->count; ref++) {
        const dag_node *node = &s->nodes[ref];
        s->selected[ref].is_hoisted = is_hoistable(s, node);
        for (unsigned i = 0; node->op >= DAG_fadd && node->op <= DAG_fmax && i < node->count; i++)
            s->selected[node->src[i]].feeds_float = true;

        switch (node->op) {
        case DAG_group_id: s->dimensions = UTIL_MAX(s->dimensions, node->component + 1); break;
        case DAG_buffer_size:
            x86_region_of(s, DAG_BUFFER, node->access.slot)->is_used = true;
            break;
        case DAG_barrier: s->machine->suspends = s->machine->vector_count > 1; break;
        case DAG_load:
        case DAG_load_wide:
        case DAG_store:
        case DAG_atomic: note_access(s, node); break;
        case DAG_if:
            s->selected[ref].end_if = open_if;
            open_if = ref;
            break;
        case DAG_end_if: {
            x86_selected *start = &s->selected[open_if];
            open_if = start->end_if;
            start->end_if = ref;
            break;
        }
        default: break;
        }
    }
}

static void open_buffer(x86_selector *s, x86_region *region, mir_value buffers, uint32_t slot)
{
    x86_address buffer = x86_offset(buffers, slot * sizeof(gll_buffer));
    region->base = X86_READ(s, X86_mov | X86_QUAD, x86_plus(buffer, offsetof(gll_buffer, data)));
    region->size = X86_READ(s, X86_mov | X86_QUAD, x86_plus(buffer, offsetof(gll_buffer, size)));
    if (region->is_scattered)
        region->size_vector = gll_x86_broadcast(s, region->size);
}

/* The limit is all ones, so the sizes' bits can be tested together. */
static void open_buffers(x86_selector *s)
{
    mir_value buffers =
        X86_READ(s, X86_mov | X86_QUAD, x86_offset(s->launch, offsetof(x86_launch, buffers)));
    mir_value sizes = MIR_NO_VALUE;
    for (uint32_t slot = 0; slot < s->machine->program->interface->slots.count; slot++) {
        x86_region *region = x86_region_of(s, DAG_BUFFER, slot);
        if (!region->is_used)
            continue;
        open_buffer(s, region, buffers, slot);
        sizes = sizes ? X86_DO(s, X86_or | X86_QUAD, sizes, region->size) : region->size;
    }
    if (sizes) {
        X86_DO(s, X86_cmp | X86_QUAD, sizes, gll_x86_word(s, GLL_MAX_BUFFER_SIZE));
        gll_x86_leave_if(s, X86_ABOVE, GLL_ERROR_LIMIT);
    }
}

static void open_regions(x86_selector *s)
{
    const ir_interface *interface = s->machine->program->interface;
    open_buffers(s);
    x86_region *shared = &s->regions[DAG_SHARED], *table = &s->regions[DAG_TABLE];
    if (shared->is_used) {
        shared->base = X86_READ(s, X86_lea | X86_QUAD, x86_fixed(X86_RBX, sizeof(x86_common)));
        shared->size = gll_x86_word(s, interface->shared_bytes);
        shared->size_vector = gll_x86_splat(s, interface->shared_bytes);
    }
    if (table->is_used)
        table->base = X86_READ(s, X86_lea | X86_QUAD, x86_fixed(X86_LABEL_BASE, 0));
}

typedef struct counted_loop {
    mir_label header;
    unsigned count;
    mir_value parameters[5];
} counted_loop;

static counted_loop begin_loop(x86_selector *s, const mir_value *initial, unsigned count)
{
    counted_loop loop = {.header = gll_mir_new_block(s->function), .count = count};
    for (unsigned i = 0; i < count; i++)
        loop.parameters[i] = mir_new_value(s->function, MIR_SCALAR, 1, 1);
    gll_mir_jump(s->function, loop.header, initial, count);
    gll_mir_start_block(s->function, loop.header, loop.parameters, count);
    return loop;
}

/* Goes round again if the flags say so. */
static void end_loop(x86_selector *s, const counted_loop *loop, x86_condition repeats,
                     const mir_value *next)
{
    mir_label again = gll_mir_new_block(s->function), after = gll_mir_new_block(s->function);
    gll_x86_branch(s, repeats, again, after, again);
    gll_mir_jump(s->function, loop->header, next, loop->count);
    gll_mir_start_block(s->function, after, NULL, 0);
}

static void run_each_vector(x86_selector *s)
{
    mir_value zero = gll_x86_word(s, 0);
    counted_loop loop = begin_loop(s, &zero, 1);
    s->first_index = loop.parameters[0];
    gll_x86_select_nodes(s, false);
    mir_value next = X86_DO(s, X86_add, s->first_index, gll_x86_word(s, s->lanes));
    X86_DO(s, X86_cmp, next, gll_x86_word(s, s->machine->vector_count * s->lanes));
    end_loop(s, &loop, X86_BELOW, &next);
}

/* A vector whose lanes are all idle may pass fewer barriers than the others, so the end of a group
 * counts who has come. Returns the count that was awaited, which wraps round harmlessly. */
static mir_value run_as_coroutine(x86_selector *s, mir_value earlier_arrivals)
{
    x86_address arrivals = x86_fixed(X86_RBX, offsetof(x86_common, arrivals));
    s->first_index = X86_READ(s, X86_mov, x86_fixed(X86_RBP, offsetof(x86_frame, first_index)));
    gll_x86_select_nodes(s, false);

    mir_value one = gll_x86_word(s, 1);
    X86_DO_AT(s, X86_mov_store, arrivals, X86_DO_AT(s, X86_add, arrivals, one));
    mir_value awaited =
        X86_DO(s, X86_add, earlier_arrivals, gll_x86_word(s, s->machine->vector_count));
    counted_loop wait = begin_loop(s, NULL, 0);
    gll_x86_yield(s);
    X86_DO(s, X86_cmp, X86_READ(s, X86_mov, arrivals), awaited);
    end_loop(s, &wait, X86_NEGATIVE, NULL);
    return awaited;
}

/* Counts up along x, with a carry into y and z. */
static void find_next_group(x86_selector *s, mir_value *next)
{
    mir_value zero = gll_x86_word(s, 0), carry = gll_x86_word(s, 1);
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        size_t limit = offsetof(x86_launch, groups) + axis * sizeof(uint32_t);
        mir_value raised = X86_DO(s, X86_add, s->group_id[axis], carry);
        X86_DO_AT(s, X86_cmp, x86_offset(s->launch, limit), raised);
        next[axis] = X86_DO(s, X86_cmov, raised, zero, X86_EQUAL);
        if (axis + 1 < s->dimensions)
            carry = X86_DO(s, X86_cmov, zero, gll_x86_word(s, 1), X86_EQUAL);
    }
}

/* The loop carries the group's coordinates, the number of groups left and, if need be, arrivals. */
static void run_each_group(x86_selector *s)
{
    unsigned left = s->dimensions, arrivals = left + 1;
    mir_value state[5];
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        size_t first = offsetof(x86_launch, first_group) + axis * sizeof(uint32_t);
        state[axis] = X86_READ(s, X86_mov, x86_offset(s->launch, first));
    }
    state[left] =
        X86_READ(s, X86_mov | X86_QUAD, x86_offset(s->launch, offsetof(x86_launch, group_count)));
    state[arrivals] = gll_x86_word(s, 0);

    counted_loop loop = begin_loop(s, state, arrivals + s->machine->suspends);
    memcpy(s->group_id, loop.parameters, sizeof s->group_id);
    if (s->machine->suspends)
        state[arrivals] = run_as_coroutine(s, loop.parameters[arrivals]);
    else
        run_each_vector(s);
    find_next_group(s, state);
    state[left] = X86_DO(s, X86_sub | X86_QUAD, loop.parameters[left], gll_x86_word(s, 1));
    end_loop(s, &loop, X86_NOT_EQUAL, state);
}

/* Lookups read whole rows and vectors, so the table is followed by some zeros. */
static void add_table(x86_machine *machine)
{
    const dag_program *program = machine->program;
    size_t size = program->table_words * sizeof *program->table;
    if (size == 0)
        return;
    util_put_bytes(&machine->data, program->table, size);
    while (machine->data.size < size + X86_SHORT_LOOKUP_BYTES || machine->data.size % X86_ALIGNMENT)
        util_put_char(&machine->data, 0);
}

static void reserve_room(x86_selector *s)
{
    enum { FOR_THE_LOOPS = 128 };
    const dag_program *program = s->machine->program;
    size_t expected = program->count + program->count / 2 + FOR_THE_LOOPS;
    util_reserve(s->arena, &s->function->instructions, expected);
    util_reserve(s->arena, &s->function->values, expected);
}

void gll_x86_select(x86_machine *machine)
{
    const dag_program *program = machine->program;
    const uint32_t *size = program->interface->group_size;
    util_arena *arena = machine->function.arena;
    x86_selector s = {
        .machine = machine,
        .function = &machine->function,
        .arena = arena,
        .nodes = program->nodes,
        .selected = UTIL_NEW_ARRAY(arena, x86_selected, program->count),
        .lanes = machine->lanes,
        .has_avx = machine->target == BACKEND_AVX2,
        .regions =
            UTIL_NEW_ARRAY(arena, x86_region, DAG_SPACE_COUNT + program->interface->slots.count),
    };
    machine->vector_count = (size[0] * size[1] * size[2] + s.lanes - 1) / s.lanes;
    analyse_program(&s);
    reserve_room(&s);
    add_table(machine);

    gll_mir_start_block(s.function, gll_mir_new_block(s.function), NULL, 0);
    s.launch = X86_READ(&s, X86_mov | X86_QUAD, x86_fixed(X86_RBX, offsetof(x86_common, launch)));
    open_regions(&s);
    gll_x86_select_nodes(&s, true);
    run_each_group(&s);
    gll_x86_leave(&s, GLL_OK);
}
