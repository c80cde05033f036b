/* Wraps a program, which is written for one run of vectors of lanes, in the loops that run a
 * launch:
 *
 *     what is the same throughout the launch
 *     for each group
 *         what is the same throughout the group
 *         for each run in it
 *             the rest of the program
 *
 * With barriers there is no inner loop. Each run goes through all of this as a coroutine, and
 * waits for the others at the end of each group.
 */
#include "backend/x86/select/select.h"

typedef struct grid {
    x86_machine *machine;
    x86_builder *b;
    x86_selector *s;
    x86_given given;
    unsigned dimensions; /* how many of the group's coordinates matter */
} grid;

static x86_rate rate_of(const grid *g, const dag_node *node)
{
    if (node->op == DAG_group_id && g->machine->run_count > 1)
        return X86_PER_GROUP;
    x86_rate rate = dag_follows_from_operands(node) ? X86_PER_LAUNCH : X86_PER_RUN;
    dag_for_each_source (i)
        rate = UTIL_MAX(rate, g->s->selected[node->src[i]].rate);
    return rate;
}

static bool is_float_arithmetic(const dag_node *node)
{
    return node->op == DAG_fmin || node->op == DAG_fmax ||
           (node->type == DAG_WORD && dag_op_is(node->op, DAG_OP_ROUNDS));
}

static bool is_per_quad(const x86_selector *s, const dag_node *node)
{
    if (node->op == DAG_swizzle)
        return s->nodes[node->src[1]].bits % IR_QUAD_SIZE == 0;
    bool agrees = dag_op_is(node->op, DAG_OP_PURE);
    for (const dag_ref *source = node->src; agrees && source < node->src + node->count; source++)
        agrees = s->selected[*source].is_per_quad || s->nodes[*source].flags & DAG_UNIFORM;
    return agrees;
}

/* Finds what must be known before the first node is selected. */
static void analyse_program(grid *g)
{
    x86_selector *s = g->s;
    bool has_swizzles = false; /* so far; without one, only uniform values are per quad */
    dag_ref open_if = 0;       /* until its end is found, each `if` links to the one around it */
    for (dag_ref ref = 1; ref < s->count; ref++) {
        const dag_node *node = &s->nodes[ref];
        s->selected[ref].rate = (uint8_t)rate_of(g, node);
        s->ends[s->selected[ref].rate] = ref + 1;
        has_swizzles |= node->op == DAG_swizzle;
        if (has_swizzles || node->flags & DAG_UNIFORM)
            s->selected[ref].is_per_quad = is_per_quad(s, node);
        if (is_float_arithmetic(node))
            dag_for_each_source (i)
                s->selected[node->src[i]].feeds_float = true;

        switch (node->op) {
        case DAG_group_id: g->dimensions = UTIL_MAX(g->dimensions, node->component + 1); break;
        case DAG_barrier: g->given.suspends = g->machine->run_count > 1; break;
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

typedef struct counted_loop {
    mir_label header;
    unsigned count;
    mir_value parameters[5];
} counted_loop;

static counted_loop begin_loop(x86_builder *b, const mir_value *initial, unsigned count)
{
    counted_loop loop = {.header = gll_mir_new_block(b->function), .count = count};
    for (unsigned i = 0; i < count; i++)
        loop.parameters[i] = mir_new_value(b->function, MIR_SCALAR, 1, 1);
    gll_mir_jump(b->function, loop.header, initial, count);
    gll_mir_start_block(b->function, loop.header, loop.parameters, count);
    return loop;
}

/* Goes round again if the flags say so. */
static void end_loop(x86_builder *b, const counted_loop *loop, x86_condition repeats,
                     const mir_value *next)
{
    mir_label again = gll_mir_new_block(b->function), after = gll_mir_new_block(b->function);
    gll_x86_branch(b, repeats, again, after, again);
    gll_mir_jump(b->function, loop->header, next, loop->count);
    gll_mir_start_block(b->function, after, NULL, 0);
}

static void run_whole_group(grid *g)
{
    mir_value zero = gll_x86_word(g->b, 0);
    if (g->machine->run_count == 1) {
        g->given.first_index = zero;
        gll_x86_select_nodes(g->s, &g->given, X86_PER_RUN);
        return;
    }
    counted_loop loop = begin_loop(g->b, &zero, 1);
    g->given.first_index = loop.parameters[0];
    gll_x86_select_nodes(g->s, &g->given, X86_PER_RUN);
    unsigned lanes = x86_lanes_in_run(g->machine);
    mir_value next = X86_DO(g->b, X86_add, g->given.first_index, gll_x86_word(g->b, lanes));
    X86_DO(g->b, X86_cmp, next, gll_x86_word(g->b, g->machine->run_count * lanes));
    end_loop(g->b, &loop, X86_BELOW, &next);
}

/* A run whose lanes are all idle may pass fewer barriers than the others, so the end of a group
 * counts who has come. Returns the count that was awaited, which wraps round harmlessly. */
static mir_value run_as_coroutine(grid *g, mir_value earlier_arrivals)
{
    x86_address arrivals = x86_fixed(X86_RBX, offsetof(x86_common, arrivals));
    g->given.first_index =
        X86_READ(g->b, X86_mov, x86_fixed(X86_RBP, offsetof(x86_frame, first_index)));
    gll_x86_select_nodes(g->s, &g->given, X86_PER_RUN);

    mir_value one = gll_x86_word(g->b, 1);
    X86_DO_AT(g->b, X86_mov_store, arrivals, X86_DO_AT(g->b, X86_add, arrivals, one));
    mir_value awaited =
        X86_DO(g->b, X86_add, earlier_arrivals, gll_x86_word(g->b, g->machine->run_count));
    counted_loop wait = begin_loop(g->b, NULL, 0);
    gll_x86_yield(g->b);
    X86_DO(g->b, X86_cmp, X86_READ(g->b, X86_mov, arrivals), awaited);
    end_loop(g->b, &wait, X86_NEGATIVE, NULL);
    return awaited;
}

/* Counts up along x. At the end of a row, which is seldom, it carries into y and z. */
static void find_next_group(grid *g, mir_value *next)
{
    x86_builder *b = g->b;
    mir_label meet = gll_mir_new_block(b->function);
    memcpy(next, g->given.group_id, g->dimensions * sizeof *next);
    for (unsigned axis = 0; axis < g->dimensions; axis++) {
        size_t limit = offsetof(x86_launch, groups) + axis * sizeof(uint32_t);
        mir_label within = axis ? gll_x86_new_cold_block(b) : gll_mir_new_block(b->function);
        mir_label carries = gll_x86_new_cold_block(b);
        next[axis] = X86_DO(b, X86_add, next[axis], gll_x86_word(b, 1));
        X86_DO_AT(b, X86_cmp, x86_offset(g->given.launch, limit), next[axis]);
        gll_x86_branch(b, X86_EQUAL, carries, within, within);
        gll_mir_jump(b->function, meet, next, g->dimensions);
        gll_mir_start_block(b->function, carries, NULL, 0);
        next[axis] = gll_x86_word(b, 0);
    }
    gll_mir_jump(b->function, meet, next, g->dimensions);
    for (unsigned axis = 0; axis < g->dimensions; axis++)
        next[axis] = mir_new_value(b->function, MIR_SCALAR, 1, 1);
    gll_mir_start_block(b->function, meet, next, g->dimensions);
}

/* The loop carries the group's coordinates, the number of groups left and, if need be, arrivals. */
static void run_each_group(grid *g)
{
    unsigned left = g->dimensions, arrivals = left + 1;
    mir_value state[5];
    for (unsigned axis = 0; axis < g->dimensions; axis++) {
        size_t first = offsetof(x86_launch, first_group) + axis * sizeof(uint32_t);
        state[axis] = X86_READ(g->b, X86_mov, x86_offset(g->given.launch, first));
    }
    state[left] = X86_READ(g->b, X86_mov | X86_QUAD,
                           x86_offset(g->given.launch, offsetof(x86_launch, group_count)));
    state[arrivals] = gll_x86_word(g->b, 0);

    counted_loop loop = begin_loop(g->b, state, arrivals + g->given.suspends);
    memcpy(g->given.group_id, loop.parameters, sizeof g->given.group_id);
    gll_x86_select_nodes(g->s, &g->given, X86_PER_GROUP);
    if (g->given.suspends)
        state[arrivals] = run_as_coroutine(g, loop.parameters[arrivals]);
    else
        run_whole_group(g);
    find_next_group(g, state);
    state[left] = X86_DO(g->b, X86_sub | X86_QUAD, loop.parameters[left], gll_x86_word(g->b, 1));
    end_loop(g->b, &loop, X86_NOT_EQUAL, state);
}

void gll_x86_select(x86_machine *machine)
{
    enum { FOR_THE_LOOPS = 128 };
    const dag_program *program = machine->program;
    mir_function *function = &machine->function;
    size_t expected = program->count + program->count / 2 + FOR_THE_LOOPS;
    util_reserve(function->arena, &function->instructions, expected);
    util_reserve(function->arena, &function->values, expected);

    x86_builder b = {function, &machine->data, machine->target, machine->lanes,
                     .has_avx = machine->target == BACKEND_AVX2};
    x86_selector s = {&b, program->nodes, program->count,
                      .selected = UTIL_NEW_ARRAY(program->arena, x86_selected, program->count)};
    grid g = {machine, .b = &b, .s = &s};
    machine->run_count = dag_vectors_in_group(program->interface, x86_lanes_in_run(machine));
    analyse_program(&g);
    machine->suspends = g.given.suspends;

    gll_mir_start_block(function, gll_mir_new_block(function), NULL, 0);
    g.given.launch =
        X86_READ(&b, X86_mov | X86_QUAD, x86_fixed(X86_RBX, offsetof(x86_common, launch)));
    g.given.regions = gll_x86_open_regions(&b, program, g.given.launch);
    gll_x86_select_nodes(&s, &g.given, X86_PER_LAUNCH);
    run_each_group(&g);
    gll_x86_leave(&b, GLL_OK);
}
