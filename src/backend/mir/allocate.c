/* Walks the blocks: decides what the registers hold on entry to each, and joins up the edges.
 *
 * A block starts with the registers as one predecessor, its leader, left them. Each other
 * predecessor gets a parallel copy that makes it agree:
 *
 *     then:  x in r0, a in r1;  jump join(a)          the leader: no moves
 *     else:  x in r1, b in r2;  jump join(b)          r0, r1 = r1, r2
 *     join(p):  x in r0, p in r1
 *
 * Before a loop, what would not last through it is evicted, so that the loop itself seldom reloads.
 */
#include "backend/mir/allocator.h"

static mir_instruction *last_instruction(const mir_allocator *allocator, mir_label label)
{
    const mir_function *function = allocator->function;
    return &function->instructions.items[function->blocks.items[label].end - 1];
}

static void add_transfer(mir_allocator *allocator, mir_value value, mir_value to_value, unsigned to)
{
    const mir_life *life = &allocator->lives[value];
    mir_transfer transfer = {value, to_value, life->on_edge, (uint16_t)to, 0, life->width};
    util_push(allocator->arena, &allocator->transfers, transfer);
}

static void mark_on_edge(mir_allocator *allocator, mir_snapshot exit, bool is_present)
{
    const mir_resident *residents = allocator->residents.items;
    for (uint32_t i = exit.first; i < exit.end; i++)
        allocator->lives[residents[i].value].on_edge =
            is_present ? residents[i].reg : MIR_IN_MEMORY;
}

/* Moves what the registers hold at the end of a block to where its successor expects it. */
static void connect(mir_allocator *allocator, mir_label from)
{
    const mir_function *function = allocator->function;
    mir_label to = function->blocks.items[from].successors[0];
    uint32_t start = function->blocks.items[to].first;
    const mir_instruction *jump = last_instruction(allocator, from);
    const mir_operand *parameters = function->instructions.items[start].operands;

    mark_on_edge(allocator, allocator->flows[from].exit, true);
    mir_snapshot entry = allocator->flows[to].entry;
    for (uint32_t i = entry.first; i < entry.end; i++) {
        mir_resident resident = allocator->residents.items[i];
        if (allocator->lives[resident.value].start < start)
            add_transfer(allocator, resident.value, MIR_NO_VALUE, resident.reg);
    }
    for (unsigned i = 0; i < jump->use_count; i++) {
        mir_value argument = jump->operands[i].value, parameter = parameters[i].value;
        bool stays_in_spill_slot = argument == parameter && parameters[i].reg == MIR_IN_MEMORY;
        if (argument && parameter && !stays_in_spill_slot)
            add_transfer(allocator, argument, parameter, parameters[i].reg);
    }
    mark_on_edge(allocator, allocator->flows[from].exit, false);
    allocator->position = function->blocks.items[from].end - 1;
    gll_mir_copy_in_parallel(allocator);
}

/* The value in a class's registers whose next use is furthest, if that is beyond `nearest`. */
static mir_value furthest_resident(const mir_allocator *allocator, mir_class class_id,
                                   uint64_t nearest)
{
    const mir_bank *bank = &allocator->banks[class_id];
    mir_value furthest = MIR_NO_VALUE;
    for (unsigned reg = 0; (reg = mir_set_next(&bank->occupied, reg)) != MIR_NO_REGISTER; reg++) {
        uint64_t distance = gll_mir_distance(allocator, bank->owners[reg]);
        if (distance > nearest) {
            nearest = distance;
            furthest = bank->owners[reg];
        }
    }
    return furthest;
}

/* Evicts only values that are used later than the parameter, which may stay in memory. It emits no
 * move: `connect` brings each predecessor into line. */
static void admit_parameter(mir_allocator *allocator, mir_value value)
{
    uint64_t distance = gll_mir_distance(allocator, value);
    unsigned reg = MIR_NO_REGISTER;
    while ((reg = gll_mir_find_free(allocator, value)) == MIR_NO_REGISTER) {
        mir_value victim =
            furthest_resident(allocator, allocator->values[value].class_id, distance);
        if (!victim)
            return;
        mir_release(allocator, victim);
    }
    mir_define(allocator, value, reg);
}

/* `arguments` are those of the leader, with the registers they were in. */
static void assign_parameters(mir_allocator *allocator, mir_instruction *instruction,
                              const mir_operand *arguments)
{
    mir_operand *parameters = instruction->operands;
    for (unsigned i = 0; arguments && i < instruction->definition_count; i++) {
        mir_value value = parameters[i].value;
        if (allocator->lives[value].end > allocator->position && arguments[i].value &&
            gll_mir_is_free(allocator, value, arguments[i].reg))
            mir_define(allocator, value, arguments[i].reg);
    }
    for (unsigned i = 0; i < instruction->definition_count; i++) {
        const mir_life *life = &allocator->lives[parameters[i].value];
        if (life->end > allocator->position && life->reg == MIR_NO_REGISTER)
            admit_parameter(allocator, parameters[i].value);
    }
    for (unsigned i = 0; i < instruction->definition_count; i++) {
        mir_life *life = &allocator->lives[parameters[i].value];
        parameters[i].reg = life->defined_in = life->reg;
        if (life->end == allocator->position)
            parameters[i].value = MIR_NO_VALUE;
        else
            life->needs_spill_slot = life->born_in_memory = life->reg == MIR_NO_REGISTER;
    }
}

static int count_members(const mir_register_set *set)
{
    unsigned count = 0;
    for (unsigned w = 0; w < MIR_SET_WORDS; w++)
        count += set->words[w] ? util_count_ones(set->words[w]) : 0;
    return (int)count;
}

/* How many more registers values from outside the loop can keep all the way round. */
static int room_in_loop(const mir_allocator *allocator, mir_class class_id)
{
    enum { FOR_TEMPORARIES = 1 };
    return count_members(&allocator->function->usable[class_id]) - FOR_TEMPORARIES -
           (int)allocator->loop->own_pressure[class_id] -
           count_members(&allocator->banks[class_id].occupied);
}

static void make_room_in_loop(mir_allocator *allocator, mir_class class_id, int room,
                              uint64_t nearest)
{
    while (room_in_loop(allocator, class_id) < room) {
        mir_value victim = furthest_resident(allocator, class_id, nearest);
        if (!victim)
            return;
        mir_release(allocator, victim);
    }
}

/* Gives a value that the loop uses a register, at the cost only of values that it does not use. */
static bool preload(mir_allocator *allocator, mir_value value)
{
    const mir_value_info *info = &allocator->values[value];
    make_room_in_loop(allocator, info->class_id, info->width, MIR_NEVER);
    unsigned reg = gll_mir_find_free(allocator, value);
    if (room_in_loop(allocator, info->class_id) < info->width || reg == MIR_NO_REGISTER)
        return false;
    mir_occupy(allocator, value, reg);
    return true;
}

static void preload_for_block(mir_allocator *allocator, const mir_block *block, bool *is_full)
{
    for (uint32_t position = block->first; position < block->end; position++) {
        const mir_instruction *instruction = &allocator->function->instructions.items[position];
        if (instruction->opcode < MIR_FIRST_TARGET_OPCODE)
            continue;
        const mir_operand *uses = mir_uses(instruction);
        for (const mir_operand *use = uses; use < uses + instruction->use_count; use++) {
            if (use->flags & (MIR_MEMORY_OK | MIR_FIXED) || !use->value)
                continue;
            const mir_life *life = &allocator->lives[use->value];
            if (life->start >= allocator->position || life->reg != MIR_NO_REGISTER)
                continue;
            mir_class class_id = allocator->values[use->value].class_id;
            is_full[class_id] = is_full[class_id] || !preload(allocator, use->value);
        }
    }
}

/* Spills before the loop what would not last through it, and loads before an innermost loop what
 * would otherwise be loaded each time round. */
static void prepare_loop(mir_allocator *allocator, const mir_label *header)
{
    const mir_function *function = allocator->function;
    const mir_loop *loop = allocator->loop;
    for (mir_class class_id = 0; class_id < MIR_CLASS_COUNT; class_id++)
        make_room_in_loop(allocator, class_id, 0, 0);
    if (loop->has_inner_loop)
        return;
    bool is_full[MIR_CLASS_COUNT] = {false};
    for (const mir_label *label = header;; label++) {
        const mir_block *block = &function->blocks.items[*label];
        if (!block->is_cold)
            preload_for_block(allocator, block, is_full);
        if (block->end > loop->end)
            return;
    }
}

/* A loop's parameters keep their registers free for the values of the next time round. */
static void reserve_parameters(mir_allocator *allocator, mir_label header, bool reserves)
{
    const mir_function *function = allocator->function;
    const mir_instruction *first =
        &function->instructions.items[function->blocks.items[header].first];
    for (unsigned i = 0; first->opcode == MIR_PARAMETERS && i < first->definition_count; i++) {
        const mir_operand *parameter = &first->operands[i];
        if (parameter->reg != MIR_IN_MEMORY) {
            mir_register_set *reserved = &mir_bank_of(allocator, parameter->value)->reserved;
            (reserves ? mir_set_include : mir_set_remove)(
                reserved, parameter->reg, allocator->values[parameter->value].width);
        }
    }
}

/* The earliest predecessor that is not cold. They are listed from the latest back. */
static mir_label leading_predecessor(const mir_allocator *allocator, const mir_flow *flow)
{
    mir_label leader = flow->first_predecessor;
    for (mir_label at = leader; at != MIR_NEVER; at = allocator->flows[at].next_predecessor) {
        if (!allocator->function->blocks.items[at].is_cold)
            leader = at;
    }
    return leader;
}

/* Starts from what a predecessor left, less what is finished or does not reach here every way. */
static void inherit(mir_allocator *allocator, const mir_label *label, mir_label leader)
{
    mir_snapshot exit = allocator->flows[leader].exit;
    uint32_t dominated = allocator->function->blocks.items[allocator->flows[*label].dominator].end;
    if (leader != label[-1])
        gll_mir_restore(allocator, exit);
    for (uint32_t i = exit.first; i < exit.end; i++) {
        mir_value value = allocator->residents.items[i].value;
        const mir_life *life = &allocator->lives[value];
        if (life->start >= dominated || mir_is_finished(allocator, life, allocator->position))
            mir_release(allocator, value);
    }
}

static void keep_through_loop(mir_allocator *allocator, mir_label header)
{
    const mir_flow *flow = &allocator->flows[header];
    for (uint32_t i = flow->entry.first; i < flow->entry.end; i++) {
        mir_value value = allocator->residents.items[i].value;
        if (allocator->values[value].is_constant)
            allocator->lives[value].end = UTIL_MAX(allocator->lives[value].end, flow->loop_end);
    }
    reserve_parameters(allocator, header, true);
}

static void enter_block(mir_allocator *allocator, const mir_label *label)
{
    const mir_function *function = allocator->function;
    mir_flow *flow = &allocator->flows[*label];
    mir_label leader = leading_predecessor(allocator, flow);
    allocator->loop = &allocator->loops.items[flow->loop];
    allocator->position = function->blocks.items[*label].first;
    if (leader == MIR_NEVER) {
        gll_mir_evict_all(allocator);
    } else {
        inherit(allocator, label, leader);
        if (function->blocks.items[leader].successor_count == 2)
            return;
    }

    mir_instruction *first = &function->instructions.items[allocator->position];
    if (flow->loop_end)
        prepare_loop(allocator, label);
    if (first->opcode == MIR_PARAMETERS)
        assign_parameters(allocator, first,
                          leader == MIR_NEVER ? NULL
                                              : last_instruction(allocator, leader)->operands);
    flow->entry = gll_mir_take_snapshot(allocator);
    if (flow->loop_end)
        keep_through_loop(allocator, *label);
    for (mir_label at = flow->first_predecessor; at != MIR_NEVER;
         at = allocator->flows[at].next_predecessor)
        connect(allocator, at);
}

static void leave_block(mir_allocator *allocator, mir_label label)
{
    const mir_function *function = allocator->function;
    const mir_instruction *last = last_instruction(allocator, label);
    allocator->flows[label].exit = gll_mir_take_snapshot(allocator);
    if (last->opcode != MIR_JUMP)
        return;
    for (mir_operand *use = last->operands; use < last->operands + last->use_count; use++) {
        if (use->value) {
            mir_pass_use(allocator, use);
            use->reg = allocator->lives[use->value].reg;
        }
    }
    mir_label target = function->blocks.items[label].successors[0];
    if (function->blocks.items[target].first <= allocator->position)
        connect(allocator, label);
    if (allocator->flows[target].loop_end == allocator->position)
        reserve_parameters(allocator, target, false);
}

void gll_mir_allocate(mir_function *function)
{
    mir_allocator allocator = {
        .function = function, .arena = function->arena, .values = function->values.items};
    gll_mir_analyse(&allocator);
    util_for_each (label, &function->order) {
        const mir_block *block = &function->blocks.items[*label];
        enter_block(&allocator, label);
        allocator.position = block->first;
        gll_mir_assign_instructions(&allocator, block->end);
        allocator.position = block->end - 1;
        leave_block(&allocator, *label);
    }
    gll_mir_finish_moves(&allocator);
}
