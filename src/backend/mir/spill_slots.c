/* Gives the spilled values their spill slots and stores, and sorts the moves by instruction. A
 * value that is ever reloaded is stored once, and those whose lives do not meet share a spill slot:
 *
 *     r0 = a ...  r1 = reload a           r0 = a;  spill 0 = r0 ...  r1 = spill 0
 *     r2 = b ...  r0 = reload b           r2 = b;  spill 0 = r2 ...  r0 = spill 0
 */
#include "backend/mir/moves.h"

/* Sorts by position, with a spill slot's taking before another's freeing at the same position. */
typedef uint64_t spill_slot_event;
#define FREES_SPILL_SLOT ((spill_slot_event)1 << 32)

typedef UTIL_ARRAY(spill_slot_event) spill_slot_events;

/* A merge sort, which on so few takes a fraction of qsort's time. */
static void sort_events(spill_slot_event *events, size_t count, spill_slot_event *spare)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_events(events, half, spare);
    sort_events(events + half, count - half, spare);
    memcpy(spare, events, half * sizeof *events);
    for (size_t left = 0, right = half; left < half;) {
        bool takes_right = right < count && events[right] < spare[left];
        events[left + right - half] = takes_right ? events[right] : spare[left];
        right += takes_right;
        left += !takes_right;
    }
}

static void add_interval(util_arena *arena, spill_slot_events *events, mir_value value,
                         uint32_t start, uint32_t end)
{
    util_push(arena, events, (spill_slot_event)start << 33 | value);
    util_push(arena, events, (spill_slot_event)end << 33 | FREES_SPILL_SLOT | value);
}

/* The spill slot of a parameter is in use from the first jump to its block until the last. */
static void add_parameters(const mir_moves *moves, const mir_flow *flows, spill_slot_events *events,
                           mir_label label)
{
    const mir_function *function = moves->function;
    const mir_flow *flow = &flows[label];
    uint32_t start = function->blocks.items[label].first;
    const mir_instruction *first = &function->instructions.items[start];
    if (first->opcode != MIR_PARAMETERS)
        return;
    for (mir_label at = flow->first_predecessor; at != MIR_NEVER; at = flows[at].next_predecessor)
        start = function->blocks.items[at].end - 1;
    for (unsigned i = 0; i < first->definition_count; i++) {
        mir_value value = first->operands[i].value;
        const mir_life *life = &moves->lives[value];
        if (life->born_in_memory)
            add_interval(function->arena, events, value, start,
                         UTIL_MAX(life->end, flow->loop_end));
    }
}

static void number_spill_slots(mir_function *function, spill_slot_events *events)
{
    UTIL_ARRAY(uint32_t) unused[MIR_CLASS_COUNT][MIR_MAX_WIDTH + 1] = {0};
    sort_events(events->items, events->count,
                UTIL_NEW_ARRAY(function->arena, spill_slot_event, events->count / 2));
    util_for_each (event, events) {
        mir_value_info *info = &function->values.items[(mir_value)*event];
        __typeof__(&unused[0][0]) alike = &unused[info->class_id][info->width];
        if (*event & FREES_SPILL_SLOT) {
            util_push(function->arena, alike, info->spill_slot);
        } else if (alike->count) {
            info->spill_slot = util_pop(alike);
        } else {
            info->spill_slot = function->spill_slot_count[info->class_id];
            function->spill_slot_count[info->class_id] += info->width;
        }
    }
}

static void share_spill_slots(const mir_moves *moves)
{
    mir_value_info *values = moves->function->values.items;
    for (mir_value value = 1; value < moves->function->values.count; value++) {
        if (moves->lives[value].takes_over_slot)
            values[value].spill_slot = values[moves->lives[value].affinity].spill_slot;
    }
}

static void hand_over(mir_function *function, const mir_pending_move *pending)
{
    mir_instruction *instruction = &function->instructions.items[pending->position];
    mir_move *move = &function->moves[--instruction->first_move];
    *move = pending->move;
    uint32_t spill_slot = move->value ? function->values.items[move->value].spill_slot : 0;
    if (move->kind == MIR_MOVE_SPILL)
        move->to += spill_slot;
    else if (move->kind == MIR_MOVE_RELOAD)
        move->from += spill_slot;
}

/* Gives each instruction's moves a range, and fills it from the end. The moves from `first_store`
 * on follow definitions, so they come first. */
static void sort_moves(mir_moves *moves, uint32_t first_store)
{
    mir_function *function = moves->function;
    uint32_t count = moves->pending.count, total = 0;
    function->moves = UTIL_NEW_ARRAY(function->arena, mir_move, count);
    util_for_each (pending, &moves->pending)
        function->instructions.items[pending->position].move_count++;
    util_for_each (pending, &moves->pending) {
        mir_instruction *instruction = &function->instructions.items[pending->position];
        if (!instruction->first_move)
            instruction->first_move = total += instruction->move_count;
    }
    for (uint32_t i = first_store; i-- > 0;)
        hand_over(function, &moves->pending.items[i]);
    for (uint32_t i = count; i-- > first_store;)
        hand_over(function, &moves->pending.items[i]);
}

void gll_mir_finish_moves(mir_moves *moves, const mir_flow *flows)
{
    mir_function *function = moves->function;
    uint32_t first_store = moves->pending.count;
    spill_slot_events events = {0};
    bool shares = false;
    const mir_life *lives = moves->lives;
    for (mir_value value = 1, count = function->values.count; value < count; value++) {
        const mir_life *life = &lives[value];
        if (!life->needs_spill_slot || life->born_in_memory)
            continue;
        const mir_value_info *info = &function->values.items[value];
        mir_move store = {MIR_MOVE_SPILL, info->class_id, info->width, 0, life->defined_in, value};
        util_push(function->arena, &moves->pending, (mir_pending_move){store, life->start + 1});
        shares |= life->takes_over_slot;
        if (!life->takes_over_slot)
            add_interval(function->arena, &events, value, life->start, life->end);
    }
    util_for_each (label, &function->order)
        add_parameters(moves, flows, &events, *label);

    memcpy(function->spill_slot_count, moves->temporary_spill_slots,
           sizeof moves->temporary_spill_slots);
    function->spill_count = events.count / 2;
    if (events.count)
        number_spill_slots(function, &events);
    if (shares)
        share_spill_slots(moves);
    sort_moves(moves, first_store);
}
