/* Gives the spilled values their spill slots and stores, and sorts the moves by instruction. */
#include "backend/mir/allocator.h"

#include <stdlib.h>

/* Sorts by position, with a spill slot's taking before another's freeing at the same position. */
typedef uint64_t spill_slot_event;
#define FREES_SPILL_SLOT ((spill_slot_event)1 << 32)

typedef UTIL_ARRAY(spill_slot_event) spill_slot_events;

static int compare_events(const void *left, const void *right)
{
    spill_slot_event a = *(const spill_slot_event *)left, b = *(const spill_slot_event *)right;
    return (a > b) - (a < b);
}

static void add_interval(mir_allocator *allocator, spill_slot_events *events, mir_value value,
                         uint32_t start, uint32_t end)
{
    util_push(allocator->arena, events, (spill_slot_event)start << 33 | value);
    util_push(allocator->arena, events, (spill_slot_event)end << 33 | FREES_SPILL_SLOT | value);
}

/* The spill slot of a parameter is in use from the first jump to its block until the last. */
static void add_parameters(mir_allocator *allocator, spill_slot_events *events, mir_label label)
{
    const mir_function *function = allocator->function;
    const mir_flow *flow = &allocator->flows[label];
    uint32_t start = function->blocks.items[label].first;
    const mir_instruction *first = &function->instructions.items[start];
    if (first->opcode != MIR_PARAMETERS)
        return;
    for (mir_label at = flow->first_predecessor; at != MIR_NEVER;
         at = allocator->flows[at].next_predecessor)
        start = function->blocks.items[at].end - 1;
    for (unsigned i = 0; i < first->definition_count; i++) {
        mir_value value = first->operands[i].value;
        const mir_life *life = &allocator->lives[value];
        if (life->born_in_memory)
            add_interval(allocator, events, value, start, UTIL_MAX(life->end, flow->loop_end));
    }
}

static void number_spill_slots(mir_allocator *allocator, spill_slot_events *events)
{
    mir_function *function = allocator->function;
    UTIL_ARRAY(uint32_t) unused[MIR_CLASS_COUNT][MIR_MAX_WIDTH + 1] = {0};
    qsort(events->items, events->count, sizeof *events->items, compare_events);
    util_for_each (event, events) {
        mir_value_info *info = &function->values.items[(mir_value)*event];
        __typeof__(&unused[0][0]) alike = &unused[info->class_id][info->width];
        if (*event & FREES_SPILL_SLOT) {
            util_push(allocator->arena, alike, info->spill_slot);
        } else if (alike->count) {
            info->spill_slot = util_pop(alike);
        } else {
            info->spill_slot = function->spill_slot_count[info->class_id];
            function->spill_slot_count[info->class_id] += info->width;
        }
    }
}

static void hand_over(mir_function *function, const mir_pending_move *pending)
{
    mir_instruction *instruction = &function->instructions.items[pending->position];
    mir_move *move = &function->moves[instruction->first_move + instruction->move_count++];
    *move = pending->move;
    uint32_t spill_slot = move->value ? function->values.items[move->value].spill_slot : 0;
    if (move->kind == MIR_MOVE_SPILL)
        move->to += spill_slot;
    else if (move->kind == MIR_MOVE_RELOAD)
        move->from += spill_slot;
}

/* A counting sort. The moves from `first_store` on follow definitions, so they come first. */
static void sort_moves(mir_allocator *allocator, uint32_t first_store)
{
    mir_function *function = allocator->function;
    uint32_t count = allocator->moves.count, total = 0;
    function->moves = UTIL_NEW_ARRAY(allocator->arena, mir_move, count);
    util_for_each (pending, &allocator->moves)
        function->instructions.items[pending->position].first_move++;
    util_for_each (instruction, &function->instructions) {
        total += instruction->first_move;
        instruction->first_move = total - instruction->first_move;
    }
    for (uint32_t i = first_store; i < count; i++)
        hand_over(function, &allocator->moves.items[i]);
    for (uint32_t i = 0; i < first_store; i++)
        hand_over(function, &allocator->moves.items[i]);
}

void gll_mir_finish_moves(mir_allocator *allocator)
{
    mir_function *function = allocator->function;
    uint32_t first_store = allocator->moves.count;
    spill_slot_events events = {0};
    for (mir_value value = 1; value < function->values.count; value++) {
        const mir_life *life = &allocator->lives[value];
        if (!life->needs_spill_slot || life->born_in_memory)
            continue;
        const mir_value_info *info = &allocator->values[value];
        mir_move store = {MIR_MOVE_SPILL, info->class_id, info->width, 0, life->defined_in, value};
        util_push(allocator->arena, &allocator->moves, (mir_pending_move){store, life->start + 1});
        add_interval(allocator, &events, value, life->start, life->end);
    }
    util_for_each (label, &function->order)
        add_parameters(allocator, &events, *label);

    for (unsigned c = 0; c < MIR_CLASS_COUNT; c++)
        function->spill_slot_count[c] = allocator->banks[c].temporary_spill_slots;
    function->spill_count = events.count / 2;
    if (events.count)
        number_spill_slots(allocator, &events);
    sort_moves(allocator, first_store);
}
