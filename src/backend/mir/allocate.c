/* The register allocator. After one backward pass for liveness, one forward pass visits the blocks
 * in dominance order and keeps a model of the registers. When none is free, the value whose next
 * use is furthest is evicted (Belady's rule). With two registers:
 *
 *     a = ...                 r0 = ...
 *                             spill r0            added last, once `a` is known to be reloaded
 *     b = ...                 r1 = ...
 *     c = f(b)                r0 = f(r1)          `a` is evicted, which takes no instruction
 *     d = g(b, c)             r0 = g(r1, r0)
 *     e = h(a, d)             r1 = reload
 *                             r0 = h(r1, r0)
 *
 * Values never change, so one spill after the definition serves every reload, and a constant is
 * made again instead.
 *
 * This file decides what the registers hold on entry to each block. A block starts with them as one
 * predecessor, its leader, left them. Each other one gets a parallel copy that makes it agree:
 *
 *     then:  x in r0, a in r1;  jump join(a)          the leader: no moves
 *     else:  x in r1, b in r2;  jump join(b)          r0, r1 = r1, r2
 *     join(p):  x in r0, p in r1
 *
 * Before a loop, what would not last through it is evicted, so that the loop itself seldom reloads.
 * If its own values still do not fit, some parameters live in memory, and their next values go
 * straight there:
 *
 *     loop(p):  n = add p, x;  ...;  jump loop(n)        r0 = add [slot], r1;  [slot] = r0;  ...
 */
#include "backend/mir/registers.h"

typedef struct resident {
    mir_value value;
    uint16_t reg;
} resident;

/* What the registers hold at some point, as a range of `residents`. */
typedef struct snapshot {
    uint32_t first;
    uint32_t end;
} snapshot;

typedef struct block_walk {
    mir_registers *registers;
    const mir_flow *flows;
    const mir_loop *loops;
    snapshot *entries, *exits; /* by label */
    UTIL_ARRAY(resident) residents;
    uint16_t *on_edge; /* by value: where it is on the edge that is being connected */
} block_walk;

static mir_instruction *last_instruction(const mir_function *function, mir_label label)
{
    return &function->instructions.items[function->blocks.items[label].end - 1];
}

static snapshot take_snapshot(block_walk *w)
{
    const mir_registers *r = w->registers;
    uint32_t first = w->residents.count;
    for (const mir_bank *bank = r->banks; bank < r->banks + MIR_CLASS_COUNT; bank++) {
        for (unsigned word = 0; word < MIR_SET_WORDS; word++) {
            for (uint64_t left = bank->occupied.words[word]; left; left &= left - 1) {
                unsigned reg = 64 * word + (unsigned)util_lowest_bit(left);
                if (r->lives[bank->owners[reg]].reg == reg)
                    util_push(r->function->arena, &w->residents,
                              (resident){bank->owners[reg], (uint16_t)reg});
            }
        }
    }
    return (snapshot){first, w->residents.count};
}

/* `start` is that of the block that the edge leads to. */
static void add_transfer(block_walk *w, mir_value value, mir_value to_value, uint16_t to,
                         uint32_t start)
{
    mir_registers *r = w->registers;
    const mir_life *life = &r->lives[value];
    uint16_t from = w->on_edge[value];
    bool is_overwritten = from == MIR_IN_MEMORY && life->born_in_memory && life->start == start;
    mir_add_transfer(&r->moves,
                     (mir_transfer){value, to_value, from, to, 0, life->width, is_overwritten});
}

/* On a loop's only back edge: lets a parameter's next value be stored in the parameter's spill slot
 * as soon as it is made, if nothing reads the parameter from then on. */
static bool take_over_slot(mir_registers *r, mir_value argument, mir_value parameter)
{
    const mir_loop *loop = r->loop;
    const mir_life *old = &r->lives[parameter];
    mir_life *next = &r->lives[argument];
    if (old->start != loop->start || next->start <= loop->start || next->end > loop->end ||
        next->born_in_memory || next->takes_over_slot)
        return false;
    bool is_unread_in_loop = !loop->has_inner_loop && old->previous_use <= next->start;
    if (old->end > next->start && !(is_unread_in_loop && next->start > loop->last_exit))
        return false;
    next->affinity = parameter;
    return next->takes_over_slot = next->needs_spill_slot = true;
}

static void mark_on_edge(block_walk *w, snapshot exit, bool is_present)
{
    const resident *residents = w->residents.items;
    for (uint32_t i = exit.first; i < exit.end; i++)
        w->on_edge[residents[i].value] = is_present ? residents[i].reg : MIR_IN_MEMORY;
}

/* Moves what the registers hold at the end of a block to where its successor expects it. */
static void connect(block_walk *w, mir_label from)
{
    const mir_function *function = w->registers->function;
    mir_label to = function->blocks.items[from].successors[0];
    uint32_t start = function->blocks.items[to].first;
    const mir_instruction *jump = last_instruction(function, from);
    const mir_operand *parameters = function->instructions.items[start].operands;

    bool is_only_back_edge = w->flows[to].loop_end == function->blocks.items[from].end - 1 &&
                             !w->flows[to].has_several_back_edges;

    mark_on_edge(w, w->exits[from], true);
    for (uint32_t i = w->entries[to].first; i < w->entries[to].end; i++) {
        resident expected = w->residents.items[i];
        if (w->registers->lives[expected.value].start < start)
            add_transfer(w, expected.value, MIR_NO_VALUE, expected.reg, start);
    }
    for (unsigned i = 0; i < jump->use_count; i++) {
        mir_value argument = jump->operands[i].value, parameter = parameters[i].value;
        if (!argument || !parameter)
            continue;
        bool is_in_place =
            parameters[i].reg == MIR_IN_MEMORY &&
            (argument == parameter ||
             (is_only_back_edge && take_over_slot(w->registers, argument, parameter)));
        if (!is_in_place)
            add_transfer(w, argument, parameter, parameters[i].reg, start);
    }
    mark_on_edge(w, w->exits[from], false);
    gll_mir_copy_in_parallel(&w->registers->moves, function->blocks.items[from].end - 1);
}

/* The value in a class's registers whose next use is furthest, if that is beyond `nearest`. */
static mir_value furthest_resident(const mir_registers *r, mir_class class_id, uint64_t nearest)
{
    const mir_bank *bank = &r->banks[class_id];
    mir_value furthest = MIR_NO_VALUE;
    for (unsigned word = 0; word < MIR_SET_WORDS; word++) {
        for (uint64_t left = bank->occupied.words[word]; left; left &= left - 1) {
            mir_value value = bank->owners[64 * word + util_lowest_bit(left)];
            uint64_t distance = mir_distance(r, value);
            furthest = distance > nearest ? value : furthest;
            nearest = UTIL_MAX(nearest, distance);
        }
    }
    return furthest;
}

/* Evicts only values that are used later than the parameter, which may stay in memory. It emits no
 * move: `connect` brings each predecessor into line. */
static void admit_parameter(mir_registers *r, mir_value value)
{
    uint64_t distance = mir_distance(r, value);
    unsigned reg = MIR_NO_REGISTER;
    while ((reg = gll_mir_find_free(r, value)) == MIR_NO_REGISTER) {
        mir_value victim = furthest_resident(r, r->values[value].class_id, distance);
        if (!victim)
            return;
        mir_release(r, victim);
    }
    mir_define(r, value, reg);
}

static int count_members(const mir_register_set *set)
{
    unsigned count = 0;
    for (unsigned w = 0; w < MIR_SET_WORDS; w++)
        count += set->words[w] ? util_count_ones(set->words[w]) : 0;
    return (int)count;
}

/* At a loop's header. A parameter that would be evicted in each iteration is better left in memory.
 * Those that are used last go first. */
static void leave_parameters_in_memory(mir_registers *r, const mir_instruction *instruction,
                                       mir_class class_id)
{
    const mir_operand *parameters = instruction->operands;
    int lacking =
        (int)r->loop->own_pressure[class_id] - count_members(&r->function->usable[class_id]);
    for (unsigned i = 0; lacking > 0 && i < instruction->definition_count; i++) {
        const mir_life *life = &r->lives[parameters[i].value];
        if (life->class_id == class_id && life->reg == MIR_NO_REGISTER && life->end > r->position)
            lacking -= life->width;
    }
    while (lacking > 0) {
        mir_value last = MIR_NO_VALUE;
        for (unsigned i = 0; i < instruction->definition_count; i++) {
            const mir_life *life = &r->lives[parameters[i].value];
            if (life->class_id == class_id && life->reg != MIR_NO_REGISTER &&
                (!last || life->next_use > r->lives[last].next_use))
                last = parameters[i].value;
        }
        if (!last)
            return;
        lacking -= r->lives[last].width;
        mir_release(r, last);
    }
}

/* `arguments` are those of the leader, with the registers they were in. */
static void assign_parameters(mir_registers *r, mir_instruction *instruction,
                              const mir_operand *arguments)
{
    mir_operand *parameters = instruction->operands;
    for (unsigned i = 0; arguments && i < instruction->definition_count; i++) {
        mir_value value = parameters[i].value;
        if (r->lives[value].end > r->position && arguments[i].value &&
            gll_mir_is_free(r, value, arguments[i].reg))
            mir_define(r, value, arguments[i].reg);
    }
    for (unsigned i = 0; i < instruction->definition_count; i++) {
        const mir_life *life = &r->lives[parameters[i].value];
        if (life->end > r->position && life->reg == MIR_NO_REGISTER)
            admit_parameter(r, parameters[i].value);
    }
    if (r->loop->start == r->position && r->function->spills_parameters) {
        leave_parameters_in_memory(r, instruction, MIR_SCALAR);
        leave_parameters_in_memory(r, instruction, MIR_VECTOR);
    }
    for (unsigned i = 0; i < instruction->definition_count; i++) {
        mir_life *life = &r->lives[parameters[i].value];
        parameters[i].reg = life->defined_in = life->reg;
        if (life->end == r->position)
            parameters[i].value = MIR_NO_VALUE;
        else
            life->needs_spill_slot = life->born_in_memory = life->reg == MIR_NO_REGISTER;
    }
}

/* How many more registers values from outside the loop can keep all the way round. */
static int room_in_loop(const mir_registers *r, mir_class class_id)
{
    enum { FOR_TEMPORARIES = 1 };
    return count_members(&r->function->usable[class_id]) - FOR_TEMPORARIES -
           (int)r->loop->own_pressure[class_id] - count_members(&r->banks[class_id].occupied);
}

static void make_room_in_loop(mir_registers *r, mir_class class_id, int room, uint64_t nearest)
{
    for (int lacking = room - room_in_loop(r, class_id); lacking > 0;) {
        mir_value victim = furthest_resident(r, class_id, nearest);
        if (!victim)
            return;
        lacking -= r->lives[victim].width;
        mir_release(r, victim);
    }
}

/* Gives a value that the loop uses a register, at the cost only of values that it does not use. */
static bool preload(mir_registers *r, mir_value value)
{
    const mir_value_info *info = &r->values[value];
    make_room_in_loop(r, info->class_id, info->width, MIR_NEVER);
    unsigned reg = gll_mir_find_free(r, value);
    if (room_in_loop(r, info->class_id) < info->width || reg == MIR_NO_REGISTER)
        return false;
    mir_occupy(r, value, reg);
    return true;
}

static void preload_for_block(mir_registers *r, const mir_block *block, bool *is_full)
{
    const mir_life *lives = r->lives;
    for (uint32_t position = block->first; position < block->end; position++) {
        const mir_instruction *instruction = &r->function->instructions.items[position];
        if (instruction->opcode < MIR_FIRST_TARGET_OPCODE)
            continue;
        const mir_operand *use = mir_uses(instruction), *end = use + instruction->use_count;
        for (; use < end; use++) {
            if (use->flags & (MIR_MEMORY_OK | MIR_FIXED) || !use->value)
                continue;
            const mir_life *life = &lives[use->value];
            if (life->start >= r->position || life->reg != MIR_NO_REGISTER)
                continue;
            mir_class class_id = life->class_id;
            is_full[class_id] = is_full[class_id] || !preload(r, use->value);
        }
    }
}

/* Spills before the loop what would not last through it, and loads before an innermost loop what
 * would otherwise be loaded each time round. */
static void prepare_loop(mir_registers *r, const mir_label *header)
{
    const mir_function *function = r->function;
    const mir_loop *loop = r->loop;
    for (mir_class class_id = 0; class_id < MIR_CLASS_COUNT; class_id++)
        make_room_in_loop(r, class_id, 0, 0);
    if (loop->has_inner_loop)
        return;
    bool is_full[MIR_CLASS_COUNT] = {false};
    for (const mir_label *label = header;; label++) {
        const mir_block *block = &function->blocks.items[*label];
        if (!block->is_cold)
            preload_for_block(r, block, is_full);
        if (block->end > loop->end)
            return;
    }
}

/* A loop's parameters keep their registers free for the values of the next time round. */
static void reserve_parameters(mir_registers *r, mir_label header, bool reserves)
{
    const mir_function *function = r->function;
    const mir_instruction *first =
        &function->instructions.items[function->blocks.items[header].first];
    for (unsigned i = 0; first->opcode == MIR_PARAMETERS && i < first->definition_count; i++) {
        const mir_operand *parameter = &first->operands[i];
        if (parameter->reg != MIR_IN_MEMORY) {
            mir_register_set *reserved = &mir_bank_of(r, parameter->value)->reserved;
            (reserves ? mir_set_add_run : mir_set_remove_run)(reserved, parameter->reg,
                                                              r->values[parameter->value].width);
        }
    }
}

/* The earliest predecessor that is not cold. They are listed from the latest back. */
static mir_label leading_predecessor(const block_walk *w, const mir_flow *flow)
{
    mir_label leader = flow->first_predecessor;
    for (mir_label at = leader; at != MIR_NEVER; at = w->flows[at].next_predecessor) {
        if (!w->registers->function->blocks.items[at].is_cold)
            leader = at;
    }
    return leader;
}

/* Starts from what a predecessor left, less what is finished or does not reach here every way. */
static void inherit(block_walk *w, const mir_label *label, mir_label leader)
{
    mir_registers *r = w->registers;
    uint32_t dominated = r->function->blocks.items[w->flows[*label].dominator].end;
    bool follows = leader == label[-1];
    if (!follows)
        gll_mir_evict_all(r);
    for (uint32_t i = w->exits[leader].first; i < w->exits[leader].end; i++) {
        resident left = w->residents.items[i];
        const mir_life *life = &r->lives[left.value];
        if (life->start >= dominated || mir_is_finished(r, life, r->position))
            mir_release(r, left.value);
        else if (!follows)
            mir_occupy(r, left.value, left.reg);
    }
}

static void keep_through_loop(block_walk *w, mir_label header)
{
    mir_registers *r = w->registers;
    for (uint32_t i = w->entries[header].first; i < w->entries[header].end; i++) {
        mir_value value = w->residents.items[i].value;
        if (r->values[value].is_constant)
            r->lives[value].end = UTIL_MAX(r->lives[value].end, w->flows[header].loop_end);
    }
    reserve_parameters(r, header, true);
}

static void enter_block(block_walk *w, const mir_label *label)
{
    mir_registers *r = w->registers;
    const mir_function *function = r->function;
    const mir_flow *flow = &w->flows[*label];
    mir_label leader = leading_predecessor(w, flow);
    r->loop = &w->loops[flow->loop];
    r->position = function->blocks.items[*label].first;
    if (leader == MIR_NEVER) {
        gll_mir_evict_all(r);
    } else {
        inherit(w, label, leader);
        if (function->blocks.items[leader].successor_count == 2)
            return;
    }

    mir_instruction *first = &function->instructions.items[r->position];
    if (flow->loop_end)
        prepare_loop(r, label);
    if (first->opcode == MIR_PARAMETERS)
        assign_parameters(
            r, first, leader == MIR_NEVER ? NULL : last_instruction(function, leader)->operands);
    w->entries[*label] = take_snapshot(w);
    if (flow->loop_end)
        keep_through_loop(w, *label);
    for (mir_label at = flow->first_predecessor; at != MIR_NEVER;
         at = w->flows[at].next_predecessor)
        connect(w, at);
}

static void leave_block(block_walk *w, mir_label label)
{
    mir_registers *r = w->registers;
    const mir_block *blocks = r->function->blocks.items;
    const mir_instruction *last = last_instruction(r->function, label);
    r->position = blocks[label].end - 1;
    if (blocks[label].successor_count == 0)
        return;
    w->exits[label] = take_snapshot(w);
    if (last->opcode != MIR_JUMP)
        return;
    for (mir_operand *use = last->operands; use < last->operands + last->use_count; use++) {
        if (use->value) {
            mir_pass_use(r, use);
            use->reg = r->lives[use->value].reg;
        }
    }
    mir_label target = blocks[label].successors[0];
    if (blocks[target].first <= r->position)
        connect(w, label);
    if (w->flows[target].loop_end == r->position)
        reserve_parameters(r, target, false);
}

void gll_mir_allocate(mir_function *function)
{
    util_arena *scratch = gll_arena_create(function->arena);
    mir_liveness liveness = gll_mir_analyse(function, scratch);
    mir_registers r = {function, function->values.items, liveness.lives,
                       .moves = {.function = function, .lives = liveness.lives}};
    block_walk w = {&r, .flows = liveness.flows, .loops = liveness.loops.items};
    w.entries = UTIL_NEW_ARRAY(function->arena, snapshot, function->blocks.count);
    w.exits = UTIL_NEW_ARRAY(function->arena, snapshot, function->blocks.count);
    w.on_edge = UTIL_NEW_ARRAY(function->arena, uint16_t, function->values.count);
    memset(w.on_edge, (uint8_t)MIR_IN_MEMORY, function->values.count * sizeof *w.on_edge);
    for (mir_class class_id = 0; class_id < MIR_CLASS_COUNT; class_id++)
        for (unsigned word = 0; word < MIR_SET_WORDS; word++)
            if (function->usable[class_id].words[word])
                r.banks[class_id].word_count = word + 1;

    util_for_each (label, &function->order) {
        enter_block(&w, label);
        gll_mir_assign_instructions(&r, function->blocks.items[*label].end);
        leave_block(&w, *label);
    }
    gll_mir_finish_moves(&r.moves, liveness.flows);
    gll_arena_destroy(scratch);
}
