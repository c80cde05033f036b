/* Finds the loops, each value's interval and next uses, and which values like to share a register.
 *
 * Blocks take parameters, so every use comes after its definition and one backward pass is enough.
 */
#include "backend/mir/liveness.h"

static mir_label common_dominator(const mir_liveness *l, mir_label a, mir_label b)
{
    const mir_block *blocks = l->function->blocks.items;
    while (a != b) {
        if (blocks[a].first > blocks[b].first)
            a = l->flows[a].dominator;
        else
            b = l->flows[b].dominator;
    }
    return a;
}

static void add_edge(mir_liveness *l, mir_label from, mir_label to)
{
    const mir_block *blocks = l->function->blocks.items;
    mir_flow *source = &l->flows[from], *target = &l->flows[to];
    if (blocks[to].first <= blocks[from].first) {
        target->has_several_back_edges = target->loop_end != 0;
        target->loop_end = blocks[from].end - 1;
    } else if (source->is_reachable) {
        bool is_first = !target->is_reachable;
        target->dominator = is_first ? from : common_dominator(l, target->dominator, from);
        if (blocks[from].successor_count == 1)
            source->next_predecessor = target->first_predecessor;
        target->first_predecessor = from;
        target->is_reachable = true;
    }
}

static void find_edges(mir_liveness *l)
{
    mir_function *function = l->function;
    util_for_each (label, &function->order) {
        l->flows[*label].first_predecessor = MIR_NEVER;
        l->flows[*label].next_predecessor = MIR_NEVER;
    }
    l->flows[function->order.items[0]].is_reachable = true;
    util_for_each (label, &function->order) {
        const mir_block *block = &function->blocks.items[*label];
        for (unsigned i = 0; i < block->successor_count; i++)
            add_edge(l, *label, block->successors[i]);
    }
}

static void note_exits(mir_liveness *l, const mir_block *block, uint32_t innermost)
{
    mir_loop *loops = l->loops.items;
    for (unsigned i = 0; i < block->successor_count; i++) {
        uint32_t target = l->function->blocks.items[block->successors[i]].first;
        for (mir_loop *loop = &loops[innermost]; target > loop->end || target < loop->start;
             loop = &loops[loop->parent])
            loop->last_exit = block->end - 1;
    }
}

static void find_loops(mir_liveness *l)
{
    mir_function *function = l->function;
    util_push(function->arena, &l->loops, (mir_loop){.end = MIR_NEVER, .last_exit = MIR_NEVER});
    uint32_t current = 0;
    util_for_each (label, &function->order) {
        mir_flow *flow = &l->flows[*label];
        uint32_t start = function->blocks.items[*label].first;
        while (l->loops.items[current].end < start)
            current = l->loops.items[current].parent;
        if (flow->loop_end) {
            l->loops.items[current].has_inner_loop = true;
            util_push(function->arena, &l->loops,
                      (mir_loop){.start = start, .end = flow->loop_end, .parent = current});
            current = l->loops.count - 1;
        }
        flow->loop = current;
        note_exits(l, &function->blocks.items[*label], current);
    }
}

static inline bool is_dead(const mir_life *lives, const mir_instruction *instruction)
{
    if (!(instruction->flags & MIR_PURE))
        return instruction->flags & MIR_SERVES_NEXT && instruction[1].opcode == MIR_NOTHING;
    for (unsigned i = 0; i < instruction->definition_count; i++) {
        if (lives[instruction->operands[i].value].next_use != MIR_NEVER)
            return false;
    }
    return true;
}

static void relate_arguments(mir_liveness *l, const mir_block *block, const mir_instruction *jump)
{
    const mir_function *function = l->function;
    uint32_t target = function->blocks.items[block->successors[0]].first;
    const mir_operand *parameters = function->instructions.items[target].operands;
    for (unsigned i = 0; i < jump->use_count; i++) {
        mir_operand *argument = &jump->operands[i];
        mir_life *life = &l->lives[argument->value];
        if (target >= block->end && l->lives[parameters[i].value].next_use == MIR_NEVER) {
            argument->value = MIR_NO_VALUE;
        } else if (!life->affinity) {
            life->affinity = parameters[i].value;
        }
    }
}

static void relate_parts(mir_liveness *l, const mir_instruction *collect)
{
    unsigned part = 0;
    for (unsigned i = 0; i < collect->use_count; i++) {
        mir_value value = mir_uses(collect)[i].value;
        mir_life *life = &l->lives[value];
        if (life->next_use == MIR_NEVER) {
            life->affinity = collect->operands[0].value;
            life->affinity_part = (uint8_t)part;
        }
        part += value ? life->width : 1;
    }
}

/* A chain of tied instructions stays in one register, so its start wants what its end wants. */
static void relate_tied(mir_liveness *l, const mir_instruction *instruction)
{
    const mir_operand *definition = instruction->operands;
    const mir_life *result = &l->lives[definition->value];
    mir_value source = mir_uses(instruction)[util_lowest_bit(definition->tied)].value;
    mir_life *life = &l->lives[source];
    if (life->next_use == MIR_NEVER) {
        life->affinity = result->affinity ? result->affinity : definition->value;
        life->affinity_part = result->affinity_part;
    }
}

static void note_uses(mir_liveness *l, const mir_instruction *instruction, uint32_t position,
                      uint32_t loop)
{
    mir_operand *uses = mir_uses(instruction);
    for (mir_operand *use = uses + instruction->use_count; use-- != uses;) {
        if (!use->value)
            continue;
        mir_life *life = &l->lives[use->value];
        /* Going backwards, the first use that is met is the last. */
        uint32_t if_last = -(uint32_t)(life->next_use == MIR_NEVER);
        life->end |= position & if_last;
        life->last_loop |= loop & if_last;
        use->next_use = life->next_use;
        life->next_use = position;
        if (use->flags & MIR_FIXED)
            l->function->values.items[use->value].hint = use->reg + 1;
    }
}

static void scan_block(mir_liveness *l, mir_label label)
{
    mir_instruction *instructions = l->function->instructions.items;
    uint32_t loop = l->flows[label].loop;
    const mir_block *block = &l->function->blocks.items[label];
    for (uint32_t position = block->end, first = block->first; position-- > first;) {
        mir_instruction *instruction = &instructions[position];
        if (is_dead(l->lives, instruction)) {
            *instruction = (mir_instruction){instruction->operands, .opcode = MIR_NOTHING};
            continue;
        }
        for (unsigned i = 0; i < instruction->definition_count; i++) {
            mir_life *life = &l->lives[instruction->operands[i].value];
            life->start = position;
            life->end = UTIL_MAX(life->end, position);
        }
        if (instruction->opcode == MIR_JUMP)
            relate_arguments(l, block, instruction);
        else if (instruction->opcode == MIR_COLLECT)
            relate_parts(l, instruction);
        else if (instruction->definition_count && instruction->operands->tied)
            relate_tied(l, instruction);
        note_uses(l, instruction, position, loop);
    }
}

typedef struct pressure {
    int32_t registers[MIR_CLASS_COUNT];
} pressure;

/* Makes each value last through the loops that use it but do not define it, and returns how the
 * demand for registers changes at each position. Constants are left out: they can always go. */
static pressure *extend_over_loops(mir_liveness *l, util_arena *arena)
{
    const mir_function *function = l->function;
    const mir_loop *loops = l->loops.items;
    pressure *changes = UTIL_NEW_ARRAY(arena, pressure, function->instructions.count);
    for (mir_value value = 1, count = function->values.count; value < count; value++) {
        mir_life *life = &l->lives[value];
        const mir_loop *loop = &loops[life->last_loop];
        life->previous_use = 0;
        if (function->values.items[value].is_constant)
            continue;
        for (; loop->start > life->start; loop = &loops[loop->parent])
            life->end = loop->end;
        changes[life->start].registers[life->class_id] += life->width;
        changes[life->end].registers[life->class_id] -= life->width;
    }
    return changes;
}

/* A parameter that is used after its loop still needs no register once its next value is made. */
static void end_replaced_parameters(mir_liveness *l, pressure *changes)
{
    const mir_instruction *instructions = l->function->instructions.items;
    for (const mir_loop *loop = l->loops.items + 1; loop <= &util_last(&l->loops); loop++) {
        const mir_instruction *jump = &instructions[loop->end];
        for (unsigned i = 0; jump->opcode == MIR_JUMP && i < jump->use_count; i++) {
            const mir_life *parameter = &l->lives[instructions[loop->start].operands[i].value];
            uint32_t replaced = l->lives[jump->operands[i].value].start;
            if (parameter->end > loop->end && replaced > loop->last_exit) {
                changes[replaced].registers[parameter->class_id] -= parameter->width;
                changes[loop->end].registers[parameter->class_id] += parameter->width;
            }
        }
    }
}

/* What is live on entry to a loop stays so throughout; the peak above that is the loop's own. */
static void measure_loops(mir_liveness *l, const pressure *changes)
{
    mir_function *function = l->function;
    pressure *on_entry = UTIL_NEW_ARRAY(function->arena, pressure, l->loops.count);
    pressure *peaks = UTIL_NEW_ARRAY(function->arena, pressure, l->loops.count);
    pressure now = {{0}};
    util_for_each (label, &function->order) {
        const mir_block *block = &function->blocks.items[*label];
        uint32_t loop = l->flows[*label].loop;
        if (l->flows[*label].loop_end)
            on_entry[loop] = peaks[loop] = now;
        pressure peak = peaks[loop];
        for (uint32_t position = block->first; position < block->end; position++) {
            for (unsigned c = 0; c < MIR_CLASS_COUNT; c++) {
                now.registers[c] += changes[position].registers[c];
                peak.registers[c] = UTIL_MAX(peak.registers[c], now.registers[c]);
            }
        }
        if (!block->is_cold)
            peaks[loop] = peak;
    }
    for (uint32_t index = l->loops.count; --index > 0;) {
        mir_loop *loop = &l->loops.items[index];
        for (unsigned c = 0; c < MIR_CLASS_COUNT; c++) {
            int32_t peak = peaks[index].registers[c], *outer = &peaks[loop->parent].registers[c];
            loop->own_pressure[c] = (uint32_t)(peak - on_entry[index].registers[c]);
            *outer = UTIL_MAX(*outer, peak);
        }
    }
}

mir_liveness gll_mir_analyse(mir_function *function, util_arena *scratch)
{
    uint32_t value_count = UTIL_MAX(function->values.count, 1);
    mir_liveness l = {
        .function = function,
        .lives = gll_arena_grow(scratch, NULL, 0, value_count * sizeof(mir_life)),
        .flows = UTIL_NEW_ARRAY(function->arena, mir_flow, function->blocks.count),
    };
    const mir_life unborn = {
        .next_use = MIR_NEVER, .reg = MIR_NO_REGISTER, .defined_in = MIR_NO_REGISTER};
    l.lives[MIR_NO_VALUE] = unborn;
    for (mir_value value = 1; value < value_count; value++) {
        l.lives[value] = unborn;
        l.lives[value].class_id = function->values.items[value].class_id;
        l.lives[value].width = function->values.items[value].width;
    }

    find_edges(&l);
    find_loops(&l);
    for (uint32_t i = function->order.count; i-- > 0;)
        scan_block(&l, function->order.items[i]);
    if (l.loops.count > 1) {
        pressure *changes = extend_over_loops(&l, scratch);
        end_replaced_parameters(&l, changes);
        measure_loops(&l, changes);
    }
    return l;
}
